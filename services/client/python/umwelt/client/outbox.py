"""What a player has yet to send, or to have answered, across any number of streams."""

import asyncio
import math
from collections import deque
from typing import NamedTuple

import grpc
from umwelt.v1.command_pb2 import OUTCOME_ALREADY_ANSWERED, Command, Result, Steer
from umwelt.v1.game_pb2 import PlayRequest, PlayResponse

from .errors import UmweltError

MAX_COMMAND_BYTES = 4096
# Half of the unacknowledged results that a server keeps, so that it never has to drop one.
MAX_IN_FLIGHT = 64
MAX_UNANSWERED = 4096


class Pending(NamedTuple):
    command: Command
    result: asyncio.Future[Result]


class Outbox:
    def __init__(self) -> None:
        self._waiting: deque[Pending] = deque()
        # Their ids are consecutive, and end just below `_next_id`.
        self._in_flight: deque[Pending] = deque()
        self._next_id = 1
        self._steer = Steer()
        # Until a command follows it.
        self._steer_holds = False
        self._steer_unsent = False

    @property
    def unanswered(self) -> int:
        return len(self._in_flight) + len(self._waiting)

    @property
    def answered_through(self) -> int:
        return self._next_id - len(self._in_flight) - 1

    def add(self, command: Command) -> asyncio.Future[Result]:
        # The command must fit with the longest id that it may be given.
        command.id = 2**64 - 1
        size = command.ByteSize()  # type: ignore[no-untyped-call]
        if size > MAX_COMMAND_BYTES:
            raise UmweltError(
                grpc.StatusCode.INVALID_ARGUMENT, "that command is too long: "
                f"it takes {size} bytes, and the limit is {MAX_COMMAND_BYTES}")
        if self.unanswered >= MAX_UNANSWERED:
            raise UmweltError(grpc.StatusCode.RESOURCE_EXHAUSTED,
                              f"{MAX_UNANSWERED} commands are waiting for their results")
        self._waiting.append(Pending(command, asyncio.get_running_loop().create_future()))
        self._steer_holds = False
        return self._waiting[-1].result

    def steer(self, steer: Steer) -> bool:
        """Numbers it, and returns False if it only repeats the one that holds."""
        if not all(map(math.isfinite, (steer.heading, steer.pace, steer.facing))):
            raise UmweltError(grpc.StatusCode.INVALID_ARGUMENT,
                              "a steer's heading, pace and facing must be finite")
        steer.number = self._steer.number
        if self._steer_holds and steer == self._steer:
            return False
        steer.number += 1
        self._steer, self._steer_holds, self._steer_unsent = steer, True, True
        return True

    def take(self) -> PlayRequest | None:
        """Commands and steers go in the order given, unless the commands must wait for results."""
        acknowledge = self.answered_through
        may_send = self._waiting and len(self._in_flight) < MAX_IN_FLIGHT
        if self._steer_unsent and not (may_send and self._steer_holds):
            self._steer_unsent = False
            return PlayRequest(steer=self._steer, acknowledge=acknowledge)
        if not may_send:
            return None
        self._in_flight.append(self._waiting.popleft())
        command = self._in_flight[-1].command
        command.id = self._next_id
        self._next_id += 1
        return PlayRequest(command=command, acknowledge=acknowledge)

    def answer(self, frame: PlayResponse) -> list[Result]:
        """Gives the frame's results to the commands that wait for them, and returns those."""
        given = {result.command_id: result for result in frame.results}
        welcome = frame.HasField("welcome")
        done_below = frame.welcome.next_command_id if welcome else max(given, default=0) + 1
        results = []
        while self._in_flight and self._in_flight[0].command.id < done_below:
            command, future = self._in_flight.popleft()
            # If it is missing, another client of this character has had it.
            results.append(given.get(command.id)
                           or Result(command_id=command.id, outcome=OUTCOME_ALREADY_ANSWERED))
            if not future.cancelled():
                future.set_result(results[-1])
        if welcome:
            self._waiting.extendleft(reversed(self._in_flight))
            self._in_flight.clear()
            self._next_id = done_below
            # A new stream begins standing.
            self._steer_unsent |= self._steer_holds
        return results

    def fail(self, error: UmweltError) -> None:
        for _, future in self._in_flight + self._waiting:
            if not future.done():
                future.set_exception(error)
                # A program need not await every result, so asyncio is not to report this one.
                future.exception()
