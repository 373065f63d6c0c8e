// An offscreen image of the view plus a margin. Panning copies from it, in a fraction of the time
// that painting takes.

import {Surface} from '../surface.js';

const MARGIN = 256;

export class PanCache extends Surface {
  constructor() {
    super(document.createElement('canvas'));
    /** Whether the cached image is up to date. */
    this.fresh = false;
    this.moving = false;
  }

  /**
   * @param {Surface} view
   * @param {(surface: Surface) => boolean} paint Returns whether something is in motion.
   * @returns {boolean} Likewise.
   */
  showOn(view, paint) {
    // While the scale or the scene changes, a cached image would serve for only one frame.
    if (this.moving || view.camera.scale !== this.camera.scale) {
      Object.assign(this, {camera: view.camera, fresh: false, moving: paint(view)});
      return this.moving;
    }
    const [width, height] = [view.width + 2 * MARGIN, view.height + 2 * MARGIN];
    const resized = width !== this.width || height !== this.height;
    const drift = () => ({
      x: (this.camera.x - view.camera.x) * view.camera.scale,
      y: (this.camera.y - view.camera.y) * view.camera.scale,
    });
    if (resized) this.setSize(width, height);
    if (resized || !this.fresh || Math.hypot(drift().x, drift().y) > MARGIN) {
      this.camera = view.camera;
      this.moving = paint(this);
      this.fresh = true;
    }
    const {x, y} = drift();
    // Whole pixels of the screen, or the copy would be blurred.
    const [left, top] = [x, y].map((shift) => Math.round((shift - MARGIN) * devicePixelRatio));
    view.context.save();
    view.context.resetTransform();
    view.context.drawImage(this.canvas, left, top);
    view.context.restore();
    return this.moving;
  }
}
