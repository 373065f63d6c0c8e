// A canvas that pans and zooms, and is drawn only when something has changed.

import {fill, h} from './dom.js';
import {Surface} from './surface.js';

/**
 * @typedef {import('./types.js').Point} Point
 * @typedef {import('./surface.js').Bounds} Bounds
 * @typedef {import('./surface.js').Camera} Camera
 *
 * @typedef {object} Scene
 * @property {(now: number) => boolean} draw Returns whether it needs another frame.
 * @property {() => Bounds} bounds
 * @property {(at: Point) => import('./dom.js').Child} describe For a tooltip. Undefined for none.
 * @property {(at: Point) => void} click
 */

const FLIGHT_MS = 600;
const CLICK_TOLERANCE = 4;
const FIT_MARGIN = 56;
/** @type {Record<string, number[]>} */
const ARROWS = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
const ZOOM_BUTTONS = [['in', '+', 'Zoom in'], ['out', '−', 'Zoom out'], ['fit', 'Fit', 'Fit']];

export const REDUCED_MOTION = matchMedia('(prefers-reduced-motion: reduce)').matches;

export class Viewport extends Surface {
  /**
   * @param {HTMLElement} element A canvas, whose parent has the tooltip.
   * @param {Scene} scene
   * @param {number} fitScale The largest scale that fitting uses. The user can zoom to twice this.
   */
  constructor(element, scene, fitScale) {
    super(element);
    const stage = /** @type {HTMLElement} */ (element.parentElement);
    this.tip = /** @type {HTMLElement} */ (stage.querySelector('.tip'));
    this.scene = scene;
    this.fitScale = fitScale;
    /** @type {{from: Camera, to: Camera, start: number} | undefined} */
    this.flight = undefined;
    /** Keeps the whole scene in view until the user pans or zooms. */
    this.fitting = true;
    this.frameWanted = false;
    /** @type {Map<number, Point>} */
    this.pointers = new Map();
    this.dragged = 0;

    new ResizeObserver(() => this.resize()).observe(element);
    element.addEventListener('pointerdown', (event) => this.press(event));
    element.addEventListener('pointermove', (event) => this.move(event));
    element.addEventListener('pointerup', (event) => this.release(event));
    element.addEventListener('pointercancel', (event) => this.pointers.delete(event.pointerId));
    element.addEventListener('pointerleave', () => this.showTip(undefined));
    element.addEventListener('wheel', (event) => this.wheel(event), {passive: false});
    element.addEventListener('keydown', (event) => this.key(event));
    this.tip.before(h('div.zoom', {}, ZOOM_BUTTONS.map(([how, text, label]) => {
      const button = h('button', {'aria-label': label}, text);
      button.addEventListener('click', () => this.step(how));
      return button;
    })));
  }

  /** @param {Bounds} bounds */
  cameraFor({left, top, right, bottom}) {
    if (left > right) return {x: 0, y: 0, scale: this.fitScale};
    /** @type {(pixels: number, units: number) => number} */
    const scaleFor = (pixels, units) => Math.max(pixels - 2 * FIT_MARGIN, FIT_MARGIN) / units;
    return {
      x: (left + right) / 2,
      y: (top + bottom) / 2,
      scale: Math.min(
          scaleFor(this.width, right - left), scaleFor(this.height, bottom - top), this.fitScale),
    };
  }

  /** @param {Camera} to */
  flyTo(to) {
    this.fitting = false;
    this.flight = {from: this.camera, to, start: REDUCED_MOTION ? -Infinity : performance.now()};
    this.redraw();
  }

  redraw() {
    if (this.frameWanted) return;
    this.frameWanted = true;
    requestAnimationFrame(() => {
      this.frameWanted = false;
      this.draw();
    });
  }

  draw() {
    if (this.width === 0) return;
    const now = performance.now();
    if (this.flight) {
      const {from, to, start} = this.flight;
      const share = 1 - Math.max(1 - (now - start) / FLIGHT_MS, 0) ** 3;
      // Easing the view's width, and not its scale, moves the target in a straight line.
      const scale = 1 / (1 / from.scale + (1 / to.scale - 1 / from.scale) * share);
      this.camera =
          {x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, scale};
      if (share === 1) this.flight = undefined;
    } else if (this.fitting) {
      this.camera = this.cameraFor(this.scene.bounds());
    }
    if (this.scene.draw(now) || this.flight) this.redraw();
  }

  resize() {
    this.setSize(this.canvas.clientWidth, this.canvas.clientHeight);
    this.draw();
  }

  /**
   * Zooms by `factor`, and brings what was at `from` on the screen to `to`.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  panAndZoom(from, to, factor) {
    const held = this.toWorld(from);
    const least = Math.min(this.cameraFor(this.scene.bounds()).scale / 2, this.camera.scale);
    const scale = Math.min(Math.max(this.camera.scale * factor, least), 2 * this.fitScale);
    this.camera = {
      x: held.x - (to.x - this.width / 2) / scale,
      y: held.y - (to.y - this.height / 2) / scale,
      scale,
    };
    this.fitting = false;
    this.flight = undefined;
    this.showTip(undefined);
    this.redraw();
  }

  /** @param {string} how "in", "out" or "fit". */
  step(how) {
    if (how === 'fit') {
      this.flyTo(this.cameraFor(this.scene.bounds()));
      this.fitting = true;
    } else {
      const middle = {x: this.width / 2, y: this.height / 2};
      this.panAndZoom(middle, middle, how === 'in' ? 1.5 : 1 / 1.5);
    }
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, {x: event.offsetX, y: event.offsetY});
    this.dragged = this.pointers.size > 1 ? Infinity : 0;
  }

  /** @param {PointerEvent} event */
  move(event) {
    const to = {x: event.offsetX, y: event.offsetY};
    const from = this.pointers.get(event.pointerId);
    if (!from) return this.showTip(to);
    const other = [...this.pointers.values()].find((point) => point !== from);
    this.pointers.set(event.pointerId, to);
    this.dragged += Math.hypot(to.x - from.x, to.y - from.y);
    /** @type {(a: Point, b: Point) => number} */
    const span = (a, b) => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);
    if (other) {
      this.panAndZoom(other, other, span(to, other) / span(from, other));
    } else {
      this.panAndZoom(from, to, 1);
    }
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (this.pointers.delete(event.pointerId) && this.dragged <= CLICK_TOLERANCE) {
      this.showTip(undefined);
      this.scene.click(this.toWorld({x: event.offsetX, y: event.offsetY}));
    }
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const at = {x: event.offsetX, y: event.offsetY};
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small steps with Ctrl.
    this.panAndZoom(at, at, 2 ** (-pixels / (event.ctrlKey ? 100 : 300)));
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const how = {'+': 'in', '=': 'in', '-': 'out', '0': 'fit'}[event.key];
    if (arrow) this.panAndZoom({x: 0, y: 0}, {x: 80 * arrow[0], y: 80 * arrow[1]}, 1);
    if (how) this.step(how);
    if (arrow || how) event.preventDefault();
  }

  /** @param {Point | undefined} at On the screen. */
  showTip(at) {
    const content = at && this.scene.describe(this.toWorld(at));
    this.tip.hidden = !content;
    this.canvas.classList.toggle('pointing', Boolean(content));
    if (!at || !content) return;
    fill(this.tip, content);
    const x = Math.min(at.x + 14, this.width - this.tip.offsetWidth - 8);
    const y = Math.min(at.y + 14, this.height - this.tip.offsetHeight - 8);
    this.tip.style.translate = `${x}px ${y}px`;
  }
}
