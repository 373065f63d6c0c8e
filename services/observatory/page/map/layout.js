// Gives each Place a cell of its own, as near as can be to where its exits say.
//
// Places that compass exits join make a floor. A region's floors are packed side by side, an upper
// one to the northeast, and then the regions are, with a gap between them. No exit has to fit: one
// that does not is drawn as an arc. One chart always gives one layout.

import {append, between, cell, ring} from './grid.js';
import {pack} from './packing.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {Point & {place: import('../types.js').Place, links: Link[]}} Site
 * @typedef {{from: Site, to: Site, step: Point, level: boolean, twoWay: boolean}} Link
 *   An exit and its reverse. It is `level` if it goes by the compass.
 * @typedef {{sites: Site[], footprint: Point[]}} Block
 *   Sites that move together, and the points that they and the roads between them cover.
 */

const COMPASS = new Map(Object.entries({
  north: {x: 0, y: -1}, east: {x: 1, y: 0}, south: {x: 0, y: 1}, west: {x: -1, y: 0},
  northeast: {x: 1, y: -1}, southeast: {x: 1, y: 1},
  southwest: {x: -1, y: 1}, northwest: {x: -1, y: -1},
}));
const STAIRS = new Map(Object.entries({up: {x: 1, y: -1}, down: {x: -1, y: 1}}));
const DEFAULT_STEP = {x: 1, y: 1};
const LONGEST_ROAD = 10;

/** @param {Link} link Whether it is short or well aligned enough to be drawn as a straight line. */
export function isRoad({from, to, step}) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(x, y);
  const ahead = (x * step.x + y * step.y) / length / Math.hypot(step.x, step.y);
  return length > 0 && (length < 3.2 ? ahead > 0 : length <= LONGEST_ROAD && ahead > 0.9);
}

/** @param {Map<string, Site>} sites */
function linkUp(sites) {
  /** @type {Link[]} */
  const links = [];
  for (const from of sites.values()) {
    for (const {direction, to: key} of from.place.exits) {
      const to = sites.get(key);
      if (!to) continue;
      const step = COMPASS.get(direction) || STAIRS.get(direction) || DEFAULT_STEP;
      const back = from.links.find((link) => link.from === to && link.to === from && !link.twoWay &&
          (link.step === DEFAULT_STEP || step === DEFAULT_STEP ||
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
   * Walks out from `first`. Two-way exits take priority over one-way exits.
   * @param {Site} first
   * @param {Set<Site>} unplaced Of its region.
   */
  constructor(first, unplaced) {
    /** @type {Site[]} */
    this.sites = [];
    /** @type {Set<number>} */
    this.taken = new Set();
    /** @type {Link[][]} */
    const [twoWayLinks, oneWayLinks] = [[], []];
    /** @type {(site: Site, at: Point) => void} */
    const put = (site, {x, y}) => {
      this.sites.push(Object.assign(site, {x, y}));
      this.taken.add(cell(x, y));
      unplaced.delete(site);
      for (const link of site.links) {
        if (link.level) (link.twoWay ? twoWayLinks : oneWayLinks).push(link);
      }
    };
    put(first, {x: 0, y: 0});
    for (let link; (link = twoWayLinks.shift() || oneWayLinks.shift());) {
      const {from, to, step} = link;
      if (from.place.region !== to.place.region) continue;
      if (unplaced.has(to)) {
        put(to, this.freeCellBeside(from, step, link.twoWay));
      } else if (unplaced.has(from)) {
        put(from, this.freeCellBeside(to, {x: -step.x, y: -step.y}, link.twoWay));
      }
    }
  }

  /**
   * @param {Point} origin
   * @param {Point} step
   * @param {boolean} displace Whether to move others out of the way.
   * @returns {Point}
   */
  freeCellBeside(origin, step, displace) {
    const wanted = {x: origin.x + step.x, y: origin.y + step.y};
    if (displace && this.taken.has(cell(wanted.x, wanted.y))) this.stretch(wanted, step);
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
    for (const site of this.sites) {
      if ((site[axis] - at[axis]) * step[axis] >= 0) site[axis] += step[axis];
    }
    this.taken = new Set(this.sites.map(({x, y}) => cell(x, y)));
  }
}

/**
 * @param {Site[]} sites
 * @returns {Block}
 */
function blockOf(sites) {
  const members = new Set(sites);
  const footprint = sites.flatMap((site) => [
    {x: site.x, y: site.y},
    ...site.links.filter((link) => link.from === site && members.has(link.to) && isRoad(link))
        .flatMap(({from, to}) => between(from, to)),
  ]);
  return {sites, footprint};
}

/** @param {Site[]} sites */
function layOutRegion(sites) {
  const unplaced = new Set(sites);
  const floors = [];
  // A Set's iterator skips what is deleted meanwhile.
  for (const first of unplaced) floors.push(blockOf(new Floor(first, unplaced).sites));
  pack(floors, 0);
  return blockOf(sites);
}

/**
 * @param {import('../types.js').Place[]} places
 * @returns {{sites: Map<string, Site>, links: Link[], regions: Map<string, Block>}}
 */
export function layOut(places) {
  /** @type {Map<string, Site>} */
  const sites = new Map(places.map((place) => [place.key, {place, x: 0, y: 0, links: []}]));
  const links = linkUp(sites);
  /** @type {Map<string, Site[]>} */
  const members = new Map();
  for (const site of sites.values()) append(members, site.place.region, site);
  const regions = new Map([...members].map(([key, each]) => [key, layOutRegion(each)]));
  pack([...regions.values()], 1);
  return {sites, links, regions};
}
