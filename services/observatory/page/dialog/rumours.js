// Rumours, and the path along which each has spread.

import {creatureLink, h, hrefTo} from '../dom.js';
import {plural, valueOf} from '../format.js';
import {css, trustColour} from '../palette.js';
import {causesOf, dialogText, isRumour} from './exchange.js';

/**
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {import('../world.js').World} World
 * @typedef {{id: string, name: string, first: Trace, heard: boolean, told: Hearer[]}} Hearer
 *   `first` is how it `heard` the rumour, or else how it was first found telling it.
 * @typedef {{id: string, sources: Hearer[], reached: Map<string, Hearer>,
 *   versions: Map<string, Set<string>>}} Rumour `versions` has the ids of all who have had each.
 */

const MAX_LISTED = 4;

/**
 * @param {Rumour} rumour
 * @param {string} id
 * @param {import('../types.js').Information} information
 * @returns {boolean} Whether this version is new to that creature.
 */
function addVersion({versions}, id, information) {
  const ids = versions.get(valueOf(information)) || new Set();
  versions.set(valueOf(information), ids);
  return !ids.has(id) && Boolean(ids.add(id));
}

/**
 * A path is a tree: a creature's parent is the first teller that it understood. A creature appears
 * again for each other version that it hears.
 * @param {Trace[]} traces Oldest first.
 * @returns {Map<string, Rumour>}
 */
export function rumoursIn(traces) {
  /** @type {Map<string, Rumour>} */
  const rumours = new Map();
  for (const trace of traces) {
    if (!isRumour(trace) || !trace.understood) continue;
    /** @type {Rumour} */
    const rumour = rumours.get(trace.rumour) ||
        {id: trace.rumour, sources: [], reached: new Map(), versions: new Map()};
    rumours.set(rumour.id, rumour);
    addVersion(rumour, trace.speaker, trace.meant);
    if (!addVersion(rumour, trace.listener, trace.understood)) continue;
    let teller = rumour.reached.get(trace.speaker);
    if (!teller) {
      teller = {id: trace.speaker, name: trace.speakerName, first: trace, heard: false, told: []};
      rumour.sources.push(teller);
    }
    const hearer =
        {id: trace.listener, name: trace.listenerName, first: trace, heard: true, told: []};
    teller.told.push(hearer);
    for (const party of [teller, hearer]) {
      if (!rumour.reached.has(party.id)) rumour.reached.set(party.id, party);
    }
  }
  return rumours;
}

/**
 * @param {World} world
 * @param {Hearer} hearer
 */
export function versionOf(world, {first, heard}) {
  return world.valueIn(heard && first.understood || first.meant);
}

/**
 * @param {World} world
 * @param {Hearer} hearer
 * @returns {Element}
 */
function branchOf(world, hearer) {
  const {first, heard, told} = hearer;
  const colour = heard ? css(trustColour(first.trust)) : undefined;
  return h('li', {'--colour': colour},
      h('p', {}, creatureLink(hearer.id, hearer.name), ' ',
          h(heard && first.causes.length > 0 ? 'q.distorted' : 'q', {}, versionOf(world, hearer)),
          ' ', heard && causesOf(first),
          h('small', {}, world.placeName(first.place),
              heard && ` · trust ${first.trust.toFixed(2)}`)),
      told.length > 0 && h('ol', {}, told.map((each) => branchOf(world, each))));
}

/**
 * @param {World} world
 * @param {Rumour | undefined} rumour
 */
export function pathOf(world, rumour) {
  const first = rumour && rumour.sources[0].first;
  return [
    h('h2', {}, 'A rumour\'s path', h('a', {href: hrefTo('dialog')}, 'All rumours')),
    rumour && first ? [
      h('h3', {}, dialogText(world, first, first.meant)),
      h('ol.path', {}, rumour.sources.map((source) => branchOf(world, source))),
    ] : h('p.note', {}, 'This page has not heard it told yet.'),
  ];
}

/**
 * The rumours that have reached the most creatures.
 * @param {World} world
 * @param {Map<string, Rumour>} rumours
 */
export function rankingOf(world, rumours) {
  const widest = [...rumours.values()].sort((a, b) => b.reached.size - a.reached.size);
  return [
    h('h2', {}, 'Rumours'),
    widest.length === 0 && h('p.note', {}, 'None has been told yet.'),
    widest.slice(0, MAX_LISTED).map(({id, sources: [{first}], reached, versions}) =>
      h('a.rumour', {'data-key': id, 'href': hrefTo('dialog', id)},
          h('b', {}, dialogText(world, first, first.meant)),
          h('small', {}, `${reached.size} have it, in ${plural(versions.size, 'version')}`))),
  ];
}
