// The two plans of a Place with ground, which pan and zoom as one.

import {fill, h} from '../dom.js';
import {capitalize, integerText} from '../format.js';
import {swatch} from '../palette.js';
import {boundsOf} from '../surface.js';
import {Viewport} from '../viewport.js';
import {GroundImage, terrainColour} from './ground_image.js';
import {GroundPainter} from './ground_painter.js';

/**
 * @typedef {import('../dom.js').Child} Child
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('./ground_painter.js').Plan} Plan
 * @typedef {{title: Child, figures: Plan['figures'], exits: Plan['exits']}} Side
 */

const MAX_FIT_SCALE = 40;
// Ground that is larger than this many cells opens on what is around the observer.
const CLOSE_UP_CELLS = 64;
const POINTING_PIXELS = 9;

class GroundPlan {
  /**
   * @param {string} id
   * @param {GroundPlans} pair
   */
  constructor(id, pair) {
    this.pair = pair;
    /** @type {Plan} */
    this.plan = {figures: [], exits: [], crowd: [], arc: 0};
    this.title = h('h2');
    this.legend = h('p.legend');
    const canvas = /** @type {HTMLElement} */ (h('canvas', {
      'tabindex': 0, 'role': 'img',
      'aria-label': 'The ground. Arrow keys pan, plus and minus zoom, and 0 shows it all.',
    }));
    this.element = h('section.card.ground', {id}, this.title,
        h('div.stage', {}, canvas, h('div.tip', {hidden: ''})), this.legend);
    this.viewport = new Viewport(canvas, this, MAX_FIT_SCALE);
  }

  bounds() {
    const {columns, rows} = this.pair.image ? this.pair.image.ground : {columns: 1, rows: 1};
    return {left: 0, top: 0, right: columns, bottom: rows};
  }

  draw() {
    this.pair.paintFrom(this.viewport);
    return false;
  }

  /**
   * @param {Point} at
   * @returns {{label?: string, observer?: string} | undefined}
   */
  nearest(at) {
    const {image} = this.pair;
    let best = POINTING_PIXELS / this.viewport.camera.scale;
    let found;
    for (const mark of [...this.plan.figures, ...this.plan.crowd]) {
      const {x, y} = image ? image.toCells(mark.at) : mark.at;
      const distance = Math.hypot(x - at.x, y - at.y);
      if (distance < best) [best, found] = [distance, mark];
    }
    return found;
  }

  /** @param {Point} at */
  describe(at) {
    const cell = this.pair.image && this.pair.image.cellAt(at);
    if (!cell || !cell.terrain) return undefined;
    const {label = '', observer} = this.nearest(at) || {};
    const {sight} = this.plan;
    const {column, row, centre: {x, y}} = cell;
    return [
      h('b', {}, capitalize(label || cell.terrain.key)),
      h('p', {}, `Column ${column}, row ${row}, at ${+x.toFixed(2)}, ${+y.toFixed(2)}`),
      sight && h('p', {}, sight.cells.has(cell.index) ? 'In sight' : 'Not made out'),
      observer && h('p', {}, 'Click to see through its senses'),
    ].filter(Boolean);
  }

  /** @param {Point} at */
  click(at) {
    const {observer} = this.nearest(at) || {};
    if (observer) this.pair.choose(observer);
  }
}

export class GroundPlans {
  /** @param {(observer: string) => void} choose Called when an inhabitant is clicked. */
  constructor(choose) {
    this.choose = choose;
    /** @type {GroundImage | undefined} */
    this.image = undefined;
    /** Until it is false, the plans are yet to move to the observer. */
    this.seeking = true;
    this.truth = new GroundPlan('truth', this);
    this.umwelt = new GroundPlan('umwelt', this);
    this.element = h('div.pair', {'data-key': 'ground'}, this.truth.element, this.umwelt.element);
  }

  /** That of the cells in hand, which the node need not send again. */
  get stamp() {
    return this.image ? this.image.ground.stamp : '';
  }

  /** @param {import('../types.js').Ground} ground */
  receive(ground) {
    if (ground.columns > 0) this.image = new GroundImage(ground);
  }

  /** @param {Viewport} leader The plan that has just moved, or been asked to draw. */
  paintFrom({camera, fitting}) {
    for (const {viewport, plan} of [this.truth, this.umwelt]) {
      if (viewport.camera !== camera) Object.assign(viewport, {camera, fitting, flight: undefined});
      if (this.image) new GroundPainter(viewport, this.image).paint(plan);
    }
  }

  /**
   * @param {import('../types.js').Comparison} comparison
   * @param {Side} real
   * @param {Side} apparent
   */
  show({perception, crowd = {x: [], y: [], observers: []}}, real, apparent) {
    const {image, truth, umwelt} = this;
    if (!image) return;
    const arc = perception ? perception.arc : 0;
    const cells = new Set(perception ? perception.cells : []);
    truth.plan = {...real, arc, crowd: crowd.observers.map((id, i) => ({
      at: {x: crowd.x[i] / 100, y: crowd.y[i] / 100}, observer: id === '0' ? undefined : id,
    }))};
    umwelt.plan = {...apparent, arc, crowd: [], sight: {cells, picture: image.part(cells)}};
    fill(truth.title, real.title);
    fill(umwelt.title, apparent.title);
    fill(truth.legend, image.terrains.map((each) => swatch(terrainColour(each), each.key)));
    fill(umwelt.legend, perception && `Cells made out: ${integerText(cells.size)}`,
        arc > 0 && ` · an arc of ${arc}°`);
    if (this.seeking && truth.viewport.canvas.clientWidth > 0) this.seek(image);
    truth.viewport.redraw();
  }

  /** @param {GroundImage} image */
  seek(image) {
    const {viewport, plan} = this.truth;
    const observer = plan.figures.find(({verdict}) => verdict === 'self');
    this.seeking = false;
    viewport.resize();
    if (observer && Math.max(image.ground.columns, image.ground.rows) > CLOSE_UP_CELLS) {
      const around = boundsOf([image.toCells(observer.at)], CLOSE_UP_CELLS / 3);
      viewport.flyTo(viewport.cameraFor(around));
    } else {
      viewport.step('fit');
    }
  }
}
