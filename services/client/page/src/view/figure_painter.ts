import type {v1} from 'umwelt-client';
import {fillGlow, glow, oval} from '../art/canvas.js';
import type {Pen} from '../art/canvas.js';
import {likenessOf} from '../art/catalogue.js';
import type {Likeness} from '../art/catalogue.js';
import {FLAME} from '../art/objects.js';
import type {Pictures} from '../art/pictures.js';
import {spriteOf, stamp} from '../art/sprites.js';
import {clarityOf, isBurning} from './figures.js';
import type {Figure} from './figures.js';
import {tileUnder} from './floor.js';
import type {Floor} from './floor.js';

const STEP_METRES = 0.42;
const HAND = {x: -0.33, y: -0.26};
const GAZE_METRES = 4.4;
const GAZE_RAYS = 12;
const GAZE_RADIANS = 0.8;

/** Its pen's unit is a metre. */
export class FigurePainter {
  constructor(private readonly pen: Pen, private readonly pictures: Pictures,
    private readonly pixelsPerMetre: number) {}

  /** What the light falls on. */
  body(figure: Figure, marked: boolean): void {
    const {pen} = this;
    const {thing, foot, likeness, size, width} = figure;
    if (!figure.seen || !likeness) return;
    pen.save();
    pen.globalAlpha = figure.opacity * clarityOf(thing);
    const spread = Math.min(width * 0.42, 0.9);
    if (!/^(door|gate|hatch)/.test(likeness.key)) {
      oval(pen, 'rgba(14,12,32,0.32)', foot.x + 0.04, foot.y - 0.02, spread, spread * 0.4);
    }
    if (thing.self || marked) this.ring(figure, spread + 0.14);
    this.pose(figure);
    this.thing(thing, likeness, 0, 0, size);
    figure.held.forEach((held, i) => {
      const small = likenessOf(held, 'front');
      if (!thing.creature) {
        const x = (i - (figure.held.length - 1) / 2) * Math.min(0.38, width / 3);
        if (!held.creature) this.thing(held, small, x, -Math.min(0.42, figure.height / 2), 0.7);
      } else if (i === 0 && isBurning(held)) {
        this.thing(held, small, HAND.x, HAND.y, 1);
      } else if (held.holding === 'HOLDING_WORN' && small.key === 'crown') {
        this.thing(held, small, 0, -1.08 * size, 0.8);
      }
    });
    pen.restore();
  }

  /** What needs no light: flames, and things that are sensed but not made out. */
  afterLight(figure: Figure): void {
    const {pen} = this;
    pen.save();
    pen.globalAlpha = figure.opacity;
    if (figure.seen && !figure.likeness) this.blur(figure);
    if (figure.seen && figure.lamp) this.flame(figure, figure.lamp.colour);
    pen.restore();
  }

  /** Shows which way a creature faces. How far it sees is not known. */
  gaze({at, facing, opacity}: Figure, floor: Floor): void {
    const {pen} = this;
    const ahead = (facing - 90) * Math.PI / 180;
    pen.beginPath();
    pen.moveTo(at.x, at.y);
    for (let ray = -GAZE_RAYS; ray <= GAZE_RAYS; ray++) {
      const angle = ahead + GAZE_RADIANS * ray / GAZE_RAYS;
      const end = {...at};
      for (let gone = 0; gone < GAZE_METRES && tileUnder(floor, end)?.opacity !== 1; gone += 0.1) {
        end.x += Math.cos(angle) * 0.1;
        end.y += Math.sin(angle) * 0.1;
      }
      pen.lineTo(end.x, end.y);
    }
    pen.fillStyle = glow(pen, '#ff6a4d', at.x, at.y, GAZE_METRES,
      [0.1, 0.3, 0.2, 0.09, 0].map((alpha) => alpha * opacity));
    pen.fill();
  }

  private thing(thing: v1.Thing, likeness: Likeness, x: number, y: number, size: number): void {
    const picture = this.pictures.get(thing.appearance);
    if (!picture) return stamp(this.pen, spriteOf(likeness, this.pixelsPerMetre), x, y, size);
    const height = size * Math.max(likeness.shape.height / 100, 0.8);
    const width = height * picture.naturalWidth / picture.naturalHeight;
    this.pen.drawImage(picture, x - width / 2, y - height, width, height);
  }

  /** Moves the origin to the figure's feet. A walker hops and sways, and may face west. */
  private pose({thing, foot, stride, facing}: Figure): void {
    const swing = thing.creature ? Math.sin(stride / STEP_METRES * Math.PI) : 0;
    this.pen.translate(foot.x, foot.y - Math.abs(swing) * 0.06);
    this.pen.rotate(swing * 0.06);
    if (thing.creature && facing > 180) this.pen.scale(-1, 1);
  }

  private ring({thing, foot, facing}: Figure, radius: number): void {
    const {pen} = this;
    pen.save();
    pen.translate(foot.x, foot.y - 0.02);
    pen.scale(1, 0.55);
    pen.strokeStyle = pen.fillStyle = thing.self ? '#ffe2a0' : '#ffffff';
    pen.lineWidth = 0.045;
    pen.beginPath();
    pen.arc(0, 0, radius, 0, 2 * Math.PI);
    pen.stroke();
    pen.rotate(facing * Math.PI / 180);
    if (thing.self) pen.fill(new Path2D(`M-.15 ${-radius}l.15 -.24l.15 .24Z`));
    pen.restore();
  }

  private blur({foot}: Figure): void {
    const {pen} = this;
    pen.translate(foot.x, foot.y - 0.45);
    pen.scale(0.72, 1);
    fillGlow(pen, '#aeb9e0', 0, 0, 0.75, [0.5, 0.36, 0.1, 0]);
  }

  private flame(figure: Figure, colour: string): void {
    const {pen} = this;
    const carried = !isBurning(figure.thing);
    const {flame = 0, height} =
      likenessOf(carried ? figure.held[0] : figure.thing, 'front').shape;
    const x = carried ? HAND.x : 0;
    const y = (carried ? HAND.y : 0) - (flame || height / 2) / 100 * figure.size;
    this.pose(figure);
    pen.globalCompositeOperation = 'lighter';
    fillGlow(pen, colour, x, y - 0.1, 2.8, [0.14, 0.09, 0.05, 0.02, 0]);
    fillGlow(pen, colour, x, y - 0.15, 0.6, [0.5, 0.16, 0]);
    pen.globalCompositeOperation = 'source-over';
    if (!flame) return;
    stamp(pen, spriteOf({key: 'flame', shape: FLAME}, this.pixelsPerMetre, true), x, y,
      carried ? 0.8 : Math.min(1.3, 0.7 + figure.width));
  }
}
