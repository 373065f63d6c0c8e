// Draws the floor from painted squares, and keeps those that are in view.
import type {v1} from 'umwelt-client';
import {Cache} from '../art/cache.js';
import type {Pen} from '../art/canvas.js';
import type {Pictures} from '../art/pictures.js';
import {paintTexture} from '../art/textures.js';
import type {Texture} from '../art/textures.js';
import type {Camera} from './camera.js';
import {CHUNK, Chunk} from './chunk.js';
import type {Floor} from './floor.js';

// Exploring changes squares all round at each step. The rest wait, so that no frame takes long.
const REPAINTS_PER_FRAME = 2;

interface Painted {
  x: number;
  y: number;
  image: HTMLCanvasElement;
  stale: boolean;
}

export class FloorPainter {
  private readonly chunks = new Cache<Painted>(1);
  private readonly textures = new Cache<HTMLCanvasElement>(12);
  private last?: {floor: Floor, pixels: number};

  constructor(private readonly pictures: Pictures) {
    pictures.addEventListener('load', () => this.chunks.clear());
  }

  /** Notes what a patch may have changed. A cell shows in those next to it too. */
  invalidate({runs = []}: v1.GroundPatch): void {
    const touches = (first: number, count: number, chunk: number) =>
      first <= (chunk + 1) * CHUNK && first + count >= chunk * CHUNK;
    for (const chunk of this.chunks.values()) {
      chunk.stale ||= runs.some(({row = 0, column = 0, count = 0}) =>
        touches(row, 1, chunk.y) && touches(column, count, chunk.x));
    }
  }

  /** Returns whether some of it has yet to be repainted. */
  draw(pen: Pen, camera: Camera, floor: Floor): boolean {
    const pixels = camera.pixelsPerCell;
    if (this.last?.floor !== floor || this.last.pixels !== pixels) this.chunks.clear();
    this.last = {floor, pixels};
    const textureOf = (texture: Texture) =>
      this.textures.get(`${texture} ${pixels}`, () => paintTexture(texture, pixels));
    const paint = (x: number, y: number): Painted => ({x, y, stale: false,
      image: new Chunk(floor, x * CHUNK, y * CHUNK, pixels, this.pictures, textureOf).paint()});

    const side = CHUNK * pixels;
    this.chunks.limit = Math.ceil(camera.width / side + 2) * Math.ceil(camera.height / side + 2);
    const corner = camera.toPoints(floor.corner);
    const [left, top] = [corner.x, corner.y].map((at) => Math.round(at * camera.pixelsPerPoint));
    const shown: Painted[] = [];
    for (let y = Math.floor(-top / side); top + y * side < camera.height; y++) {
      for (let x = Math.floor(-left / side); left + x * side < camera.width; x++) {
        shown.push(this.chunks.get(`${x} ${y}`, () => paint(x, y)));
      }
    }

    const distance = ({x, y}: Painted) => Math.hypot(
      left + (x + 0.5) * side - camera.width / 2, top + (y + 0.5) * side - camera.height / 2);
    const stale = shown.filter((chunk) => chunk.stale).sort((a, b) => distance(a) - distance(b));
    for (const chunk of stale.splice(0, REPAINTS_PER_FRAME)) {
      Object.assign(chunk, paint(chunk.x, chunk.y));
    }
    pen.resetTransform();
    for (const {image, x, y} of shown) pen.drawImage(image, left + x * side, top + y * side);
    return stale.length > 0;
  }
}
