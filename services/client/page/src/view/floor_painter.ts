// Draws the floor from painted squares, and keeps those that are in view.
import type {v1} from 'umwelt-client';
import {Cache} from '../art/cache.js';
import type {Pen} from '../art/canvas.js';
import type {Pictures} from '../art/pictures.js';
import {paintTexture} from '../art/textures.js';
import type {Camera} from './camera.js';
import {CHUNK, Chunk, OVERHANG} from './chunk.js';
import type {Floor} from './floor.js';

export class FloorPainter {
  private readonly chunks = new Cache<HTMLCanvasElement>(1);
  private readonly textures = new Cache<HTMLCanvasElement>(12);
  private painted?: {floor: Floor, pixels: number};

  constructor(private readonly pictures: Pictures) {
    pictures.addEventListener('load', () => this.chunks.clear());
  }

  /** Forgets what a patch may have changed. */
  invalidate({runs = []}: v1.GroundPatch): void {
    const chunkOf = (cell: number) => Math.floor(cell / CHUNK);
    for (const {row = 0, column = 0, count = 0} of runs) {
      for (let y = chunkOf(row - OVERHANG); y <= chunkOf(row + OVERHANG); y++) {
        for (let x = chunkOf(column - OVERHANG); x <= chunkOf(column + count + OVERHANG); x++) {
          this.chunks.delete(`${x} ${y}`);
        }
      }
    }
  }

  draw(pen: Pen, camera: Camera, floor: Floor): void {
    const pixels = camera.pixelsPerCell;
    if (this.painted?.floor !== floor || this.painted.pixels !== pixels) this.chunks.clear();
    this.painted = {floor, pixels};

    const side = CHUNK * pixels;
    this.chunks.limit = Math.ceil(camera.width / side + 2) * Math.ceil(camera.height / side + 2);
    const corner = camera.toPoints(floor.corner);
    const [left, top] = [corner.x, corner.y].map((at) => Math.round(at * camera.pixelsPerPoint));
    pen.resetTransform();
    for (let y = Math.floor(-top / side); top + y * side < camera.height; y++) {
      for (let x = Math.floor(-left / side); left + x * side < camera.width; x++) {
        const chunk = this.chunks.get(`${x} ${y}`,
          () => new Chunk(floor, x * CHUNK, y * CHUNK, pixels, this.pictures,
            (texture) => this.textures.get(`${texture} ${pixels}`,
              () => paintTexture(texture, pixels))).paint());
        pen.drawImage(chunk, left + x * side, top + y * side);
      }
    }
  }
}
