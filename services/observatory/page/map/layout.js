// Gives each Place a cell of its own, as near as can be to where its exits say.
//
// Places that compass exits join make a floor. A region's floors are packed side by side, an upper
// one to the northeast, and then the regions are, with a gap between them. No exit has to fit: one
// that does not is drawn as an arc. One chart always gives one layout.

import {append, between, cell, ring} from './grid.js';
import {pack} from './packing.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {Point & {place: import('../types.js').Place, links: Link[]}} Spot
 * @typedef {{from: Spot, to: Spot, step: Point, level: boolean, twoWay: boolean}} Link
 *   An exit, with the one that leads back. It is `level` if it goes by the compass.
 * @typedef {{spots: Spot[], ground: Point[]}} Block
 *   Spots that move as one, and the points that they and the roads between them cover.
 */

const COMPASS = new Map(Object.entries({
  north: {x: 0, y: -1}, east: {x: 1, y: 0}, south: {x: 0, y: 1}, west: {x: -1, y: 0},
  northeast: {x: 1, y: -1}, southeast: {x: 1, y: 1},
  southwest: {x: -1, y: 1}, northwest: {x: -1, y: -1},
}));
const STAIRS = new Map(Object.entries({up: {x: 1, y: -1}, down: {x: -1, y: 1}}));
const ANY_OTHER_WAY = {x: 1, y: 1};
const LONGEST_ROAD = 10;

/** @param {Link} link Whether it is short or true enough to be drawn as a straight line. */
export function isRoad({from, to, step}) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(x, y);
  const ahead = (x * step.x + y * step.y) / length / Math.hypot(step.x, step.y);
  return length > 0 && (length < 3.2 ? ahead > 0 : length <= LONGEST_ROAD && ahead > 0.9);
}

/** @param {Map<string, Spot>} spots */
function linkUp(spots) {
  /** @type {Link[]} */
  const links = [];
  for (const from of spots.values()) {
    for (const {direction, to: key} of from.place.exits) {
      const to = spots.get(key);
      if (!to) continue;
      const step = COMPASS.get(direction) || STAIRS.get(direction) || ANY_OTHER_WAY;
      const back = from.links.find((link) => link.from === to && link.to === from && !link.twoWay &&
          (link.step === ANY_OTHER_WAY || step === ANY_OTHER_WAY ||
           link.step.x === -step.x && link.step.y === -step.y));
      if (back) {
        back.twoWay = true;
        continue;
      }
      const link = {from, to, step, level: COMPASS.has(direction), twoWay: false};
      for (const list of new Set([links, from.links, to.links])) list.push(link);
    }
  }
  return links;
}

class Floor {
  /**
   * Walks out from `first`. Exits that lead back are trusted before those that do not.
   * @param {Spot} first
   * @param {Set<Spot>} unplaced Of its region.
   */
  constructor(first, unplaced) {
    /** @type {Spot[]} */
    this.spots = [];
    /** @type {Set<number>} */
    this.taken = new Set();
    /** @type {Link[][]} */
    const [firm, loose] = [[], []];
    /** @type {(spot: Spot, at: Point) => void} */
    const put = (spot, {x, y}) => {
      this.spots.push(Object.assign(spot, {x, y}));
      this.taken.add(cell(x, y));
      unplaced.delete(spot);
      for (const link of spot.links) {
        if (link.level) (link.twoWay ? firm : loose).push(link);
      }
    };
    put(first, {x: 0, y: 0});
    for (let link; (link = firm.shift() || loose.shift());) {
      const {from, to, step} = link;
      if (from.place.region !== to.place.region) continue;
      if (unplaced.has(to)) {
        put(to, this.roomBeside(from, step, link.twoWay));
      } else if (unplaced.has(from)) {
        put(from, this.roomBeside(to, {x: -step.x, y: -step.y}, link.twoWay));
      }
    }
  }

  /**
   * @param {Point} origin
   * @param {Point} step
   * @param {boolean} insist Whether to move others out of the way.
   * @returns {Point}
   */
  roomBeside(origin, step, insist) {
    const wanted = {x: origin.x + step.x, y: origin.y + step.y};
    if (insist && this.taken.has(cell(wanted.x, wanted.y))) this.stretch(wanted, step);
    for (let radius = 0; ; ++radius) {
      const free = ring(wanted, radius).filter(({x, y}) => !this.taken.has(cell(x, y)));
      /** @param {Point} point */
      const aside = ({x, y}) => Math.abs((x - wanted.x) * step.y - (y - wanted.y) * step.x) +
          Math.hypot(x - wanted.x - step.x, y - wanted.y - step.y);
      if (free.length > 0) return free.reduce((a, b) => aside(b) < aside(a) ? b : a);
    }
  }

  /**
   * Opens an empty row or column at `at`, which keeps every exit's direction.
   * @param {Point} at
   * @param {Point} step
   */
  stretch(at, step) {
    const axis = step.x === 0 ? 'y' : 'x';
    for (const spot of this.spots) {
      if ((spot[axis] - at[axis]) * step[axis] >= 0) spot[axis] += step[axis];
    }
    this.taken = new Set(this.spots.map(({x, y}) => cell(x, y)));
  }
}

/**
 * @param {Spot[]} spots
 * @returns {Block}
 */
function blockOf(spots) {
  const members = new Set(spots);
  const ground = spots.flatMap((spot) => [
    {x: spot.x, y: spot.y},
    ...spot.links.filter((link) => link.from === spot && members.has(link.to) && isRoad(link))
        .flatMap(({from, to}) => between(from, to)),
  ]);
  return {spots, ground};
}

/** @param {Spot[]} spots */
function layOutRegion(spots) {
  const unplaced = new Set(spots);
  const floors = [];
  // A Set's iterator skips what is deleted meanwhile.
  for (const first of unplaced) floors.push(blockOf(new Floor(first, unplaced).spots));
  pack(floors, 0);
  return blockOf(spots);
}

/**
 * @param {import('../types.js').Place[]} places
 * @returns {{spots: Map<string, Spot>, links: Link[], regions: Map<string, Block>}}
 */
export function layOut(places) {
  /** @type {Map<string, Spot>} */
  const spots = new Map(places.map((place) => [place.key, {place, x: 0, y: 0, links: []}]));
  const links = linkUp(spots);
  /** @type {Map<string, Spot[]>} */
  const members = new Map();
  for (const spot of spots.values()) append(members, spot.place.region, spot);
  const regions = new Map([...members].map(([key, each]) => [key, layOutRegion(each)]));
  pack([...regions.values()], 1);
  return {spots, links, regions};
}
