// What the ground is made of. Each texture repeats without a seam, and its unit is a cell.
import {box, fillGlow, oval, sheet} from './canvas.js';
import type {Pen} from './canvas.js';
import {faded, shade} from './colours.js';
import {noise, pick} from './noise.js';
import {slab} from './shape.js';

/** In cells. */
export const PERIOD = 8;

type Painter = (pen: Pen) => void;

/** Draws at each spot of a pattern that wraps, so also beyond the edge that it is near. */
function wrapped(x: number, y: number, reach: number, draw: (x: number, y: number) => void): void {
  const copies = (at: number) => [at - PERIOD, at, at + PERIOD].filter(
    (each) => each > -reach && each < PERIOD + reach);
  for (const across of copies(x)) for (const down of copies(y)) draw(across, down);
}

function scatter(count: number, salt: number, reach: number,
  draw: (x: number, y: number, chance: number) => void): void {
  for (let i = 0; i < count; i++) {
    wrapped(noise(i, salt, 1) * PERIOD, noise(i, salt, 2) * PERIOD, reach,
      (x, y) => draw(x, y, noise(i, salt, 3)));
  }
}

function mottle(pen: Pen, light: string, dark: string, alpha: number): void {
  scatter(22, 5, 1.8, (x, y, chance) =>
    fillGlow(pen, chance < 0.5 ? light : dark, x, y, 0.8 + chance, [alpha, alpha * 0.6, 0]));
}

function stroke(pen: Pen, colour: string, width: number, path: string): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = 'round';
  pen.stroke(new Path2D(path));
}

interface Masonry {
  colours: string[];
  joint: string;
  rows: number;
  perRow: number;
  gap: number;
  corner: number;
}

function masonry(pen: Pen, {colours, joint, rows, perRow, gap, corner}: Masonry): void {
  box(pen, joint, 0, 0, PERIOD, PERIOD);
  const height = PERIOD / rows;
  for (let row = 0; row < rows; row++) {
    const edge = (i: number) =>
      (i + noise(row, 7) + noise(row, i % perRow, 8) * 0.55) * PERIOD / perRow;
    for (let i = 0; i < perRow; i++) {
      const width = edge(i + 1) - edge(i) - gap;
      const colour = shade(pick(colours, noise(row, i, 9)), (noise(row, i, 10) - 0.5) * 0.13);
      wrapped(edge(i) % PERIOD, row * height + gap / 2, width, (x, y) => {
        pen.fillStyle = shade(colour, 0.17);
        pen.fill(new Path2D(slab(x, y, width, height - gap, corner)));
        pen.fillStyle = colour;
        pen.fill(new Path2D(slab(x, y + 0.03, width, height - gap - 0.03, corner)));
      });
    }
  }
}

function tufts(pen: Pen, count: number, colour: string): void {
  scatter(count, 11, 0.3, (x, y, chance) => stroke(pen, shade(colour, chance * 0.44 - 0.24), 0.03,
    `M${x} ${y}l-.06 -.11M${x + 0.04} ${y}v-.16M${x + 0.08} ${y}l.06 -.1`));
}

function earth(colour: string, pebbles: number): Painter {
  return (pen) => {
    box(pen, colour, 0, 0, PERIOD, PERIOD);
    mottle(pen, shade(colour, 0.3), shade(colour, -0.25), 0.35);
    scatter(pebbles, 12, 0.2, (x, y, chance) => {
      const size = 0.02 + chance ** 3 * 0.07;
      oval(pen, shade(colour, -0.25), x, y + 0.02, size * 1.3, size);
      oval(pen, shade(colour, chance * 0.3), x, y, size * 1.3, size);
    });
  };
}

export const GRASS = '#7ba552';

const PAINTERS = {
  flags(pen: Pen) {
    masonry(pen, {colours: ['#aaa59c', '#a09f9f', '#b2a898', '#989a98'], joint: '#74776b', rows: 16,
      perRow: 11, gap: 0.045, corner: 0.1});
    mottle(pen, '#d2c8b2', '#55764f', 0.27);
    scatter(26, 13, 0.4, (x, y, chance) => stroke(pen, faded('#4e4b4c', 0.35), 0.018,
      `M${x} ${y}l.1 ${chance * 0.1}l.04 .12l${chance * 0.14} .05`));
    tufts(pen, 30, '#7fa35c');
  },
  cobbles(pen: Pen) {
    masonry(pen, {colours: ['#bbb09d', '#b2a999', '#c2b39a', '#aaa59c'], joint: '#8f8571', rows: 26,
      perRow: 20, gap: 0.04, corner: 0.1});
    mottle(pen, '#e2d5b8', '#76805a', 0.24);
    tufts(pen, 20, '#7f9a55');
  },
  planks(pen: Pen) {
    masonry(pen, {colours: ['#b08350', '#a87a4a', '#b78c59'], joint: '#5f4128', rows: 24, perRow: 3,
      gap: 0.03, corner: 0.01});
    scatter(110, 14, 1, (x, y, chance) =>
      stroke(pen, faded('#5f4128', 0.2), 0.015, `M${x} ${y}h${0.2 + chance * 0.7}`));
  },
  grass(pen: Pen) {
    box(pen, GRASS, 0, 0, PERIOD, PERIOD);
    mottle(pen, '#a3bd5e', '#4f8550', 0.26);
    tufts(pen, 190, GRASS);
    scatter(22, 15, 0.1, (x, y, chance) =>
      oval(pen, pick(['#fff6dc', '#f3d65a', '#e7b6d8'], chance), x, y, 0.035));
  },
  water(pen: Pen) {
    box(pen, '#3c7896', 0, 0, PERIOD, PERIOD);
    mottle(pen, '#58a0b0', '#27527c', 0.3);
    scatter(70, 16, 0.8, (x, y, chance) => stroke(pen, faded('#d5f0f2', 0.14 + chance * 0.36), 0.03,
      `M${x} ${y}q.1 .07 .2 0${chance > 0.5 ? 'q.1 .07 .2 0' : ''}`));
  },
  dirt: earth('#bd9f6e', 120),
  gravel: earth('#9a948c', 420),
  snow: earth('#e4ebf2', 20),
  /** What has not been seen. */
  mist(pen: Pen) {
    box(pen, '#33384b', 0, 0, PERIOD, PERIOD);
    scatter(14, 17, 3.6, (x, y, chance) =>
      fillGlow(pen, chance < 0.5 ? '#596180' : '#202335', x, y, 2 + chance * 1.6, [0.3, 0.16, 0]));
  },
  gloom: (pen: Pen) => box(pen, '#1e2031', 0, 0, PERIOD, PERIOD),
  /** A wall's top. */
  wall(pen: Pen) {
    masonry(pen, {colours: ['#e6e1d6', '#dfdcd6', '#e9e0cf'], joint: '#bab5ad', rows: 16,
      perRow: 14, gap: 0.03, corner: 0.05});
    mottle(pen, '#ffffff', '#8b977c', 0.16);
  },
  /** A wall's side. */
  face(pen: Pen) {
    masonry(pen, {colours: ['#8f8683', '#807c82', '#9a8c7e'], joint: '#3b3949',
      rows: 40, perRow: 19, gap: 0.03, corner: 0.03});
  },
};

export type Texture = keyof typeof PAINTERS;

export function paintTexture(texture: Texture, pixelsPerCell: number): HTMLCanvasElement {
  const pen = sheet(PERIOD * pixelsPerCell);
  pen.scale(pixelsPerCell, pixelsPerCell);
  PAINTERS[texture](pen);
  return pen.canvas;
}
