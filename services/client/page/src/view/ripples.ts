// Sounds, drawn where they seemed to come from.
import type {Pen} from '../art/canvas.js';
import {faded} from '../art/colours.js';
import {impression} from '../words.js';
import type {Figure} from './figures.js';
import type {Spot} from './floor.js';

const LIFE_MS = 1800;
const MAX_RIPPLES = 32;
const SOUND = '#bfe9ff';
const SCENT = '#d3f0a8';

export interface Ripple {
  at: Spot;
  metres: number;
  /** What it sounded like. */
  caption: string;
  /** From 0 to 1. */
  age: number;
}

function ring(pen: Pen, {x, y}: Spot, radius: number, colour: string, alpha: number): void {
  pen.strokeStyle = faded(colour, alpha);
  pen.lineWidth = 0.05;
  pen.beginPath();
  pen.ellipse(x, y, radius, radius * 0.72, 0, 0, 2 * Math.PI);
  pen.stroke();
}

export class Ripples {
  all: Ripple[] = [];

  add(at: Spot, level: number, caption: string): void {
    const metres = Math.max(1.2, 2.8 + level * 0.6);
    this.all = [...this.all.slice(1 - MAX_RIPPLES), {at, metres, caption, age: 0}];
  }

  /** Returns whether any is left. */
  update(elapsedMs: number): boolean {
    for (const ripple of this.all) ripple.age += elapsedMs / LIFE_MS;
    this.all = this.all.filter(({age}) => age < 1);
    return this.all.length > 0;
  }

  draw(pen: Pen, figures: Figure[]): void {
    for (const {at, metres, age} of this.all) {
      for (const lag of [0, 0.16, 0.32]) {
        const share = (age - lag) / (1 - lag);
        if (share > 0) ring(pen, at, metres * (1 - (1 - share) ** 2), SOUND, 0.8 * (1 - share));
      }
    }
    // What is only heard or smelt for as long as it lasts stands still, so that drawing can stop.
    for (const {thing, at, seen, opacity} of figures) {
      if (seen) continue;
      const colour = impression(thing, 'sound') ? SOUND : SCENT;
      for (const step of [1, 2, 3]) ring(pen, at, 0.3 + 0.3 * step, colour, 0.45 * opacity / step);
    }
  }
}
