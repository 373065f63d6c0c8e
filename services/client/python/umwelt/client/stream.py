"""One call of Game.Play, and what its end means."""

import asyncio
import time
from collections.abc import Callable

import grpc
from umwelt.v1 import game_pb2
from umwelt.v1.game_pb2 import PlayRequest, PlayResponse

from .errors import UmweltError
from .outbox import Outbox

SILENT_HEARTBEATS = 3
# In seconds, until the welcome gives the real interval.
ASSUMED_HEARTBEAT = 4.0

# A proxy may lose the call's status, so the last frame's reason comes first.
CODES = {
    game_pb2.CLOSE_REASON_REPLACED: grpc.StatusCode.ABORTED,
    game_pb2.CLOSE_REASON_KICKED: grpc.StatusCode.PERMISSION_DENIED,
    game_pb2.CLOSE_REASON_UNAUTHENTICATED: grpc.StatusCode.UNAUTHENTICATED,
    game_pb2.CLOSE_REASON_BAD_REQUEST: grpc.StatusCode.INVALID_ARGUMENT,
    game_pb2.CLOSE_REASON_TOO_LARGE: grpc.StatusCode.INVALID_ARGUMENT,
}


class Stream:
    def __init__(self, outbox: Outbox, leaving: Callable[[], bool]) -> None:
        self.hello_written = False
        self.welcomed_at: float | None = None
        self.answered = False
        self._outbox = outbox
        self._leaving = leaving
        self._heartbeat = ASSUMED_HEARTBEAT
        self._news = asyncio.Event()

    @property
    def played(self) -> float:
        """Seconds since the welcome."""
        return 0 if self.welcomed_at is None else time.monotonic() - self.welcomed_at

    def wake(self) -> None:
        """There may be something to send."""
        self._news.set()

    async def run(self, channel: grpc.aio.Channel, hello: game_pb2.Hello,
                  receive: Callable[[PlayResponse], None]) -> UmweltError:
        """Returns the cause of the stream's end."""
        call = channel.stream_stream("/umwelt.v1.Game/Play", PlayRequest.SerializeToString,
                                     PlayResponse.FromString)()
        writer = asyncio.create_task(self._write(call, hello))
        try:
            return await self._read(call, receive)
        finally:
            call.cancel()
            writer.cancel()

    async def _read(self, call: grpc.aio.StreamStreamCall,
                    receive: Callable[[PlayResponse], None]) -> UmweltError:
        while True:
            try:
                frame = await asyncio.wait_for(call.read(), SILENT_HEARTBEATS * self._heartbeat)
            except grpc.RpcError as error:
                return UmweltError(error.code(), error.details())
            except asyncio.TimeoutError:
                return UmweltError(grpc.StatusCode.UNAVAILABLE, "the server has gone silent")
            if frame is grpc.aio.EOF:
                return UmweltError(grpc.StatusCode.UNAVAILABLE, "the server ended the stream")
            self.hello_written = True
            self.answered |= bool(frame.results)
            if frame.HasField("welcome"):
                self.welcomed_at = time.monotonic()
                self._heartbeat = frame.welcome.heartbeat_ms / 1000 or ASSUMED_HEARTBEAT
            receive(frame)
            if frame.HasField("closed"):
                code = CODES.get(frame.closed.reason, grpc.StatusCode.UNAVAILABLE)
                return UmweltError(code, frame.closed.message)
            self.wake()

    async def _write(self, call: grpc.aio.StreamStreamCall, hello: game_pb2.Hello) -> None:
        try:
            await call.write(PlayRequest(hello=hello, acknowledge=self._outbox.answered_through))
            self.hello_written = True
            while self.welcomed_at is None:
                await self._await_news()
            await self._write_until_done(call)
            await call.done_writing()
        except (grpc.RpcError, asyncio.InvalidStateError):
            # The call has ended, and reading tells why.
            pass

    async def _write_until_done(self, call: grpc.aio.StreamStreamCall) -> None:
        acknowledged, written_at = 0, time.monotonic()
        while True:
            request = self._outbox.take()
            done = self._leaving() and not self._outbox.unanswered
            idle = done or time.monotonic() >= written_at + self._heartbeat
            if request is None and idle and self._outbox.answered_through > acknowledged:
                request = PlayRequest(acknowledge=self._outbox.answered_through)
            if request is not None:
                await call.write(request)
                acknowledged, written_at = request.acknowledge, time.monotonic()
            elif done:
                return
            else:
                await self._await_news()

    async def _await_news(self) -> None:
        await self._news.wait()
        self._news.clear()
