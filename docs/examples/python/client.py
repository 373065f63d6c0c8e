"""An Umwelt client, built only from the .proto files. docs/protocol.md has the rules."""

import asyncio
import random
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import grpc
from umwelt.v1.command_pb2 import Command, Order, Result
from umwelt.v1.game_pb2 import (Closed, CloseReason, Hello, LoginRequest, PlayRequest,
                                PlayResponse, RegisterRequest)
from umwelt.v1.game_pb2_grpc import GameStub
from umwelt.v1.percept_pb2 import Percept, Surroundings, Thing

MAX_COMMAND_BYTES = 4000  # A request may take 4,096, with its ids.
SILENT_HEARTBEATS = 3
LOGIN_TIMEOUT = 120  # Seconds.
# After any other status, a stream is resumed.
FINAL = {"ABORTED", "INVALID_ARGUMENT", "PERMISSION_DENIED", "UNAUTHENTICATED", "UNIMPLEMENTED"}
# The close reasons that have those statuses.
FINAL_REASONS = {
    "CLOSE_REASON_REPLACED": grpc.StatusCode.ABORTED,
    "CLOSE_REASON_KICKED": grpc.StatusCode.PERMISSION_DENIED,
    "CLOSE_REASON_UNAUTHENTICATED": grpc.StatusCode.UNAUTHENTICATED,
    "CLOSE_REASON_BAD_REQUEST": grpc.StatusCode.INVALID_ARGUMENT,
}


def connect(address: str) -> grpc.aio.Channel:
    """Opens an unshared connection. For TLS, use a secure_channel."""
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    return grpc.aio.insecure_channel(address, options)


async def request_token(call: Callable[..., Awaitable[Any]],
                        request: LoginRequest | RegisterRequest) -> str:
    """Retries when the server says to, with jitter so that clients do not all retry at once."""
    clock = asyncio.get_running_loop().time
    give_up_at = clock() + LOGIN_TIMEOUT
    while True:
        try:
            return str((await call(request, timeout=20)).token)
        except grpc.RpcError as refusal:
            trailers = {key: value for key, value in refusal.trailing_metadata() or ()}
            delay = int(trailers.get("grpc-retry-pushback-ms", -1)) / 1000 * random.uniform(1, 1.5)
            if delay < 0 or clock() + delay > give_up_at:
                raise
        await asyncio.sleep(delay)


async def log_in(address: str, name: str, password: str) -> str:
    """Returns a token. Registers the name if it is new."""
    async with connect(address) as channel:
        game = GameStub(channel)
        try:
            return await request_token(game.Login, LoginRequest(name=name, password=password))
        except grpc.RpcError as refusal:
            if refusal.code().name != "UNAUTHENTICATED":
                raise
            # Only Register can distinguish a new name from a wrong password.
            try:
                request = RegisterRequest(name=name, password=password)
                return await request_token(game.Register, request)
            except grpc.RpcError as error:
                raise refusal if error.code().name == "ALREADY_EXISTS" else error


class Scene:
    """What the character perceives now."""

    def __init__(self) -> None:
        self.place = Surroundings()
        self.things: dict[int, Thing] = {}

    def update(self, percept: Percept) -> None:
        match percept.WhichOneof("what"):
            case "view":
                if percept.view.first:
                    self.place, self.things = percept.view.place, {}
                self.things |= {thing.handle: thing for thing in percept.view.things}
            case "appeared":
                self.things[percept.appeared.handle] = percept.appeared
            case "changed":
                self.things[percept.changed.handle] = percept.changed
            case "vanished":
                self.things.pop(percept.vanished, None)
            case "surroundings":
                self.place = percept.surroundings


class Player:
    """A character, played through any number of broken streams, one command at a time."""

    def __init__(self, address: str, token: str) -> None:
        self.scene = Scene()
        self._address = address
        self._token = token
        self._unanswered: deque[Command] = deque()
        self._leaving = False
        # These three belong to the current stream.
        self._requests: asyncio.Queue[PlayRequest | None] = asyncio.Queue()
        self._next_id = 0
        self._may_send = False

    def send(self, what: str | Order) -> None:
        """Queues a line of text or an Order. play() will yield exactly one Result for it."""
        command = Command(text=what) if isinstance(what, str) else Command(order=what)
        if command.ByteSize() > MAX_COMMAND_BYTES:  # type: ignore[no-untyped-call]
            raise ValueError(f"a command may take {MAX_COMMAND_BYTES} bytes")
        self._unanswered.append(command)
        self._send_next()

    def leave(self) -> None:
        """Makes play() end once every command has its result."""
        self._leaving = True
        self._send_next()

    async def play(self) -> AsyncIterator[Percept | Result]:
        """Yields percepts and results in order. Raises grpc.RpcError on a fatal status."""
        delay = 0.1
        while True:
            try:
                async for news in self._play_one_stream():
                    delay = 0.1
                    yield news
                return
            except grpc.RpcError as error:
                if error.code().name in FINAL:
                    raise
            except asyncio.TimeoutError:
                pass
            # Jitter, so that a node's players do not all reconnect at once.
            await asyncio.sleep(random.uniform(delay / 2, delay))
            delay = min(2 * delay, 3)

    async def _play_one_stream(self) -> AsyncIterator[Percept | Result]:
        self._requests = asyncio.Queue()
        self._requests.put_nowait(PlayRequest(hello=Hello(token=self._token)))
        self._may_send = False
        timeout = 15.0
        async with connect(self._address) as channel:
            call = GameStub(channel).Play(until_none(self._requests))
            while frame := await asyncio.wait_for(call.read(), timeout):
                for percept in frame.percepts:
                    self.scene.update(percept)
                    yield percept
                result = self._take_result(frame)
                if frame.HasField("welcome"):
                    timeout = SILENT_HEARTBEATS * frame.welcome.heartbeat_ms / 1000
                    self._next_id = frame.welcome.next_command_id
                    self._may_send = True
                if result:
                    yield result
                if frame.HasField("closed"):
                    self._take_closed(frame.closed)
                self._send_next()

    def _take_closed(self, closed: Closed) -> None:
        # A proxy may turn the status into CANCELLED, so trust the frame's reason.
        if code := FINAL_REASONS.get(CloseReason.Name(closed.reason)):
            nothing = grpc.aio.Metadata()
            raise grpc.aio.AioRpcError(code, nothing, nothing, closed.message)
        # Behind a proxy, the status waits until the client stops sending.
        self._requests.put_nowait(None)
        self._may_send = False

    def _take_result(self, frame: PlayResponse) -> Result | None:
        # A resume also brings results that were handled, but not yet acknowledged.
        for result in frame.results:
            if self._unanswered and self._unanswered[0].id == result.command_id:
                self._unanswered.popleft()
                self._next_id = max(self._next_id, result.command_id + 1)
                self._may_send = True
                return result
        return None

    def _send_next(self) -> None:
        if self._may_send and self._unanswered:
            command = self._unanswered[0]
            # A resent command keeps its id, so that it does not run twice, unless a crash has
            # rolled the server back to an earlier id.
            command.id = min(command.id or self._next_id, self._next_id)
            self._requests.put_nowait(PlayRequest(command=command, acknowledge=command.id - 1))
            self._may_send = False
        elif self._may_send and self._leaving:
            self._requests.put_nowait(PlayRequest(acknowledge=self._next_id - 1))
            self._requests.put_nowait(None)
            self._may_send = False


async def until_none(requests: asyncio.Queue[PlayRequest | None]) -> AsyncIterator[PlayRequest]:
    while (request := await requests.get()) is not None:
        yield request
