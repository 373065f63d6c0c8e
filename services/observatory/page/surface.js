// A canvas, and the part of the world that it shows.

/**
 * @typedef {import('./types.js').Point} Point
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 * @typedef {Point & {scale: number}} Camera The centre, and pixels per unit.
 */

export const FONT = 'Inter, system-ui, sans-serif';

/**
 * @param {Iterable<Point>} points
 * @param {number} margin
 * @returns {Bounds}
 */
export function boundsOf(points, margin) {
  const bounds = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
  for (const {x, y} of points) {
    bounds.left = Math.min(bounds.left, x - margin);
    bounds.top = Math.min(bounds.top, y - margin);
    bounds.right = Math.max(bounds.right, x + margin);
    bounds.bottom = Math.max(bounds.bottom, y + margin);
  }
  return bounds;
}

export class Surface {
  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext('2d', {alpha: false}));
    this.width = 0;
    this.height = 0;
    /** @type {Camera} */
    this.camera = {x: 0, y: 0, scale: 1};
  }

  /**
   * In CSS pixels, which are also the unit for drawing.
   * @param {number} width
   * @param {number} height
   */
  setSize(width, height) {
    Object.assign(this, {width, height});
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.context.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {Point} point */
  toScreen({x, y}) {
    const {camera} = this;
    return {
      x: (x - camera.x) * camera.scale + this.width / 2,
      y: (y - camera.y) * camera.scale + this.height / 2,
    };
  }

  /** @param {Point} point */
  toWorld({x, y}) {
    const {camera} = this;
    return {
      x: (x - this.width / 2) / camera.scale + camera.x,
      y: (y - this.height / 2) / camera.scale + camera.y,
    };
  }

  /** @param {Bounds} bounds */
  shows({left, top, right, bottom}) {
    const from = this.toScreen({x: left, y: top});
    const to = this.toScreen({x: right, y: bottom});
    return to.x > 0 && to.y > 0 && from.x < this.width && from.y < this.height;
  }
}
