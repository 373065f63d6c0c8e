// The cells that Places are put in. North is up, so y grows to the south.

/** @typedef {import('../types.js').Point} Point */

const HALF_SPAN = 2 ** 14;

/**
 * A cell as a key for a Set.
 * @param {number} x
 * @param {number} y
 */
export function cell(x, y) {
  return (y + HALF_SPAN) * 2 * HALF_SPAN + x + HALF_SPAN;
}

/** @param {number} key */
export function pointOf(key) {
  return {x: key % (2 * HALF_SPAN) - HALF_SPAN, y: Math.floor(key / (2 * HALF_SPAN)) - HALF_SPAN};
}

/**
 * The cells on the square that is `radius` from `centre`.
 * @param {Point} centre
 * @param {number} radius
 */
export function ring({x, y}, radius) {
  const points = radius === 0 ? [{x, y}] : [];
  for (let i = -radius; i < radius; ++i) {
    points.push({x: x + i, y: y - radius}, {x: x + radius, y: y + i},
        {x: x - i, y: y + radius}, {x: x - radius, y: y - i});
  }
  return points;
}

/**
 * Points half a cell apart, strictly between two cells.
 * @param {Point} from
 * @param {Point} to
 */
export function between(from, to) {
  const steps = 2 * Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  return Array.from({length: Math.max(steps - 1, 0)}, (_, i) => ({
    x: Math.round(2 * (from.x + (to.x - from.x) * (i + 1) / steps)) / 2,
    y: Math.round(2 * (from.y + (to.y - from.y) * (i + 1) / steps)) / 2,
  }));
}

/**
 * Appends to the list that a map has for a key.
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} value
 */
export function append(lists, key, value) {
  const list = lists.get(key);
  if (list) {
    list.push(value);
  } else {
    lists.set(key, [value]);
  }
}
