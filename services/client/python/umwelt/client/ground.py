"""The cells of a Place that the character has made out."""

import math

from umwelt.v1.percept_pb2 import GroundPatch

from .motion import Position, position_of


class Ground:
    """Row 0 is in the north, and column 0 in the west."""

    def __init__(self) -> None:
        self.cell = 0.0
        """The side of a cell in metres, or zero if no ground is known."""
        self.corner = Position(0, 0)
        """The north-west corner of the grid."""
        self._terrains: dict[int, GroundPatch.Terrain] = {}
        self._rows: dict[int, list[GroundPatch.Terrain | None]] = {}

    def apply(self, patch: GroundPatch) -> None:
        if patch.cell:
            self.cell, self.corner = patch.cell, position_of(patch.corner)
        self._terrains |= {terrain.number: terrain for terrain in patch.terrains}
        for run in patch.runs:
            row = self._rows.setdefault(run.row, [])
            row += [None] * (run.column - len(row))
            row[run.column:run.column + run.count] = [self._terrains.get(run.terrain)] * run.count

    def terrain(self, row: int, column: int) -> GroundPatch.Terrain | None:
        """None for a cell that is not known."""
        cells = self._rows.get(row, [])
        return cells[column] if 0 <= column < len(cells) else None

    def terrain_at(self, x: float, y: float) -> GroundPatch.Terrain | None:
        if not self.cell:
            return None
        return self.terrain(math.floor((self.corner.y - y) / self.cell),
                            math.floor((x - self.corner.x) / self.cell))
