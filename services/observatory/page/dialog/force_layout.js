// A force-directed layout of who talks to whom. All talkers repel each other. Two attract if they
// talk, or are in the same Place.

import {boundsOf} from '../surface.js';

/**
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {{id: string, name: string, place: string, spoken: number, x: number, y: number,
 *   vx: number, vy: number, lastSaid?: Trace}} Talker
 * @typedef {{from: Talker, to: Talker, count: number, distorted: number, direct: boolean,
 *   last: Trace}} Edge It is `direct` unless `to` has only ever overheard `from`.
 */

// A step takes time quadratic in this.
const MAX_TALKERS = 150;
const EDGE_LENGTH = 120;
const REPULSION = 220;
const GROUP_MARGIN = 44;
const ASPECT = 1.8;
const GOLDEN_ANGLE = 2.39996;

export class ForceLayout {
  constructor() {
    /** @type {Map<string, Talker>} */
    this.talkers = new Map();
    /** @type {Map<string, Edge>} */
    this.edges = new Map();
    /** The number of talkers before MAX_TALKERS is applied. */
    this.talkerCount = 0;
    /** Decays to zero as the graph settles. */
    this.energy = 0;
    this.arrivals = 0;
  }

  /**
   * Talkers that are already shown keep their positions.
   * @param {Trace[]} latest Oldest first.
   * @param {Trace[]} priority Their parties are shown, even if others have to make room.
   */
  update(latest, priority) {
    const traces = [...new Set([...priority, ...latest])];
    const [present, wanted] = [traces, priority].map(
        (list) => new Set(list.flatMap(({speaker, listener}) => [speaker, listener])));
    const missing = [...wanted].filter((id) => !this.talkers.has(id)).length;
    const before = `${this.talkers.size} ${this.edges.size} ${this.arrivals}`;
    this.talkerCount = present.size;
    for (const [id, talker] of this.talkers) {
      talker.spoken = 0;
      const inTheWay = !wanted.has(id) && this.talkers.size + missing > MAX_TALKERS;
      if (!present.has(id) || inTheWay) this.talkers.delete(id);
    }
    this.edges.clear();
    for (const trace of traces) {
      const newcomers = [trace.speaker, trace.listener].filter((id) => !this.talkers.has(id));
      if (this.talkers.size + newcomers.length > MAX_TALKERS) continue;
      const from = this.addTalker(trace.speaker, trace.speakerName, trace.place);
      const to = this.addTalker(trace.listener, trace.listenerName, trace.place);
      const key = `${from.id} ${to.id}`;
      const edge = this.edges.get(key) ||
          {from, to, count: 0, distorted: 0, direct: false, last: trace};
      this.edges.set(key, edge);
      edge.count += 1;
      edge.distorted += Number(trace.causes.length > 0);
      if (!trace.overheard || !edge.direct) edge.last = trace;
      edge.direct = edge.direct || !trace.overheard;
      from.spoken += Number(!trace.overheard);
      from.lastSaid = edge.last;
    }
    if (before !== `${this.talkers.size} ${this.edges.size} ${this.arrivals}`) this.energy = 1;
  }

  /**
   * @param {string} id
   * @param {string} name
   * @param {string} place
   */
  addTalker(id, name, place) {
    let talker = this.talkers.get(id);
    if (!talker) {
      const neighbour = [...this.talkers.values()].find((other) => other.place === place);
      const angle = GOLDEN_ANGLE * ++this.arrivals;
      const away = neighbour ? EDGE_LENGTH / 2 : EDGE_LENGTH * Math.sqrt(this.talkers.size);
      const {x, y} = neighbour || {x: 0, y: 0};
      talker = {
        id, name, place, spoken: 0,
        x: x + away * Math.cos(angle), y: y + away * Math.sin(angle) / 2, vx: 0, vy: 0,
      };
      this.talkers.set(id, talker);
    }
    talker.place = place;
    return talker;
  }

  /** A circle around those who last talked in each Place. */
  groups() {
    const talkers = [...this.talkers.values()];
    return [...new Set(talkers.map(({place}) => place))].map((place) => {
      const members = talkers.filter((each) => each.place === place);
      const {left, top, right, bottom} = boundsOf(members, 0);
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const reach = Math.max(...members.map((each) => Math.hypot(each.x - x, each.y - y)));
      return {place, members, x, y, radius: reach + GROUP_MARGIN};
    });
  }

  separateGroups() {
    const groups = this.groups();
    for (const group of groups) {
      for (const other of groups) {
        const [x, y] = [group.x - other.x, group.y - other.y];
        const distance = Math.hypot(x, y);
        const overlap =
            Math.min(group.radius + other.radius + GROUP_MARGIN - distance, EDGE_LENGTH);
        if (distance === 0 || overlap <= 0) continue;
        for (const talker of group.members) {
          talker.vx += 0.06 * this.energy * overlap * x / distance;
          talker.vy += 0.06 * this.energy * overlap * y / distance;
        }
      }
    }
  }

  /** @returns {boolean} Whether the layout is still moving. */
  step() {
    if (this.energy < 0.02) return false;
    this.energy *= 0.97;
    const talkers = [...this.talkers.values()];
    /** @type {(a: Talker, b: Talker, pull: (distance: number) => number) => void} */
    const applyForce = (a, b, pull) => {
      const [x, y] = [b.x - a.x, b.y - a.y];
      const distance = Math.max(Math.sqrt(x * x + y * y), 12);
      const force = this.energy * pull(distance) / distance;
      a.vx += x * force;
      a.vy += y * force;
      b.vx -= x * force;
      b.vy -= y * force;
    };
    /** @param {number} distance */
    const strangers = (distance) => -REPULSION / distance * Math.min(1, 250 / distance);
    /** @param {number} distance */
    const neighbours = (distance) => strangers(distance) + distance / 110;
    talkers.forEach((a, i) => {
      for (const b of talkers.slice(0, i)) {
        applyForce(a, b, a.place === b.place ? neighbours : strangers);
      }
    });
    for (const {from, to, direct} of this.edges.values()) {
      applyForce(from, to, (distance) => (distance - EDGE_LENGTH) * (direct ? 0.012 : 0.004));
    }
    this.separateGroups();
    // The pull to the middle is strongest along whichever side is too long for a screen.
    const {left, top, right, bottom} = boundsOf(talkers, EDGE_LENGTH);
    const squash = Math.min((ASPECT * (bottom - top) / (right - left)) ** 2, 5);
    for (const talker of talkers) {
      talker.vx = 0.7 * (talker.vx - 0.004 / squash ** 0.5 * this.energy * talker.x);
      talker.vy = 0.7 * (talker.vy - 0.008 * squash * this.energy * talker.y);
      talker.x += talker.vx;
      talker.y += talker.vy;
    }
    return true;
  }
}
