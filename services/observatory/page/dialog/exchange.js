// One piece of dialog, in words.

import {creatureLink, h, hrefTo} from '../dom.js';
import {EMOTIONS, css, swatch, toneOf, trustColour} from '../palette.js';
import {clock, valueOf, wordOf} from '../format.js';

/**
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {import('../world.js').World} World
 */

/**
 * "thief?", "thief: the miller", "follow!", or in reply to that "yes" or "no".
 * @param {World} world
 * @param {Trace} trace
 * @param {import('../types.js').Information | undefined} information One of its three.
 */
export function gistOf(world, {purpose}, information) {
  if (!information) return 'nothing';
  const value = world.valueIn(information);
  if (purpose === 'PURPOSE_QUERY') return `${information.name}?`;
  if (purpose === 'PURPOSE_COMMAND') return `${information.name} ${value}`.trim() + '!';
  if (['yes', 'no'].includes(information.name) && !value) return information.name;
  return `${information.name}: ${value || 'I do not know'}`;
}

/** @param {Trace} trace Whether it tells something that could be passed on. */
export function isNews({purpose, rumour, meant}) {
  return purpose === 'PURPOSE_STATEMENT' && rumour !== '0' && valueOf(meant) !== '';
}

/** @param {Trace} trace */
export function causesOf({causes}) {
  return causes.map((cause) => h('span.verdict', {}, wordOf(cause)));
}

/**
 * @param {World} world
 * @param {Trace} trace
 * @param {...import('../dom.js').Child} body
 */
function itemOf(world, trace, ...body) {
  const {timeMs, speaker, listener, place} = trace;
  const colour = css(EMOTIONS[toneOf(trace.emotion)]);
  return h('li.exchange', {'data-key': [timeMs, speaker, listener].join(), '--colour': colour},
      h('p.parties', {},
          h('span', {}, creatureLink(speaker, trace.speakerName), ' → ',
              creatureLink(listener, trace.listenerName), trace.overheard && ', overhearing'),
          h('a.where', {href: hrefTo('map', place), title: clock(timeMs)}, world.placeName(place))),
      ...body);
}

/**
 * @param {World} world
 * @param {Trace} trace
 */
export function summaryOf(world, trace) {
  const garbled = trace.causes.length > 0;
  return itemOf(world, trace, h('p', {}, gistOf(world, trace, trace.meant),
      garbled && h('span.astray', {}, ` ⇢ ${gistOf(world, trace, trace.understood)} `),
      causesOf(trace)));
}

/**
 * What was meant, against what was said and understood.
 * @param {World} world
 * @param {Trace} trace
 */
export function detailOf(world, trace) {
  const [meant, said, understood] =
      [trace.meant, trace.said, trace.understood].map((each) => gistOf(world, trace, each));
  const tone = toneOf(trace.emotion);
  return itemOf(world, trace,
      h('dl', {}, h('dt', {}, 'meant'), h('dd', {}, meant),
          said !== meant && [h('dt', {}, 'said'), h('dd.astray', {}, said)],
          h('dt', {}, 'understood'),
          h(understood === meant ? 'dd' : 'dd.astray', {}, understood, ' ', causesOf(trace))),
      h('p.facts', {}, swatch(EMOTIONS[tone], tone),
          swatch(trustColour(trace.trust), `trust ${trace.trust.toFixed(2)}`),
          h('span', {}, `clarity ${trace.clarity.toFixed(2)}`),
          isNews(trace) && h('a', {href: hrefTo('dialog', trace.rumour)}, 'its path')));
}
