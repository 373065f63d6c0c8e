// A Place from above.

import {h} from '../dom.js';
import {truncate} from '../format.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {{key: string, at: Point, label: string, creature: boolean, verdict: string,
 *   facing: number, observer?: string}} Figure `observer` is its id, if it has senses.
 */

const [WIDTH, HEIGHT, MARGIN] = [600, 340, 24];
const MAX_FIGURES = 400;

/** @type {(x: number, y: number) => Element} */
const square = (x, y) => h('rect', {x: x - 4, y: y - 4, width: 8, height: 8, rx: 2});

/**
 * @param {import('../types.js').Surroundings} surroundings
 * @param {Figure[]} figures
 * @param {boolean} dark
 */
export function floorPlan({extent, exits}, figures, dark) {
  const scale = Math.min((WIDTH - 2 * MARGIN) / extent.x, (HEIGHT - 2 * MARGIN) / extent.y);
  /** @param {Point} point In metres from the centre, with y to the north. */
  const toSvg = ({x, y}) => ({x: WIDTH / 2 + x * scale, y: HEIGHT / 2 - y * scale});
  const corner = toSvg({x: -extent.x / 2, y: extent.y / 2});
  const [width, height] = [extent.x * scale, extent.y * scale];

  const metres = 10 ** Math.ceil(Math.log10(14 / scale));
  let grid = '';
  for (let at = metres * scale; at < Math.max(width, height) - 1; at += metres * scale) {
    if (at < width - 1) grid += `M${corner.x + at} ${corner.y}v${height}`;
    if (at < height - 1) grid += `M${corner.x} ${corner.y + at}h${width}`;
  }

  const drawn = [...figures].sort((a, b) => Number(b.creature) - Number(a.creature))
      .slice(0, MAX_FIGURES);
  /** @type {(Point & {half: number})[]} The middle of each mark's or label's baseline. */
  const taken = drawn.map(({at}) => toSvg(at)).map(({x, y}) => ({x, y: y + 4, half: 6}));
  /** @type {(at: Point, text: string) => Element | undefined} Placed where there is room. */
  const labelNear = ({x, y}, text) => {
    const half = 3.1 * text.length;
    const free = [[0, 20], [0, -12], [half + 11, 4], [-half - 11, 4], [0, 33], [0, -25]]
        .map(([right, down]) => ({x: x + right, y: y + down}))
        .find((at) => taken.every((other) =>
          Math.abs(other.y - at.y) > 12 || Math.abs(other.x - at.x) > other.half + half));
    if (free) taken.push({...free, half});
    return free && h('text', free, text);
  };

  const ways = exits.map(({direction, position}) => {
    const {x, y} = toSvg(position);
    const side = Math.abs(x - WIDTH / 2) > width / 2 - 2 ? Math.sign(x - WIDTH / 2) : 0;
    const anchor = ['end', 'middle', 'start'][side + 1];
    const drop = side ? 4 : y > HEIGHT / 2 ? 18 : -11;
    taken.push({x: x + 26 * side, y: y + drop, half: 18});
    return h('g.exit', {}, square(x, y), h('text',
        {'x': x + 10 * side, 'y': y + drop, 'text-anchor': anchor}, truncate(direction, 12)));
  });
  const shown = drawn.map(({key, at, label, creature, verdict}) => {
    const {x, y} = toSvg(at);
    return h(`g.figure.${verdict}`, {'data-key': key},
        verdict === 'self' && h('circle.halo', {cx: x, cy: y, r: 13}),
        creature ? h('circle', {cx: x, cy: y, r: 6.5}) : square(x, y),
        labelNear({x, y}, truncate(label, 26)));
  });
  return h('svg.plan', {viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img'},
      h(dark ? 'rect.floor.dark' : 'rect.floor', {x: corner.x, y: corner.y, width, height, rx: 6}),
      h('path.grid', {d: grid}), ways, shown);
}
