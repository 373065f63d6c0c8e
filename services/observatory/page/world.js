// What the page knows of the world: its chart, and the latest census.

import {valueOf} from './format.js';
import {ALARM, categoryColour, swatch} from './palette.js';

/**
 * @typedef {import('./types.js').ShardCensus} ShardCensus
 * @typedef {{key: string, name: string, node: string, lastNode: string, pinned: boolean,
 *   load: number, count?: ShardCensus}} Shard
 *   `node` is empty while no node runs the shard. `load` is in messages a second.
 * @typedef {{shard: string, from: string, to: string, timeMs: number, seenAt: number}} Move
 *   `seenAt` is by performance.now().
 */

const MAX_MOVES = 4;
// Recent moves are kept beyond MAX_MOVES: all of one node's shards may move at once.
const MOVES_KEPT_MS = 10000;

/**
 * @param {Map<string, number>} totals
 * @param {import('./types.js').Counts} counts
 */
function addTo(totals, counts) {
  for (const [key, count] of Object.entries(counts)) {
    totals.set(key, (totals.get(key) || 0) + count);
  }
}

/** @param {Iterable<number>} numbers */
export function sum(numbers) {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export class World {
  /** @param {import('./types.js').Chart} chart */
  constructor(chart) {
    this.chart = chart;
    /** @type {Map<string, import('./types.js').Place>} */
    this.places = new Map();
    /** @type {Map<string, import('./types.js').Kind>} */
    this.kinds = new Map();
    /** @type {Map<string, Shard>} */
    this.shards = new Map();
    /** @type {import('./types.js').NodeStatus[]} */
    this.nodes = [];
    /** @type {Move[]} Newest first. */
    this.moves = [];
    /** @type {Map<string, number>} By Place. */
    this.creatures = new Map();
    /** @type {Map<string, number>} By Place. */
    this.players = new Map();
    /** @type {Map<string, number>} Creatures by kind. */
    this.population = new Map();
    /** @type {string[]} Every node that has been seen, so that each keeps its colour. */
    this.nodeNames = [];
    this.servedBy = '';
    this.timeMs = 0;
    /** @type {Map<string, number>} The services that are awake, by type. */
    this.services = new Map();
    /** @type {Map<string, number>} The copies that are open, by region. */
    this.instances = new Map();
    this.waitingMessages = 0;
    this.setChart(chart);
  }

  /** @param {import('./types.js').Chart} chart */
  setChart(chart) {
    this.chart = chart;
    this.places = new Map(chart.places.map((place) => [place.key, place]));
    this.kinds = new Map(Object.entries(chart.kinds));
    this.shards = new Map(chart.regions.map(({key, name}) => [key, {
      node: '', lastNode: '', pinned: false, load: 0, ...this.shards.get(key),
      key, name: name || key,
    }]));
  }

  /** @param {import('./types.js').Census} census */
  updateCensus(census) {
    this.timeMs = Number(census.timeMs);
    this.servedBy = census.node;
    this.nodes = census.status.nodes;
    for (const {name} of this.nodes) {
      if (!this.nodeNames.includes(name)) this.nodeNames.push(name);
    }
    for (const status of census.status.shards) this.updateShardStatus(status);
    for (const count of census.shards) this.updateCounts(count);

    this.waitingMessages = census.messages;
    this.services.clear();
    this.instances.clear();
    for (const count of census.shards) {
      addTo(this.services, count.services);
      addTo(this.instances, count.instances);
    }

    for (const totals of [this.creatures, this.players, this.population]) totals.clear();
    // A shard that is between nodes keeps its last count: nobody in it has died.
    const counts = [...this.shards.values()].map(({count}) => count);
    // The shards that run instances are on no map.
    counts.push(...census.shards.filter(({name}) => !this.shards.has(name)));
    for (const count of counts) {
      if (!count) continue;
      addTo(this.creatures, count.creatures);
      addTo(this.players, count.players);
      addTo(this.population, count.kinds);
    }
  }

  /** @param {import('./types.js').ShardStatus} status */
  updateShardStatus({name, node, pinned}) {
    const shard = this.shards.get(name);
    if (!shard) return;
    if (node && shard.lastNode && node !== shard.lastNode) {
      const move = {
        shard: name, from: shard.lastNode, to: node, timeMs: this.timeMs, seenAt: performance.now(),
      };
      this.moves = [move, ...this.moves].filter(
          (each, i) => i < MAX_MOVES || this.timeMs - each.timeMs < MOVES_KEPT_MS);
    }
    Object.assign(shard, {node, pinned, lastNode: node || shard.lastNode});
    if (!node) shard.load = 0;
  }

  /** @param {ShardCensus} count */
  updateCounts(count) {
    const shard = this.shards.get(count.name);
    if (!shard) return;
    const before = shard.count;
    if (before && before.epoch === count.epoch) {
      const seconds = (Number(count.timeMs) - Number(before.timeMs)) / 1000;
      // Each node caches its census briefly, so one from another node may be older.
      if (seconds <= 0) return;
      const rate = Math.max(count.messages - before.messages, 0) / seconds;
      shard.load = shard.load === 0 ? rate : (shard.load + rate) / 2;
    }
    shard.count = count;
  }

  /** @param {string} node Empty for none. */
  colourOf(node) {
    return node ? categoryColour(Math.max(this.nodeNames.indexOf(node), 0)) : ALARM;
  }

  /** @param {string} node Empty for none. */
  badgeOf(node) {
    return swatch(this.colourOf(node), node || 'no node');
  }

  /** @param {string} place */
  headcount(place) {
    return (this.creatures.get(place) || 0) + (this.players.get(place) || 0);
  }

  /** @param {string} key */
  placeName(key) {
    const place = this.places.get(key);
    return place && place.name || key;
  }

  /** @param {string} place */
  shardOf(place) {
    const found = this.places.get(place);
    return found && this.shards.get(found.region);
  }

  /** @param {string} key A reload may have removed it. */
  kind(key) {
    return this.kinds.get(key) || {phrase: key, creature: false, perceives: false};
  }

  /** @param {{name: string, kind: string}} entity */
  nameOf({name, kind}) {
    return name || this.kind(kind).phrase;
  }

  /** @param {import('./types.js').Information} information Empty if it has no value. */
  valueIn(information) {
    const value = valueOf(information);
    return information.type === 'TYPE_PLACE' ? this.placeName(value) : value;
  }
}
