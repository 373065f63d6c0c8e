"""What the character perceives now, kept from its percepts."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from umwelt.v1.command_pb2 import Steer
from umwelt.v1.common_pb2 import Motion
from umwelt.v1.percept_pb2 import Percept, Surroundings, Thing, View

from .data import from_data
from .ground import Ground
from .motion import Position, along, motion_of
from .prediction import Floor, Prediction

# A jump of up to this many metres is spread over this time. A longer one is shown as it is.
MAX_SMOOTHED_METRES = 2
SMOOTHING_MS = 150


class Scene:
    """It has no clock: each `now_ms` is the server's time, as `Player.now` gives it."""

    def __init__(self) -> None:
        self.place = Surroundings()
        self.things: dict[int, Thing] = {}
        self.ground = Ground()
        self.known: Any = None
        """What the character always knows of itself, as plain values."""
        self.complete = False
        """False until the last chunk of a view has come."""
        self._character = 0
        self._prediction = Prediction()
        self._jumps: dict[int, tuple[Position, float]] = {}

    @property
    def character(self) -> Thing | None:
        """The thing that has `self`."""
        return self.things.get(self._character)

    def position(self, handle: int, now_ms: float) -> Position | None:
        """Where to draw a thing, or what holds it. None if that was not perceived."""
        thing = self.things.get(handle)
        for _ in self.things:
            if thing is None or not thing.holder:
                break
            thing = self.things.get(thing.holder)
        if thing is None or not thing.HasField("motion"):
            return None
        if thing.self:
            at = self._prediction.position(thing, Floor(self.ground, self.place.extent), now_ms)
        else:
            at = along(thing.motion, now_ms)
        back, since_ms = self._jumps.get(thing.handle, (Position(0, 0), now_ms))
        return at.plus(back, min(max(1 - (now_ms - since_ms) / SMOOTHING_MS, 0), 1))

    def apply(self, percept: Percept, now_ms: float) -> None:
        match percept.WhichOneof("what"):
            case "view":
                self._apply_view(percept.view)
            case "appeared":
                self._store(percept.appeared)
            case "changed":
                with self._smoothly(percept.changed.handle, now_ms):
                    self._store(percept.changed)
            case "vanished":
                self.things.pop(percept.vanished, None)
                self._jumps.pop(percept.vanished, None)
            case "moves":
                for move in percept.moves.things:
                    with self._smoothly(move.handle, now_ms):
                        self._set_motion(move.handle, motion_of(move, percept.time_ms), move.facing)
            case "steered":
                with self._smoothly(self._character, now_ms):
                    self._prediction.echo(percept.steered.number, percept.time_ms)
                    self._set_motion(self._character, percept.steered.motion,
                                     percept.steered.facing)
            case "ground":
                self.ground.apply(percept.ground)
            case "surroundings":
                self.place = percept.surroundings
            case "known":
                self.known = from_data(percept.known)

    def predict(self, steer: Steer, now_ms: float) -> None:
        """Moves the character at once, by an input that the server has yet to echo."""
        self._prediction.add(steer, now_ms)

    def release(self) -> None:
        """A command has followed the latest steer, which therefore may no longer hold."""
        self._prediction.release()

    def _apply_view(self, view: View) -> None:
        if view.first:
            self.place, self.things = view.place, {}
            self._jumps.clear()
        if view.arrived:
            self.ground = Ground()
            self._prediction.arrive()
        for thing in view.things:
            self._store(thing)
        self.complete = view.last

    def _store(self, thing: Thing) -> None:
        # A copy, since later motions must not change a percept that the program has kept.
        self.things[thing.handle] = copy.copy(thing)
        if thing.self:
            self._character = thing.handle

    def _set_motion(self, handle: int, motion: Motion, facing: float) -> None:
        if (thing := self.things.get(handle)) and not thing.holder:
            thing.motion.CopyFrom(motion)  # type: ignore[no-untyped-call]
            thing.facing = facing

    @contextmanager
    def _smoothly(self, handle: int, now_ms: float) -> Iterator[None]:
        before = self.position(handle, now_ms)
        self._jumps.pop(handle, None)
        yield
        after = self.position(handle, now_ms)
        if before and after and math.dist(before, after) <= MAX_SMOOTHED_METRES:
            self._jumps[handle] = (before.plus(after, -1), now_ms)
