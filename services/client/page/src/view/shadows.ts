import type {Bounds} from './camera.js';
import {SIDES} from './floor.js';
import type {Floor, Spot} from './floor.js';

/**
 * All that lies behind cells of at least this opacity, as seen from a spot. Shadows begin at their
 * far sides, so a wall itself is lit.
 */
export function shadowsFrom(eye: Spot, floor: Floor, bounds: Bounds, opacity: number): Path2D {
  const {cell, corner} = floor;
  const columnOf = (x: number) => Math.floor((x - corner.x) / cell);
  const rowOf = (y: number) => Math.floor((y - corner.y) / cell);
  const blocks = (column: number, row: number) =>
    (floor.tileAt(column, row)?.opacity ?? 0) >= opacity;
  // A torch on a wall shines along it, and somebody in a thicket sees out.
  const own = {column: columnOf(eye.x), row: rowOf(eye.y)};
  const clearance = blocks(own.column, own.row) ? 1 : 0;
  const far = 2 * (bounds.right - bounds.left + bounds.bottom - bounds.top);
  const path = new Path2D();
  const lineAway = (x: number, y: number) => {
    const scale = far / (Math.hypot(x - eye.x, y - eye.y) || 1);
    path.lineTo(x + (x - eye.x) * scale, y + (y - eye.y) * scale);
  };

  for (let row = rowOf(bounds.top); row <= rowOf(bounds.bottom); row++) {
    for (let column = columnOf(bounds.left); column <= columnOf(bounds.right); column++) {
      if (!blocks(column, row)) continue;
      if (Math.max(Math.abs(column - own.column), Math.abs(row - own.row)) <= clearance) continue;
      for (const [east, south] of SIDES) {
        const x = corner.x + (column + 0.5 + east / 2) * cell;
        const y = corner.y + (row + 0.5 + south / 2) * cell;
        const facesAway = (x - eye.x) * east + (y - eye.y) * south > 0;
        if (!facesAway || blocks(column + east, row + south)) continue;
        const [alongX, alongY] = [-south * cell / 2, east * cell / 2];
        path.moveTo(x - alongX, y - alongY);
        path.lineTo(x + alongX, y + alongY);
        lineAway(x + alongX, y + alongY);
        lineAway(x, y);
        lineAway(x - alongX, y - alongY);
      }
    }
  }
  return path;
}
