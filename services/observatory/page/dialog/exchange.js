// Renders one exchange of dialog as text.

import {creatureLink, h, hrefTo} from '../dom.js';
import {enumLabel, timeOfDay, valueOf} from '../format.js';
import {EMOTIONS, css, dominantEmotion, swatch, trustColour} from '../palette.js';

/**
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {import('../world.js').World} World
 */

/**
 * "thief?", "thief: the miller", "follow!", or in reply to that "yes" or "no".
 * @param {World} world
 * @param {Trace} trace
 * @param {import('../types.js').Information | undefined} information Meant, said or understood.
 */
export function dialogText(world, {purpose}, information) {
  if (!information) return 'nothing';
  const value = world.valueIn(information);
  if (purpose === 'PURPOSE_QUERY') return `${information.name}?`;
  if (purpose === 'PURPOSE_COMMAND') return `${information.name} ${value}`.trim() + '!';
  if (['yes', 'no'].includes(information.name) && !value) return information.name;
  return `${information.name}: ${value || 'I do not know'}`;
}

/** @param {Trace} trace Whether it tells something that could be passed on. */
export function isRumour({purpose, rumour, meant}) {
  return purpose === 'PURPOSE_STATEMENT' && rumour !== '0' && valueOf(meant) !== '';
}

/** @param {Trace} trace */
export function causesOf({causes}) {
  return causes.map((cause) => h('span.verdict', {}, enumLabel(cause)));
}

/**
 * @param {World} world
 * @param {Trace} trace
 * @param {...import('../dom.js').Child} body
 */
function itemOf(world, trace, ...body) {
  const {timeMs, speaker, listener, place} = trace;
  const colour = css(EMOTIONS[dominantEmotion(trace.emotion)]);
  return h('li.exchange', {'data-key': [timeMs, speaker, listener].join(), '--colour': colour},
      h('p.parties', {},
          h('span', {}, creatureLink(speaker, trace.speakerName), ' → ',
              creatureLink(listener, trace.listenerName), trace.overheard && ', overhearing'),
          h('a.where', {href: hrefTo('map', place), title: timeOfDay(timeMs)},
              world.placeName(place))),
      ...body);
}

/**
 * @param {World} world
 * @param {Trace} trace
 */
export function summaryOf(world, trace) {
  const distorted = trace.causes.length > 0;
  return itemOf(world, trace, h('p', {}, dialogText(world, trace, trace.meant),
      distorted && h('span.distorted', {}, ` ⇢ ${dialogText(world, trace, trace.understood)} `),
      causesOf(trace)));
}

/**
 * What was meant, against what was said and understood.
 * @param {World} world
 * @param {Trace} trace
 */
export function detailOf(world, trace) {
  const [meant, said, understood] =
      [trace.meant, trace.said, trace.understood].map((each) => dialogText(world, trace, each));
  const tone = dominantEmotion(trace.emotion);
  return itemOf(world, trace,
      h('dl', {}, h('dt', {}, 'meant'), h('dd', {}, meant),
          said !== meant && [h('dt', {}, 'said'), h('dd.distorted', {}, said)],
          h('dt', {}, 'understood'),
          h(understood === meant ? 'dd' : 'dd.distorted', {}, understood, ' ', causesOf(trace))),
      h('p.facts', {}, swatch(EMOTIONS[tone], tone),
          swatch(trustColour(trace.trust), `trust ${trace.trust.toFixed(2)}`),
          h('span', {}, `clarity ${trace.clarity.toFixed(2)}`),
          isRumour(trace) && h('a', {href: hrefTo('dialog', trace.rumour)}, 'its path')));
}
