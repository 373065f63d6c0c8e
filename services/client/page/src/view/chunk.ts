// Paints one square of the floor's cells.
import {box, oval, sheet} from '../art/canvas.js';
import type {Pen} from '../art/canvas.js';
import {noise} from '../art/noise.js';
import type {Pictures} from '../art/pictures.js';
import {SCENERY} from '../art/scenery.js';
import {slab} from '../art/shape.js';
import {spriteOf, stamp} from '../art/sprites.js';
import {GRASS, PERIOD} from '../art/textures.js';
import type {Texture} from '../art/textures.js';
import {SIDES} from './floor.js';
import type {Floor, Tile} from './floor.js';
import {fogMask} from './fog.js';

export const CHUNK = PERIOD;
// How many cells scenery can reach beyond its own.
const OVERHANG = 2;
// The share of a cell that shows the side of a wall.
const FACE = 0.56;
const BANK = '#45434d';
const BANK_DEPTH = 0.2;
const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

function eachCell(margin: number, visit: (x: number, y: number) => void): void {
  for (let y = -margin; y < CHUNK + margin; y++) {
    for (let x = -margin; x < CHUNK + margin; x++) visit(x, y);
  }
}

/** Its unit is a cell, counted from its own corner. */
export class Chunk {
  private pen!: Pen;

  constructor(private readonly floor: Floor, private readonly column: number,
    private readonly row: number, private readonly pixels: number,
    private readonly pictures: Pictures,
    private readonly texture: (texture: Texture) => HTMLCanvasElement) {}

  paint(): HTMLCanvasElement {
    const each = (margin: number, paint: (tile: Tile, x: number, y: number) => void) =>
      eachCell(margin, (x, y) => {
        const tile = this.at(x, y);
        if (tile) paint(tile, x, y);
      });
    let known = 0;
    each(0, () => known++);
    if (!known) return this.fog();

    this.pen = sheet(CHUNK * this.pixels);
    this.pen.scale(this.pixels, this.pixels);
    each(0, (tile, x, y) => this.paintBase(tile, x, y));
    each(0, (tile, x, y) => this.isOwn(tile) && this.paintEdges(tile, x, y));
    each(OVERHANG, (tile, x, y) => this.isOwn(tile) && this.paintScenery(tile, x, y));
    this.paintFog();
    return this.pen.canvas;
  }

  private at(x: number, y: number): Tile | undefined {
    return this.floor.tileAt(this.column + x, this.row + y);
  }

  private isOwn(tile: Tile): boolean {
    return !this.pictures.get(tile.appearance);
  }

  private chance(x: number, y: number, salt: number): number {
    return noise(this.column + x, this.row + y, salt);
  }

  private fill(texture: Texture, x: number, y: number, height = 1): void {
    const {pixels} = this;
    this.pen.drawImage(this.texture(texture), x * pixels, y * pixels, pixels, height * pixels,
      x, y, 1, height);
  }

  private paintBase(tile: Tile, x: number, y: number): void {
    this.fill(tile.texture, x, y);
    const picture = this.pictures.get(tile.appearance);
    if (picture) this.pen.drawImage(picture, x, y, 1, 1);
  }

  private paintEdges(tile: Tile, x: number, y: number): void {
    if (tile.texture === 'wall') return this.paintWall(tile, x, y);
    const {pen} = this;
    SIDES.forEach(([east, south], side) => {
      const other = this.at(x + east, y + south)?.texture ?? tile.texture;
      if (other === tile.texture) return;
      // Each side is painted as if it were the north one.
      pen.save();
      pen.translate(x + 0.5, y + 0.5);
      pen.rotate(side * Math.PI / 2);
      pen.translate(-0.5, -0.5);
      if (tile.texture === 'water') {
        const bank = side === 0 ? BANK_DEPTH : 0.04;
        box(pen, BANK, 0, 0, 1, bank);
      } else if (other === 'wall') {
        this.paintShadow(side === 0 || side === 3 ? 0.62 : 0.3, 0.5);
      } else if (other === 'grass') {
        for (let i = 0; i < 5; i++) {
          const depth = 0.04 + this.chance(x, y, side * 5 + i) * 0.13;
          oval(pen, GRASS, 0.1 + i * 0.2, 0, 0.14, depth);
        }
      }
      pen.restore();
    });
    if (tile.texture === 'water') this.roundOffPool(x, y);
  }

  private roundOffPool(x: number, y: number): void {
    const {pen} = this;
    for (const [east, south] of CORNERS) {
      const shore = this.at(x + east, y)?.texture ?? 'water';
      if (shore === 'water' || shore !== this.at(x, y + south)?.texture) continue;
      const corner = {x: x + (1 + east) / 2, y: y + (1 + south) / 2};
      const curve = (down: number) => `M${corner.x - east} ${corner.y + down}` +
        `q${east} 0 ${east} ${-south}`;
      const land = (down: number) => new Path2D(`${curve(down)}V${corner.y}H${corner.x - east}Z`);
      pen.save();
      pen.clip(new Path2D(slab(x, y, 1, 1)));
      pen.fillStyle = pen.strokeStyle = BANK;
      pen.lineWidth = 0.08;
      pen.fill(land(south < 0 ? BANK_DEPTH : 0));
      pen.stroke(new Path2D(curve(0)));
      pen.clip(land(0));
      this.fill(shore, x, y);
      pen.restore();
    }
  }

  private paintShadow(depth: number, alpha: number): void {
    const shadow = this.pen.createLinearGradient(0, 0, 0, depth);
    shadow.addColorStop(0, `rgba(16,14,34,${alpha})`);
    shadow.addColorStop(1, 'rgba(16,14,34,0)');
    box(this.pen, shadow, 0, 0, 1, depth);
  }

  private paintWall(tile: Tile, x: number, y: number): void {
    const {pen} = this;
    const [north, east, south, west] = SIDES.map(
      ([across, down]) => this.at(x + across, y + down)?.texture !== 'wall');
    const top = south ? 1 - FACE : 1;
    if (south) {
      this.fill('face', x, y + top, FACE);
      box(pen, 'rgba(16,14,34,0.4)', x, y + top, 1, 0.09);
      box(pen, '#fffaea', x, y + top - 0.04, 1, 0.04);
      box(pen, 'rgba(16,14,34,0.3)', x, y + 0.86, 1, 0.14);
    }
    const outline = '#37333f';
    if (north) box(pen, outline, x, y, 1, 0.04);
    if (west) box(pen, outline, x, y, 0.04, 1);
    if (east) box(pen, outline, x + 0.96, y, 0.04, 1);
    if (!tile.window) return;
    const [left, above, width, height] =
      south ? [0.08, 0.36, 0.84, 0.52] : [0.32, 0.04, 0.36, 0.92];
    box(pen, outline, x + left, y + above, width, height);
    for (const pane of [0, 1, 2, 3]) {
      box(pen, pane % 3 ? '#8fd0e6' : '#c9eef5', x + left + 0.03 + pane % 2 * (width / 2 - 0.015),
        y + above + 0.03 + (pane >> 1) * (height / 2 - 0.015), width / 2 - 0.045,
        height / 2 - 0.045);
    }
  }

  private paintScenery({scenery}: Tile, x: number, y: number): void {
    if (!scenery) return;
    const shape = SCENERY[scenery];
    const large = shape.width > SCENERY.bush.width;
    const play = shape.width < SCENERY.cottage.width ? (large ? 0.9 : 0.24) : 0.1;
    const size = 1 - this.chance(x, y, 1) * play / 4;
    const foot = {x: x + 0.5 + (this.chance(x, y, 2) - 0.5) * play,
      y: y + (large ? 1.85 : 0.98) - this.chance(x, y, 3) * play / 2};
    oval(this.pen, 'rgba(16,24,30,0.28)', foot.x + 0.1, foot.y - 0.1, shape.width / 200 * size,
      shape.width / 700);
    const sprite = spriteOf({key: scenery, shape}, this.pixels);
    stamp(this.pen, sprite, foot.x, foot.y, size);
  }

  private paintFog(): void {
    const mask = fogMask(CHUNK, (x, y) => this.at(x, y));
    if (!mask) return;
    this.pen.globalCompositeOperation = 'destination-out';
    this.pen.drawImage(mask, -1, -1, CHUNK + 2, CHUNK + 2);
    this.pen.globalCompositeOperation = 'destination-over';
    this.pen.drawImage(this.fog(), 0, 0, CHUNK, CHUNK);
  }

  private fog(): HTMLCanvasElement {
    return this.texture(this.floor.room ? 'gloom' : 'mist');
  }
}
