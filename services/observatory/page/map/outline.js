// The outline of a region: three quarters of a cell around its Places and roads.

import {append, cell, pointOf, ring} from './grid.js';

/** @typedef {import('../types.js').Point} Point */

// In tiles of half a cell. Smaller holes are filled, because no other region could fit in one.
const MIN_HOLE_TILES = 25;

/**
 * The borders of the tiles, as loops that have the region on their right.
 * @param {Set<number>} tiles
 */
function boundaryLoops(tiles) {
  /** @type {Map<number, number[]>} */
  const onward = new Map();
  for (const tile of tiles) {
    const {x, y} = pointOf(tile);
    if (!tiles.has(cell(x, y - 1))) append(onward, cell(x, y), cell(x + 1, y));
    if (!tiles.has(cell(x + 1, y))) append(onward, cell(x + 1, y), cell(x + 1, y + 1));
    if (!tiles.has(cell(x, y + 1))) append(onward, cell(x + 1, y + 1), cell(x, y + 1));
    if (!tiles.has(cell(x - 1, y))) append(onward, cell(x, y + 1), cell(x, y));
  }
  const loops = [];
  for (const ways of onward.values()) {
    const loop = [];
    for (let at = ways.pop(); at !== undefined; at = (onward.get(at) || []).pop()) {
      loop.push(pointOf(at));
    }
    if (loop.length > 0) loops.push(loop);
  }
  return loops;
}

/**
 * @template T
 * @param {Point[]} loop
 * @param {(before: Point, point: Point, after: Point) => T} change
 */
function around(loop, change) {
  const count = loop.length;
  return loop.map(
      (point, i) => change(loop[(i + count - 1) % count], point, loop[(i + 1) % count]));
}

/** @param {Point[]} loop Negative for a hole. */
function areaOf(loop) {
  return around(loop, (_, a, b) => (a.x * b.y - b.x * a.y) / 2).reduce((a, b) => a + b);
}

/** @param {Point[]} footprint On whole and half cells. */
export function outlineOf(footprint) {
  const tiles = new Set(footprint.flatMap(({x, y}) => [0, 1].flatMap(
      (radius) => ring({x: 2 * x, y: 2 * y}, radius).map((tile) => cell(tile.x, tile.y)))));
  const path = new Path2D();
  for (const loop of boundaryLoops(tiles)) {
    const area = areaOf(loop);
    if (area < 0 && -area < MIN_HOLE_TILES) continue;
    // Each corner is drawn toward its neighbours, which takes the steps out of a diagonal edge.
    const smooth = around(loop, (a, b, c) => (
      {x: (a.x + 2 * b.x + c.x) / 8 - 0.25, y: (a.y + 2 * b.y + c.y) / 8 - 0.25}));
    const bends = around(smooth, (a, b, c) => ({a, b, c}))
        .filter(({a, b, c}) => (b.x - a.x) * (c.y - b.y) !== (b.y - a.y) * (c.x - b.x));
    bends.forEach(({a, b, c}, i) => {
      path[i === 0 ? 'moveTo' : 'lineTo']((a.x + b.x) / 2, (a.y + b.y) / 2);
      path.quadraticCurveTo(b.x, b.y, (b.x + c.x) / 2, (b.y + c.y) / 2);
    });
    path.closePath();
  }
  return path;
}
