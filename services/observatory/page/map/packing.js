// Puts blocks of Places side by side, each as near as there is room to where its exits lead.

import {cell, ring} from './grid.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('./layout.js').Site} Site
 * @typedef {import('./layout.js').Block} Block
 * @typedef {Point & {step: Point}} Pull A shift of a block that would make one exit fit.
 */

// Rings searched beyond the first free position, for one that better fits the exits.
const EXTRA_RINGS = 3;

/**
 * The largest first, and then its neighbours, outward.
 * @param {Block[]} blocks
 */
function inOrderOfContact(blocks) {
  const owners = new Map(blocks.flatMap((block) => block.sites.map((site) => [site, block])));
  /** @type {Block[]} */
  const order = [];
  const waiting = new Set([...blocks].sort((a, b) => b.sites.length - a.sites.length));
  for (const largest of waiting) {
    const reached = new Set([largest]);
    for (const block of reached) {
      waiting.delete(block);
      order.push(block);
      for (const {from, to} of block.sites.flatMap((site) => site.links)) {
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
 * @param {Set<Site>} placed
 * @param {number} length Of an exit between blocks.
 * @returns {Pull[]}
 */
function pullsOn(block, placed, length) {
  return block.sites.flatMap((site) => site.links.flatMap((link) => {
    const [other, sign] = link.to === site ? [link.from, 1] : [link.to, -1];
    if (!placed.has(other)) return [];
    const step = {x: sign * link.step.x, y: sign * link.step.y};
    return [{x: other.x + length * step.x - site.x, y: other.y + length * step.y - site.y, step}];
  }));
}

/**
 * Lengthening an exit costs less than bending or reversing it.
 * @param {Point} shift
 * @param {Pull[]} pulls
 */
function misfitCost(shift, pulls) {
  return pulls.reduce((total, {x, y, step}) => {
    const [dx, dy] = [shift.x - x, shift.y - y];
    const ahead = dx * step.x + dy * step.y;
    return total + Math.sqrt(Math.abs(dx * step.y - dy * step.x) * 2 + Math.max(ahead, -3 * ahead));
  }, 0);
}

/** @param {Block} block The whole cells that its ground touches. */
function cellsUnder({footprint}) {
  const rounders = [Math.floor, Math.ceil];
  return [...new Map(footprint.flatMap((at) => rounders.flatMap((across) => rounders.map((down) => {
    const [x, y] = [across(at.x), down(at.y)];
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
  /** @type {Set<Site>} */
  const placed = new Set();
  const margin = Array.from({length: gap + 1}, (_, radius) => ring({x: 0, y: 0}, radius)).flat();
  // The search for an unconnected block's position resumes at the radius where the last ended.
  let startRadius = 0;

  for (const block of inOrderOfContact(blocks)) {
    const cells = cellsUnder(block);
    const pulls = pullsOn(block, placed, gap + 1);
    const unconnected = pulls.length === 0;
    /** @type {(shift: Point) => number} */
    const cost = (shift) => unconnected ?
      Math.hypot(shift.x + cells[0].x, 2 * (shift.y + cells[0].y)) : misfitCost(shift, pulls);
    /** @type {(shifts: Point[]) => Point} */
    const best = (shifts) => shifts.reduce((a, b) => cost(b) < cost(a) ? b : a);

    const wanted = unconnected ? {x: -cells[0].x, y: -cells[0].y} : best(pulls);
    /** @type {Point[]} */
    const free = [];
    for (let radius = unconnected ? startRadius : 0, left = EXTRA_RINGS; left >= 0; ++radius) {
      if (unconnected && free.length === 0) startRadius = radius;
      free.push(...ring(wanted, radius).filter(
          (shift) => cells.every(({x, y}) => !taken.has(cell(x + shift.x, y + shift.y)))));
      if (free.length > 0) --left;
    }

    const shift = best(free);
    for (const point of [...block.sites, ...block.footprint, ...cells]) {
      point.x += shift.x;
      point.y += shift.y;
    }
    for (const site of block.sites) placed.add(site);
    for (const {x, y} of cells) {
      for (const around of margin) taken.add(cell(x + around.x, y + around.y));
    }
  }
}
