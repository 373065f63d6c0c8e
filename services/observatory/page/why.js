// What the chronicle has of a creature: each entry, and under it what led to it.

import {creatureLink, h, hrefTo} from './dom.js';

/**
 * @typedef {import('./types.js').Why} Why
 * @typedef {import('./world.js').World} World
 */

/**
 * @param {World} world
 * @param {Why} why
 * @param {string} id
 * @param {Set<string>} told The entries whose causes have been drawn already.
 * @returns {Element}
 */
function chainFrom(world, why, id, told) {
  const entry = why.entries.find((each) => each.id === id);
  if (!entry) return h('li.note', {}, 'something that is no longer recorded');
  const {subject, subjectName, text, timeMs, place, causes} = entry;
  const again = told.has(id) && causes.length > 0;
  told.add(id);
  return h('li', {},
      h('span', {}, creatureLink(subject, subjectName), ` ${text}`,
          h('small', {}, new Date(Number(timeMs)).toLocaleTimeString(), ' · ',
              h('a', {href: hrefTo('map', place)}, world.placeName(place)),
              again && ' · as above')),
      !again && causes.length > 0 &&
          h('ol', {}, causes.map((cause) => chainFrom(world, why, cause, told))));
}

/**
 * Undefined if the chronicle has nothing.
 * @param {World} world
 * @param {Why | string} why Or the reason that there is none.
 */
export function whyCard(world, why) {
  if (typeof why === 'string' || why.latest.length === 0) return undefined;
  const told = new Set();
  return h('section.card', {id: 'why'}, h('h2', {}, 'Why'),
      h('ol.chain', {}, [...why.latest].reverse().map((id) => chainFrom(world, why, id, told))));
}
