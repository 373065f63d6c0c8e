// Puts blocks of Places side by side, each as near as there is room to where its exits lead.

import {cell, ring} from './grid.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('./layout.js').Spot} Spot
 * @typedef {import('./layout.js').Block} Block
 * @typedef {Point & {step: Point}} Pull A shift of a block that would make one exit fit.
 */

// How much further it looks, once it has found room, for room on the right side of the exits.
const EXTRA_RINGS = 3;

/**
 * The largest first, and then its neighbours, outward.
 * @param {Block[]} blocks
 */
function inOrderOfContact(blocks) {
  const owners = new Map(blocks.flatMap((block) => block.spots.map((spot) => [spot, block])));
  /** @type {Block[]} */
  const order = [];
  const waiting = new Set([...blocks].sort((a, b) => b.spots.length - a.spots.length));
  for (const largest of waiting) {
    const reached = new Set([largest]);
    for (const block of reached) {
      waiting.delete(block);
      order.push(block);
      for (const {from, to} of block.spots.flatMap((spot) => spot.links)) {
        for (const owner of [owners.get(from), owners.get(to)]) {
          if (owner) reached.add(owner);
        }
      }
    }
  }
  return order;
}

/**
 * @param {Block} block
 * @param {Set<Spot>} placed
 * @param {number} length Of an exit between blocks.
 * @returns {Pull[]}
 */
function pullsOn(block, placed, length) {
  return block.spots.flatMap((spot) => spot.links.flatMap((link) => {
    const [other, sign] = link.to === spot ? [link.from, 1] : [link.to, -1];
    if (!placed.has(other)) return [];
    const step = {x: sign * link.step.x, y: sign * link.step.y};
    return [{x: other.x + length * step.x - spot.x, y: other.y + length * step.y - spot.y, step}];
  }));
}

/**
 * An exit may grow longer more cheaply than it may bend or turn back.
 * @param {Point} shift
 * @param {Pull[]} pulls
 */
function strain(shift, pulls) {
  return pulls.reduce((total, {x, y, step}) => {
    const [dx, dy] = [shift.x - x, shift.y - y];
    const ahead = dx * step.x + dy * step.y;
    return total + Math.sqrt(Math.abs(dx * step.y - dy * step.x) * 2 + Math.max(ahead, -3 * ahead));
  }, 0);
}

/** @param {Block} block The whole cells that its ground touches. */
function cellsUnder({ground}) {
  const rounders = [Math.floor, Math.ceil];
  return [...new Map(ground.flatMap((point) => rounders.flatMap((across) => rounders.map((down) => {
    const [x, y] = [across(point.x), down(point.y)];
    return [cell(x, y), {x, y}];
  })))).values()];
}

/**
 * Moves the blocks until none is within `gap` cells of another.
 * @param {Block[]} blocks
 * @param {number} gap
 */
export function pack(blocks, gap) {
  /** @type {Set<number>} */
  const taken = new Set();
  /** @type {Set<Spot>} */
  const placed = new Set();
  const margin = Array.from({length: gap + 1}, (_, radius) => ring({x: 0, y: 0}, radius)).flat();
  // Those that nothing leads to go ever further out, so that each need not search it all again.
  let outskirts = 0;

  for (const block of inOrderOfContact(blocks)) {
    const cells = cellsUnder(block);
    const pulls = pullsOn(block, placed, gap + 1);
    const adrift = pulls.length === 0;
    /** @type {(shift: Point) => number} */
    const cost = (shift) => adrift ?
      Math.hypot(shift.x + cells[0].x, 2 * (shift.y + cells[0].y)) : strain(shift, pulls);
    /** @type {(shifts: Point[]) => Point} */
    const best = (shifts) => shifts.reduce((a, b) => cost(b) < cost(a) ? b : a);

    const wanted = adrift ? {x: -cells[0].x, y: -cells[0].y} : best(pulls);
    /** @type {Point[]} */
    const free = [];
    for (let radius = adrift ? outskirts : 0, left = EXTRA_RINGS; left >= 0; ++radius) {
      if (adrift && free.length === 0) outskirts = radius;
      free.push(...ring(wanted, radius).filter(
          (shift) => cells.every(({x, y}) => !taken.has(cell(x + shift.x, y + shift.y)))));
      if (free.length > 0) --left;
    }

    const shift = best(free);
    for (const point of [...block.spots, ...block.ground, ...cells]) {
      point.x += shift.x;
      point.y += shift.y;
    }
    for (const spot of block.spots) placed.add(spot);
    for (const {x, y} of cells) {
      for (const around of margin) taken.add(cell(x + around.x, y + around.y));
    }
  }
}
