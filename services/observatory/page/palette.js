// What the colours mean.

import {h} from './dom.js';

/** @typedef {number[]} Colour Red, green and blue, from 0 to 255. */

export const BACKGROUND = [10, 14, 24];
export const TEXT = [226, 232, 245];
export const MUTED = [134, 147, 174];
export const ALARM = [244, 104, 112];

const NODES = [[79, 209, 197], [245, 185, 96], [169, 149, 249], [244, 138, 180], [104, 176, 245],
  [168, 216, 112], [247, 140, 98], [205, 190, 160]];
const HEAT = [[62, 78, 138], [132, 92, 200], [226, 98, 150], [250, 160, 90], [253, 232, 140]];
const TRUST = [ALARM, [140, 150, 176], [70, 224, 176]];

/** @type {Record<string, Colour>} */
export const EMOTIONS = {
  angry: ALARM,
  scared: [169, 149, 249],
  tender: [247, 154, 204],
  excited: [255, 172, 84],
  happy: [196, 226, 104],
  sad: [92, 164, 244],
  cold: [126, 226, 234],
  calm: MUTED,
};

/** @type {Record<string, Colour>} As in views.css. */
export const VERDICT_COLOURS = {
  self: TEXT,
  true: [79, 209, 197],
  partly: [184, 220, 120],
  vague: [245, 185, 96],
  mistaken: [244, 138, 180],
  missed: ALARM,
  elsewhere: [169, 149, 249],
};

/**
 * @param {Colour} colour
 * @param {number} alpha
 */
export function css(colour, alpha = 1) {
  return `rgba(${colour.map(Math.round).join(', ')}, ${alpha})`;
}

/**
 * @param {Colour} from
 * @param {Colour} to
 * @param {number} share From 0 to 1.
 */
export function mix(from, to, share) {
  return from.map((channel, i) => channel + (to[i] - channel) * share);
}

/**
 * @param {Colour[]} stops
 * @param {number} share
 */
function along(stops, share) {
  const at = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const i = Math.min(Math.floor(at), stops.length - 2);
  return mix(stops[i], stops[i + 1], at - i);
}

/**
 * The nth colour of a categorical palette, which repeats in paler shades.
 * @param {number} n
 */
export function categoryColour(n) {
  return mix(NODES[n % NODES.length], TEXT, 1 - 0.6 ** Math.floor(n / NODES.length));
}

/** @param {number} share From 0 to 1. */
export function heat(share) {
  return along(HEAT, share);
}

/**
 * Trust seldom strays far from a half, so the scale ends a quarter to either side.
 * @param {number} trust
 */
export function trustColour(trust) {
  return along(TRUST, 2 * trust - 0.5);
}

/**
 * The key in EMOTIONS of the strongest emotion.
 * @param {import('./types.js').Emotions | undefined} emotions
 */
export function dominantEmotion(emotions) {
  const levels = emotions ? {...emotions, cold: -emotions.tender} : {};
  return Object.entries({calm: 0.1, ...levels}).reduce((a, b) => b[1] > a[1] ? b : a)[0];
}

/**
 * @param {Colour} colour
 * @param {string} label
 */
export function swatch(colour, label) {
  return h('span.swatch', {'--colour': css(colour)}, label);
}

/**
 * A legend for a scale.
 * @param {(share: number) => Colour} colourAt
 * @param {string} least
 * @param {string} most
 */
export function ramp(colourAt, least, most) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map((share) => css(colourAt(share)));
  return h('span.scale', {}, least, h('i', {'--stops': stops.join(', ')}), most);
}
