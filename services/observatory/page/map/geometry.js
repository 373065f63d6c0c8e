// The shapes that a chart is drawn with, in cells. They are made once for each revision.

import {boundsOf} from '../surface.js';
import {between, cell} from './grid.js';
import {isRoad, layOut} from './layout.js';
import {outlineOf} from './outline.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('./layout.js').Link} Link
 * @typedef {import('./layout.js').Site} Site
 * @typedef {Record<'roads' | 'stairs' | 'arcs' | 'arrows', Path2D>} ExitPaths
 * @typedef {{key: string, sites: Site[], outline: Path2D, paths: ExitPaths,
 *   bounds: import('../surface.js').Bounds, middle: Point, top: Point}} RegionShape
 *   A region. `middle` and `top` are where its name may go.
 */

/**
 * @param {Link[]} links
 * @param {Map<number, Site>} cells Lines curve around these, or would seem to lead there.
 */
export function exitPaths(links, cells) {
  const paths =
      {roads: new Path2D(), stairs: new Path2D(), arcs: new Path2D(), arrows: new Path2D()};
  for (const link of links) {
    const {from, to} = link;
    if (from === to) {
      const [x, y] = [from.x + 0.2 * link.step.x, from.y + 0.2 * link.step.y];
      paths.arcs.moveTo(x + 0.1, y);
      paths.arcs.arc(x, y, 0.1, 0, 2 * Math.PI);
      continue;
    }
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const road = isRoad(link);
    const straight = road && !between(from, to).some(
        ({x, y}) => Number.isInteger(x) && Number.isInteger(y) && cells.has(cell(x, y)));
    const bend = straight ? 0 : 0.1;
    const middle = {x: from.x + dx / 2 + dy * bend, y: from.y + dy / 2 - dx * bend};
    const path = road ? link.level ? paths.roads : paths.stairs : paths.arcs;
    path.moveTo(from.x, from.y);
    if (straight) {
      path.lineTo(to.x, to.y);
    } else {
      path.quadraticCurveTo(middle.x + dy * bend, middle.y - dx * bend, to.x, to.y);
    }
    if (link.twoWay) continue;
    const [x, y] = [dx, dy].map((part) => 0.07 * part / Math.hypot(dx, dy));
    paths.arrows.moveTo(middle.x + x, middle.y + y);
    paths.arrows.lineTo(middle.x - x + y, middle.y - y - x);
    paths.arrows.lineTo(middle.x - x - y, middle.y - y + x);
  }
  return paths;
}

/**
 * @param {string} key
 * @param {import('./layout.js').Block} block
 * @param {Map<number, Site>} cells
 * @returns {RegionShape}
 */
function shapeOf(key, {sites, footprint}, cells) {
  const bounds = boundsOf(sites, 1);
  /** @param {Point} goal */
  const nearest = ({x, y}) => footprint.reduce(
      (a, b) => Math.hypot(b.x - x, b.y - y) < Math.hypot(a.x - x, a.y - y) ? b : a);
  const x = (bounds.left + bounds.right) / 2;
  const inner = sites.flatMap(
      (site) => site.links.filter(({from, to}) => from === site && to.place.region === key));
  return {
    key, sites, bounds,
    outline: outlineOf(footprint),
    paths: exitPaths(inner, cells),
    middle: nearest({x, y: (bounds.top + bounds.bottom) / 2}),
    top: nearest({x, y: bounds.top - 1000}),
  };
}

export class MapGeometry {
  /** @param {import('../types.js').Chart} chart */
  constructor(chart) {
    const {sites, links, regions} = layOut(chart.places);
    this.chart = chart;
    this.sites = sites;
    this.cells = new Map([...sites.values()].map((site) => [cell(site.x, site.y), site]));
    this.shapes = [...regions].map(([key, block]) => shapeOf(key, block, this.cells))
        .sort((a, b) => b.sites.length - a.sites.length);
    this.borders = exitPaths(
        links.filter(({from, to}) => from.place.region !== to.place.region), this.cells);
    this.bounds = boundsOf(sites.values(), 0.8);
  }

  /** @param {Point} point */
  siteAt({x, y}) {
    return this.cells.get(cell(Math.round(x), Math.round(y)));
  }
}
