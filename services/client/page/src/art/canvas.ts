import {faded} from './colours.js';

export type Pen = CanvasRenderingContext2D;

export function penOf(canvas: HTMLCanvasElement, alpha = true): Pen {
  const pen = canvas.getContext('2d', {alpha});
  if (!pen) throw new Error('This browser cannot draw on a canvas.');
  return pen;
}

/** A pen on a new canvas that is not shown. */
export function sheet(width: number, height = width): Pen {
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.ceil(width));
  canvas.height = Math.max(1, Math.ceil(height));
  return penOf(canvas);
}

export function oval(pen: Pen, colour: string, x: number, y: number, across: number,
  down = across): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  pen.fill();
}

export function box(pen: Pen, colour: string | CanvasGradient, x: number, y: number, width: number,
  height: number): void {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

/** A round patch of one colour, with these opacities from its middle to its rim. */
export function glow(pen: Pen, colour: string, x: number, y: number, radius: number,
  alphas: number[]): CanvasGradient {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  alphas.forEach(
    (alpha, i) => gradient.addColorStop(i / (alphas.length - 1), faded(colour, alpha)));
  return gradient;
}

export function fillGlow(pen: Pen, colour: string, x: number, y: number, radius: number,
  alphas: number[]): void {
  box(pen, glow(pen, colour, x, y, radius, alphas), x - radius, y - radius, 2 * radius, 2 * radius);
}
