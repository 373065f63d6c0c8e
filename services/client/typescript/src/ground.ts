import type * as v1 from './protocol.js';

// Cells are kept in strips of this many, so that a large map costs only what has been seen of it.
const STRIP = 64;

/** The cells of a Place that the character has made out. */
export class Ground {
  /** The side of a cell, in metres. Zero until a patch comes, and in a Place without ground. */
  cell = 0;
  /** The north-west corner of row 0 and column 0. */
  corner = {x: 0, y: 0};
  private readonly terrains = new Map<number, v1.GroundPatch.Terrain>();
  private readonly rows: (v1.GroundPatch.Terrain | undefined)[][][] = [];

  apply(patch: v1.GroundPatch): void {
    if (patch.cell) this.cell = patch.cell;
    if (patch.corner) this.corner = {x: patch.corner.x ?? 0, y: patch.corner.y ?? 0};
    for (const terrain of patch.terrains ?? []) this.terrains.set(terrain.number ?? 0, terrain);
    for (const {row = 0, column = 0, count = 0, terrain = 0} of patch.runs ?? []) {
      const strips = this.rows[row] ??= [];
      const made = this.terrains.get(terrain);
      for (let at = column; at < column + count; at++) {
        (strips[Math.floor(at / STRIP)] ??= new Array(STRIP))[at % STRIP] = made;
      }
    }
  }

  /** Undefined for a cell that has not been seen. */
  terrainOf(column: number, row: number): v1.GroundPatch.Terrain | undefined {
    return this.rows[row]?.[Math.floor(column / STRIP)]?.[column % STRIP];
  }

  /** The same, for a spot in metres east and north of the Place's centre. */
  terrainAt(x: number, y: number): v1.GroundPatch.Terrain | undefined {
    if (!this.cell) return undefined;
    return this.terrainOf(
      Math.floor((x - this.corner.x) / this.cell), Math.floor((this.corner.y - y) / this.cell));
  }
}
