// Shapes are drawn once at each size, and then copied.
import {Cache} from './cache.js';
import {box, sheet} from './canvas.js';
import type {Pen} from './canvas.js';
import type {Likeness} from './catalogue.js';
import {INK, paintOf} from './shape.js';
import type {Shape} from './shape.js';

const MARGIN_CM = 12;
const OUTLINE_CM = 5;

export interface Sprite {
  image: HTMLCanvasElement;
  shape: Shape;
}

const sprites = new Cache<Sprite>(300);

/** A shape that `shines` has no outline and no shading. */
export function spriteOf({key, shape, tint}: Likeness, pixelsPerMetre: number,
  shines = false): Sprite {
  return sprites.get(`${key} ${tint} ${pixelsPerMetre}`, () => {
    const scale = pixelsPerMetre / 100;
    const pen = sheet((shape.width + 2 * MARGIN_CM) * scale,
      (shape.height + 2 * MARGIN_CM) * scale);
    pen.setTransform(scale, 0, 0, scale, pen.canvas.width / 2,
      pen.canvas.height - MARGIN_CM * scale);
    const paths = shape.parts.flatMap(([paint, ...parts]) =>
      parts.map((part) => [paintOf(paint, tint ?? shape.tint), new Path2D(part)] as const));
    pen.lineJoin = 'round';
    pen.lineWidth = OUTLINE_CM;
    pen.strokeStyle = INK;
    for (const [, path] of shines ? [] : paths) pen.stroke(path);
    for (const [colour, path] of paths) {
      pen.fillStyle = colour;
      pen.fill(path);
    }
    if (!shines) addVolume(pen, shape);
    return {image: pen.canvas, shape};
  });
}

function addVolume(pen: Pen, {width, height}: Shape): void {
  const light = pen.createLinearGradient(-width / 4, -height, width / 4, 0);
  light.addColorStop(0, 'rgba(255,240,200,0.14)');
  light.addColorStop(0.5, 'rgba(120,110,120,0)');
  light.addColorStop(1, 'rgba(20,16,50,0.24)');
  pen.globalCompositeOperation = 'source-atop';
  box(pen, light, -width, -2 * height, 2 * width, 3 * height);
}

/** Stands it on a spot, with a pen whose unit is a metre. */
export function stamp(pen: Pen, {image, shape}: Sprite, x: number, y: number, size = 1): void {
  const width = (shape.width + 2 * MARGIN_CM) / 100 * size;
  const height = (shape.height + 2 * MARGIN_CM) / 100 * size;
  pen.drawImage(image, x - width / 2, y - height + MARGIN_CM / 100 * size, width, height);
}
