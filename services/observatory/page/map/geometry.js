// The shapes that a chart is drawn with, in cells. They are made once for each revision.

import {boundsOf} from '../surface.js';
import {coastOf} from './outline.js';
import {between, cell} from './grid.js';
import {isRoad, layOut} from './layout.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('./layout.js').Link} Link
 * @typedef {import('./layout.js').Spot} Spot
 * @typedef {Record<'roads' | 'stairs' | 'arcs' | 'arrows', Path2D>} Ways
 * @typedef {{key: string, spots: Spot[], coast: Path2D, ways: Ways,
 *   bounds: import('../surface.js').Bounds, middle: Point, top: Point}} Land
 *   A region. `middle` and `top` are where its name may go.
 */

/**
 * @param {Link[]} links
 * @param {Map<number, Spot>} cells A line through one of these would seem to lead there.
 */
export function waysOf(links, cells) {
  const ways =
      {roads: new Path2D(), stairs: new Path2D(), arcs: new Path2D(), arrows: new Path2D()};
  for (const link of links) {
    const {from, to} = link;
    if (from === to) {
      const [x, y] = [from.x + 0.2 * link.step.x, from.y + 0.2 * link.step.y];
      ways.arcs.moveTo(x + 0.1, y);
      ways.arcs.arc(x, y, 0.1, 0, 2 * Math.PI);
      continue;
    }
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const road = isRoad(link);
    const straight = road && !between(from, to).some(
        ({x, y}) => Number.isInteger(x) && Number.isInteger(y) && cells.has(cell(x, y)));
    const bow = straight ? 0 : 0.1;
    const middle = {x: from.x + dx / 2 + dy * bow, y: from.y + dy / 2 - dx * bow};
    const path = road ? link.level ? ways.roads : ways.stairs : ways.arcs;
    path.moveTo(from.x, from.y);
    if (straight) {
      path.lineTo(to.x, to.y);
    } else {
      path.quadraticCurveTo(middle.x + dy * bow, middle.y - dx * bow, to.x, to.y);
    }
    if (link.twoWay) continue;
    const [x, y] = [dx, dy].map((part) => 0.07 * part / Math.hypot(dx, dy));
    ways.arrows.moveTo(middle.x + x, middle.y + y);
    ways.arrows.lineTo(middle.x - x + y, middle.y - y - x);
    ways.arrows.lineTo(middle.x - x - y, middle.y - y + x);
  }
  return ways;
}

/**
 * @param {string} key
 * @param {import('./layout.js').Block} block
 * @param {Map<number, Spot>} cells
 * @returns {Land}
 */
function landOf(key, {spots, ground}, cells) {
  const bounds = boundsOf(spots, 1);
  /** @param {Point} goal */
  const nearest = ({x, y}) => ground.reduce(
      (a, b) => Math.hypot(b.x - x, b.y - y) < Math.hypot(a.x - x, a.y - y) ? b : a);
  const x = (bounds.left + bounds.right) / 2;
  const inner = spots.flatMap(
      (spot) => spot.links.filter(({from, to}) => from === spot && to.place.region === key));
  return {
    key, spots, bounds,
    coast: coastOf(ground),
    ways: waysOf(inner, cells),
    middle: nearest({x, y: (bounds.top + bounds.bottom) / 2}),
    top: nearest({x, y: bounds.top - 1000}),
  };
}

export class Terrain {
  /** @param {import('../types.js').Chart} chart */
  constructor(chart) {
    const {spots, links, regions} = layOut(chart.places);
    this.chart = chart;
    this.spots = spots;
    this.cells = new Map([...spots.values()].map((spot) => [cell(spot.x, spot.y), spot]));
    this.lands = [...regions].map(([key, block]) => landOf(key, block, this.cells))
        .sort((a, b) => b.spots.length - a.spots.length);
    this.borders = waysOf(
        links.filter(({from, to}) => from.place.region !== to.place.region), this.cells);
    this.bounds = boundsOf(spots.values(), 0.8);
  }

  /** @param {Point} point */
  spotAt({x, y}) {
    return this.cells.get(cell(Math.round(x), Math.round(y)));
  }
}
