"""A character, played through any number of broken streams."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakSet

import grpc
from umwelt.v1.command_pb2 import Command, Order, Result, Steer
from umwelt.v1.game_pb2 import Hello, Notice, PlayResponse, Welcome
from umwelt.v1.percept_pb2 import Percept

from .clock import ServerClock
from .errors import UmweltError
from .motion import Position
from .outbox import Outbox
from .scene import Scene
from .stream import Stream

MAX_UNREAD_EVENTS = 16384
# These four are in seconds.
FIRST_DELAY = 0.1
LONGEST_DELAY = 3.0
# A stream that breaks sooner, having answered nothing, does not count as a recovery.
STABLE_AGE = 5
# No node keeps a hello waiting for as long as this while another stream plays.
STRAY_HELLO_LIFETIME = 30
# After any other, a stream is resumed.
FINAL = {grpc.StatusCode.ABORTED, grpc.StatusCode.ALREADY_EXISTS, grpc.StatusCode.INVALID_ARGUMENT,
         grpc.StatusCode.NOT_FOUND, grpc.StatusCode.PERMISSION_DENIED,
         grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.UNIMPLEMENTED}


@dataclass
class Interrupted:
    """The stream is broken. The next `Welcome` means that it has been resumed."""

    cause: UmweltError


Event = Welcome | Percept | Result | Notice | Interrupted
T = TypeVar("T")


class Player:
    """Made by `Client.play`. As a context manager it leaves at the end, or closes on an error."""

    def __init__(self, connect: Callable[[], grpc.aio.Channel], hello: Hello,
                 renew: Callable[[], Awaitable[str]] | None,
                 listener: Callable[[Event], None] | None, patience: float | None) -> None:
        self.scene = Scene()
        self._connect = connect
        self._hello = hello
        self._renew = renew
        self._listener = listener
        self._patience = patience
        self._clock = ServerClock()
        self._outbox = Outbox()
        self._leaving = False
        self._stream = self._new_stream()
        # Hellos that got no welcome. Each may yet arrive, and replace this player's own stream.
        self._strays = 0
        self._readers: WeakSet[asyncio.Queue[Event | None]] = WeakSet()
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(self._play())
        self._task.add_done_callback(self._end)

    @property
    def name(self) -> str:
        """The character's, once it has been welcomed."""
        return self._hello.character

    def now(self) -> float:
        """The server's clock, in milliseconds since 1970."""
        return self._clock.now()

    def position(self, handle: int) -> Position | None:
        """Where to draw a thing now."""
        return self.scene.position(handle, self.now())

    def send(self, what: str | Order) -> asyncio.Future[Result]:
        """Queues a command at once, to be carried out once, even if its future is cancelled.

        A refusal is a result too. The future fails only if the player ends first.
        """
        self._require_playing()
        result = self._outbox.add(
            Command(text=what) if isinstance(what, str) else Command(order=what))
        self.scene.release()
        self._stream.wake()
        return result

    def steer(self, heading: float, pace: float, facing: float | None = None) -> None:
        """Sets how the character moves, as `Steer` describes. A repeat sends nothing."""
        self._require_playing()
        steer = Steer(heading=heading, pace=pace, facing=facing)
        if self._outbox.steer(steer):
            self.scene.predict(steer, self.now())
            self._stream.wake()

    def events(self) -> AsyncIterator[Event]:
        """All that happens from this call on. It ends, or raises, as `ended` does.

        The scene may be ahead of the event. A reader that falls far behind is cut off.
        """
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        self._readers.add(queue)
        if self._task.done():
            queue.put_nowait(None)
        return self._read(queue)

    async def until(self, condition: Callable[[], T | None]) -> T:
        """Tries the condition after each frame, and returns its first true value."""
        while not (value := condition()):
            if self._task.done():
                await self.ended()
                raise UmweltError(grpc.StatusCode.CANCELLED, "the player has left the game")
            self._changed.clear()
            await self._changed.wait()
        return value

    async def ready(self) -> None:
        """Waits for a whole scene."""
        await self.until(lambda: self.scene.complete)

    async def ended(self) -> None:
        """Waits for the end. Raises its cause, unless that is `leave` or `close`."""
        await asyncio.wait([self._task])
        if not self._task.cancelled():
            self._task.result()

    async def leave(self) -> None:
        """Ends the stream once every command has its result."""
        self._leaving = True
        self._stream.wake()
        await self.ended()

    async def close(self) -> None:
        """Drops the stream at once."""
        self._task.cancel()
        await asyncio.wait([self._task])

    async def __aenter__(self) -> "Player":
        return self

    async def __aexit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                await self.leave()
        finally:
            await self.close()

    def _require_playing(self) -> None:
        if self._leaving or self._task.done():
            raise UmweltError(grpc.StatusCode.FAILED_PRECONDITION, "the player has left the game")

    def _new_stream(self) -> Stream:
        return Stream(self._outbox, lambda: self._leaving)

    async def _play(self) -> None:
        broken_at, delay = None, FIRST_DELAY
        while True:
            cause = await self._attempt()
            stream = self._stream
            if not self._replaced_itself(cause) and cause.code in FINAL:
                raise cause
            if self._leaving and not self._outbox.unanswered:
                return
            if broken_at is None or stream.welcomed_at is not None:
                self._tell(Interrupted(cause))
            if broken_at is None or stream.answered or stream.played >= STABLE_AGE:
                broken_at, delay = time.monotonic(), FIRST_DELAY
            if self._patience is not None and time.monotonic() - broken_at >= self._patience:
                raise UmweltError(grpc.StatusCode.UNAVAILABLE,
                                  f"gave up reconnecting: {cause.message}")
            # Jitter, so that a node's players do not all reconnect at once.
            await asyncio.sleep(random.uniform(delay / 2, delay))
            delay = min(2 * delay, LONGEST_DELAY)

    async def _attempt(self) -> UmweltError:
        """Plays with the token, and if that is refused, with a new one."""
        if self._hello.token or not self._renew:
            cause = await self._play_stream()
            if cause.code != grpc.StatusCode.UNAUTHENTICATED or not self._renew:
                return cause
        self._hello.token, self._stream = "", self._new_stream()
        try:
            self._hello.token = await self._renew()
        except UmweltError as refusal:
            return refusal
        return await self._play_stream()

    async def _play_stream(self) -> UmweltError:
        self._stream = self._new_stream()
        # The old connection may have failed unnoticed, and the address may have a new node.
        async with self._connect() as channel:
            return await self._stream.run(channel, self._hello, self._receive)

    def _replaced_itself(self, cause: UmweltError) -> bool:
        if self._stream.played > STRAY_HELLO_LIFETIME:
            self._strays = 0
        if cause.code != grpc.StatusCode.ABORTED:
            self._strays += self._stream.hello_written and self._stream.welcomed_at is None
            return False
        self._strays -= 1
        return self._strays >= 0

    def _receive(self, frame: PlayResponse) -> None:
        results = self._outbox.answer(frame)
        if frame.HasField("welcome"):
            self._hello.character = frame.welcome.name
            self._clock.reset()
        self._clock.observe(frame.time_ms)
        if frame.HasField("welcome"):
            self._tell(frame.welcome)
        now = self.now()
        for percept in frame.percepts:
            self.scene.apply(percept, now)
            self._tell(percept)
        for result in results:
            self._tell(result)
        if frame.HasField("notice"):
            self._tell(frame.notice)
        self._changed.set()

    def _tell(self, event: Event) -> None:
        if self._listener:
            self._listener(event)
        for queue in list(self._readers):
            if queue.qsize() < MAX_UNREAD_EVENTS:
                queue.put_nowait(event)
            else:
                self._readers.remove(queue)
                queue.put_nowait(None)

    async def _read(self, queue: asyncio.Queue[Event | None]) -> AsyncIterator[Event]:
        while (event := await queue.get()) is not None:
            yield event
        if queue not in self._readers:
            raise UmweltError(grpc.StatusCode.RESOURCE_EXHAUSTED,
                              f"over {MAX_UNREAD_EVENTS} events were left unread")
        await self.ended()

    def _end(self, task: asyncio.Task[None]) -> None:
        cause = None if task.cancelled() else task.exception()
        self._outbox.fail(cause if isinstance(cause, UmweltError) else UmweltError(
            grpc.StatusCode.CANCELLED, "the player ended before this command was answered"))
        for queue in self._readers:
            queue.put_nowait(None)
        self._changed.set()
