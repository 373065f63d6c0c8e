import type {v1} from 'umwelt-client';
import {fillGlow, sheet} from '../art/canvas.js';
import {likenessOf} from '../art/catalogue.js';
import {spriteOf, stamp} from '../art/sprites.js';

const PIXELS = 64;

/** A small picture of a thing, for a list. */
export function iconOf(thing: v1.Thing): HTMLCanvasElement {
  const pen = sheet(PIXELS);
  pen.canvas.className = 'icon';
  if (!thing.noun) {
    fillGlow(pen, '#aeb9e0', PIXELS / 2, PIXELS / 2, PIXELS / 2.4, [0.6, 0.4, 0]);
    return pen.canvas;
  }
  const likeness = likenessOf(thing, 'front');
  const {width, height} = likeness.shape;
  const metres = (Math.max(width, height) + 10) / 100;
  pen.scale(PIXELS / metres, PIXELS / metres);
  stamp(pen, spriteOf(likeness, PIXELS / metres), metres / 2, (metres + height / 100) / 2);
  return pen.canvas;
}
