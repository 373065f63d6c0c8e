"""Positions, and where a motion leads."""

from typing import NamedTuple

from umwelt.v1.common_pb2 import Motion, Point
from umwelt.v1.percept_pb2 import Moves

# The length of the motion that stands for a velocity, as in `Thing.motion`.
MOVE_MS = 8000


class Position(NamedTuple):
    """In metres from the centre of the Place: east, north and up."""

    x: float
    y: float
    z: float = 0

    def plus(self, other: "Position", times: float = 1) -> "Position":
        return Position(*(mine + theirs * times for mine, theirs in zip(self, other)))


def position_of(point: Point) -> Position:
    return Position(point.x, point.y, point.z)


def is_moving(motion: Motion) -> bool:
    return motion.end_ms > motion.start_ms


def along(motion: Motion, time_ms: float) -> Position:
    """Goes on along the line after the motion's end."""
    end = position_of(motion.to)
    if not is_moving(motion):
        return end
    start = position_of(getattr(motion, "from"))
    share = max(0, time_ms - motion.start_ms) / (motion.end_ms - motion.start_ms)
    return start.plus(end.plus(start, -1), share)


def motion_of(move: Moves.Move, time_ms: int) -> Motion:
    start = Position(move.x / 100, move.y / 100, move.z / 100)
    end = start.plus(Position(move.east / 100, move.north / 100), MOVE_MS / 1000)
    motion = Motion(to=Point(x=end.x, y=end.y, z=end.z))
    if move.east or move.north:
        getattr(motion, "from").CopyFrom(Point(x=start.x, y=start.y, z=start.z))
        motion.start_ms, motion.end_ms = time_ms, time_ms + MOVE_MS
    return motion
