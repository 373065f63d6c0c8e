// The words that are drawn on the view: names, exits and sounds.
import type {v1} from 'umwelt-client';
import type {Pen} from '../art/canvas.js';
import {slab} from '../art/shape.js';
import {nameOf} from '../words.js';
import type {Camera} from './camera.js';
import type {Figure} from './figures.js';
import type {Spot} from './floor.js';
import type {Ripple} from './ripples.js';

const MAX_NAMES = 16;
const MAX_LETTERS = 40;
const SANS = 'Inter, system-ui, sans-serif';
const SIGN_HEIGHT = 22;

export interface Sign {
  way: v1.Way;
  at: Spot;
}

/** Its unit is a point. */
export class Labels {
  private readonly taken: {x: number, y: number, width: number}[] = [];

  constructor(private readonly pen: Pen, private readonly camera: Camera) {
    pen.setTransform(camera.pixelsPerPoint, 0, 0, camera.pixelsPerPoint, 0, 0);
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    pen.lineJoin = 'round';
  }

  sign({way: {direction = ''}, at}: Sign): void {
    const {pen} = this;
    const {x, y} = this.camera.toPoints(at);
    const text = direction.toUpperCase();
    pen.font = `600 10.5px ${SANS}`;
    const width = pen.measureText(text).width + 20;
    const plate = new Path2D(slab(x - width / 2, y - SIGN_HEIGHT / 2, width, SIGN_HEIGHT, 10));
    pen.fillStyle = 'rgba(14,15,26,0.78)';
    pen.fill(plate);
    pen.lineWidth = 1;
    pen.strokeStyle = 'rgba(240,200,120,0.6)';
    pen.stroke(plate);
    pen.fillStyle = '#f3d596';
    pen.fillText(text, x, y + 0.5);
  }

  /** Of the marked figure, and of the nearest that are creatures or are not made out. */
  names(figures: Figure[], eye: Spot, marked?: Figure): void {
    const rank = (figure: Figure) =>
      figure === marked ? -1 : Math.hypot(figure.at.x - eye.x, figure.at.y - eye.y);
    const named = figures.filter((figure) => figure === marked ||
      (!figure.thing.self && !figure.thing.through && (figure.thing.speed || !figure.likeness)));
    for (const figure of named.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_NAMES)) {
      const {thing, foot, seen, likeness, opacity} = figure;
      if (seen && !likeness) {
        this.write('?', {x: foot.x, y: foot.y - 0.45}, 0, '700 17px', '#e6ebff', opacity * 0.85);
      } else if (seen) {
        const colour = thing.name ? '#ffe2a0' : '#eee9dc';
        this.write(nameOf(thing), foot, 15, '500 11.5px', colour, opacity);
      } else {
        this.write(nameOf(thing), foot, 0, 'italic 12px', '#cfe9f7', opacity * 0.8);
      }
    }
  }

  caption({at, caption, age}: Ripple): void {
    this.write(caption, at, -10 * age, 'italic 13px', '#dff4ff', Math.min(1, 3 * (1 - age)));
  }

  /** Leaves out a label that would cover an earlier one. */
  private write(words: string, at: Spot, down: number, font: string, colour: string,
    alpha: number): void {
    const {pen} = this;
    const letters = [...words];
    const text = letters.length > MAX_LETTERS ? `${letters.slice(0, MAX_LETTERS).join('')}\u2026` :
      words;
    const {x, y: above} = this.camera.toPoints(at);
    const y = above + down;
    pen.font = `${font} ${SANS}`;
    const {width} = pen.measureText(text);
    const covers = this.taken.some(
      (other) => Math.abs(other.y - y) < 14 && Math.abs(other.x - x) < (other.width + width) / 2);
    if (!text || covers) return;
    this.taken.push({x, y, width});
    pen.globalAlpha = alpha;
    pen.lineWidth = 3.5;
    pen.strokeStyle = 'rgba(12,12,24,0.75)';
    pen.strokeText(text, x, y);
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
    pen.globalAlpha = 1;
  }
}
