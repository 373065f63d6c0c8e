import {sheet} from '../art/canvas.js';
import type {Tile} from './floor.js';

const SAMPLES = 8;

/**
 * How much fog covers a square of cells, and one cell all round it. Undefined if there is none.
 * Walls stand clear of it. Other ground fades out within its own cells, which rounds them off.
 */
export function fogMask(cells: number,
  at: (x: number, y: number) => Tile | undefined): HTMLCanvasElement | undefined {
  const side = (cells + 2) * SAMPLES;
  const mask = new ImageData(side, side);
  const isClear = (x: number, y: number) =>
    Number(!!(at(x, y) && at(x - 1, y) && at(x, y - 1) && at(x - 1, y - 1)));
  let foggy = false;
  for (let y = -1; y <= cells; y++) {
    for (let x = -1; x <= cells; x++) {
      const tile = at(x, y);
      const [a, b] = [isClear(x, y), isClear(x + 1, y)];
      const [c, d] = [isClear(x, y + 1), isClear(x + 1, y + 1)];
      if (tile?.texture === 'wall' || a + b + c + d === 4) continue;
      foggy = true;
      for (let i = 0; i < SAMPLES ** 2; i++) {
        const [column, row] = [i % SAMPLES, Math.floor(i / SAMPLES)];
        const [u, v] = [(column + 0.5) / SAMPLES, (row + 0.5) / SAMPLES];
        const clear = (a * (1 - u) + b * u) * (1 - v) + (c * (1 - u) + d * u) * v;
        // A cell that was seen alone still shows.
        const least = tile && a + b + c + d === 0 ? 5 * u * (1 - u) * v * (1 - v) : 0;
        const pixel = ((y + 1) * SAMPLES + row) * side + (x + 1) * SAMPLES + column;
        mask.data[4 * pixel + 3] = 255 * (1 - Math.max(clear * (2 - clear), least));
      }
    }
  }
  if (!foggy) return undefined;
  const pen = sheet(side);
  pen.putImageData(mask, 0, 0);
  return pen.canvas;
}
