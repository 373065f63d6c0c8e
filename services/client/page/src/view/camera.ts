import type {Pen} from '../art/canvas.js';
import type {Floor, Spot} from './floor.js';

const METRES_ACROSS = 19;
const EASING_MS = 110;
// More would cost much, and show little.
const MAX_PIXEL_RATIO = 2;

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Which part of the Place is shown. Pixels are the canvas's own, and points are CSS pixels. */
export class Camera {
  /** Whole, so that the floor is copied without scaling. */
  pixelsPerCell = 1;
  pixelsPerMetre = 1;
  pixelsPerPoint = 1;
  width = 1;
  height = 1;
  private zoom = 1;
  private centre?: Spot;
  /** The pixel at the Place's centre. */
  private origin = {x: 0, y: 0};

  zoomBy(factor: number): void {
    this.zoom = clamp(this.zoom * factor, 0.5, 2);
  }

  /** The next frame does not glide. */
  cut(): void {
    this.centre = undefined;
  }

  /** Returns whether it has yet to come to rest. */
  follow(target: Spot, floor: Floor, canvas: HTMLCanvasElement, elapsedMs: number): boolean {
    this.fit(floor, canvas);
    // A room that fits is not scrolled.
    const within = (at: number, size: number | undefined, pixels: number) => {
      const play = size ? Math.max(0, size / 2 + 3 - pixels / this.pixelsPerMetre / 2) : Infinity;
      return clamp(at, -play, play);
    };
    const goal = {x: within(target.x, floor.room?.x, this.width),
      y: within(target.y, floor.room?.y, this.height)};
    const {x, y} = this.centre ?? goal;
    const share = 1 - Math.exp(-elapsedMs / EASING_MS);
    this.centre = {x: x + (goal.x - x) * share, y: y + (goal.y - y) * share};

    const snap = (pixels: number, centre: number, corner: number) =>
      Math.round(pixels / 2 + (corner - centre) * this.pixelsPerMetre) -
      corner * this.pixelsPerMetre;
    this.origin = {x: snap(this.width, this.centre.x, floor.corner.x),
      y: snap(this.height, this.centre.y, floor.corner.y)};
    return Math.hypot(goal.x - x, goal.y - y) * this.pixelsPerMetre > 0.5;
  }

  /** Makes a metre the pen's unit, on a canvas that is `scale` times the size of the view. */
  aim(pen: Pen, scale = 1): void {
    const unit = this.pixelsPerMetre * scale;
    pen.setTransform(unit, 0, 0, unit, this.origin.x * scale, this.origin.y * scale);
  }

  toPoints({x, y}: Spot): Spot {
    return {x: (this.origin.x + x * this.pixelsPerMetre) / this.pixelsPerPoint,
      y: (this.origin.y + y * this.pixelsPerMetre) / this.pixelsPerPoint};
  }

  fromPoints({x, y}: Spot): Spot {
    return {x: (x * this.pixelsPerPoint - this.origin.x) / this.pixelsPerMetre,
      y: (y * this.pixelsPerPoint - this.origin.y) / this.pixelsPerMetre};
  }

  /** In metres, with a margin all round. */
  bounds(margin = 0): Bounds {
    const {x, y} = this.fromPoints({x: 0, y: 0});
    return {left: x - margin, right: x + this.width / this.pixelsPerMetre + margin,
      top: y - margin, bottom: y + this.height / this.pixelsPerMetre + margin};
  }

  private fit({cell, room}: Floor, canvas: HTMLCanvasElement): void {
    this.pixelsPerPoint = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    this.width = Math.max(1, Math.round(canvas.clientWidth * this.pixelsPerPoint));
    this.height = Math.max(1, Math.round(canvas.clientHeight * this.pixelsPerPoint));
    const across = Math.min(canvas.clientWidth, canvas.clientHeight);
    const usual = clamp(across / METRES_ACROSS, 30, 64);
    const points = room ? clamp(across / (Math.max(room.x, room.y) + 5), usual, 72) : usual;
    this.pixelsPerCell = Math.round(clamp(points * this.zoom * this.pixelsPerPoint * cell, 8, 200));
    this.pixelsPerMetre = this.pixelsPerCell / cell;
  }
}
