"""Where the character will be, once the server has had the player's inputs."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from umwelt.v1.command_pb2 import Steer
from umwelt.v1.common_pb2 import Point
from umwelt.v1.percept_pb2 import Thing

from .ground import Ground
from .motion import Position, along, is_moving

MAX_INPUTS = 256
MAX_LEAD_MS = 500
# With no word from the server, the character is predicted to go on for no longer than this.
MAX_PREDICTION_MS = 1000
STEP_MS = 50
RUNNING_PACE = 2


@dataclass
class Floor:
    """What is known of where the character can walk."""

    ground: Ground
    extent: Point

    def speed_at(self, at: Position) -> float:
        if self.extent.x and (abs(at.x) > self.extent.x / 2 or abs(at.y) > self.extent.y / 2):
            return 0
        terrain = self.ground.terrain_at(at.x, at.y)
        return terrain.speed if terrain else 1

    def walk(self, at: Position, steer: Steer, speed: float, duration_ms: float) -> Position:
        """Slides along what blocks the way, as the server does."""
        speed *= min(max(steer.pace, 0), RUNNING_PACE)
        heading = math.radians(steer.heading)
        while duration_ms > 0:
            metres = speed * self.speed_at(at) * min(duration_ms, STEP_MS) / 1000
            east, north = math.sin(heading) * metres, math.cos(heading) * metres
            steps = (at.plus(Position(*way)) for way in ((east, north), (east, 0), (0, north)))
            at = next((step for step in steps if self.speed_at(step) > 0), at)
            duration_ms -= STEP_MS
        return at


class Input(NamedTuple):
    steer: Steer
    time_ms: float


class Prediction:
    """Keeps the character ahead of the server's clock by as long as an input takes to arrive."""

    def __init__(self) -> None:
        self._unechoed: deque[Input] = deque(maxlen=MAX_INPUTS)
        # The input that the server goes by, unless a command has followed it.
        self._echoed: Steer | None = None
        self._holds = False
        self._lead_ms = 0.0

    def add(self, steer: Steer, now_ms: float) -> None:
        self._unechoed.append(Input(steer, now_ms))
        self._holds = True

    def release(self) -> None:
        self._echoed, self._holds = None, False

    def echo(self, number: int, time_ms: int) -> None:
        while self._unechoed and self._unechoed[0].steer.number <= number:
            steer, given_ms = self._unechoed.popleft()
            self._echoed = steer if self._holds else None
            self._lead_ms = min(max(time_ms - given_ms, 0), MAX_LEAD_MS)

    def arrive(self) -> None:
        """Inputs that were given elsewhere say nothing of where the character is here."""
        if self._unechoed and self._holds:
            self._echoed = self._unechoed[-1].steer
        self._unechoed.clear()

    def position(self, character: Thing, floor: Floor, now_ms: float) -> Position:
        if not self._unechoed:
            return self._confirmed(character, floor, now_ms)
        first_ms = self._unechoed[0].time_ms
        at = self._confirmed(character, floor, min(first_ms, now_ms))
        last_ms = min(now_ms, first_ms + MAX_PREDICTION_MS)
        ends = [later.time_ms for later in self._unechoed][1:] + [last_ms]
        for (steer, start_ms), end_ms in zip(self._unechoed, ends):
            at = floor.walk(at, steer, character.speed, min(end_ms, last_ms) - start_ms)
        return at

    def _confirmed(self, character: Thing, floor: Floor, now_ms: float) -> Position:
        motion, time_ms = character.motion, now_ms + self._lead_ms
        at = along(motion, min(time_ms, motion.end_ms))
        # The server gives a steered motion a stretch at a time, and the next is still on its way.
        if self._echoed and is_moving(motion):
            beyond_ms = min(time_ms - motion.end_ms, MAX_PREDICTION_MS)
            return floor.walk(at, self._echoed, character.speed, beyond_ms)
        return at
