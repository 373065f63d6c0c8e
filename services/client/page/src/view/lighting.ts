// Darkens the picture, but for where there is light and the character is looking. It works at a
// fraction of the view's size, which is cheap, and softens the edges of shadows.
import type {Scene} from 'umwelt-client';
import {Cache} from '../art/cache.js';
import {box, fillGlow, glow, sheet} from '../art/canvas.js';
import type {Pen} from '../art/canvas.js';
import {faded} from '../art/colours.js';
import {level} from '../words.js';
import type {Camera} from './camera.js';
import type {Figure, Lamp} from './figures.js';
import type {Floor, Spot} from './floor.js';
import {shadowsFrom} from './shadows.js';

const POINTS_PER_SAMPLE = 3;
const POOL_SAMPLES = 128;
const MAX_LAMPS = 24;
const WALL = 0.99;
const THICKET = 0.5;

interface Mood {
  /** What the ground is multiplied by, in sight and out of it. */
  seen: string;
  remembered: string;
  /** How much a lamp adds. */
  lamps: number;
}

const DAY: Mood = {seen: '#fffaf0', remembered: '#5c6c96', lamps: 0.2};
const INDOORS: Mood = {seen: '#f2dcc0', remembered: '#5a5470', lamps: 0.5};
const MOONLIGHT: Mood = {seen: '#7088c8', remembered: '#36416c', lamps: 1};
const DARK: Mood = {seen: '#40456a', remembered: '#292e4e', lamps: 1};

function moodOf({place: {ambience = []}}: Scene): Mood {
  const [light] = ambience.filter(({medium}) => medium === 'light')
    .sort((a, b) => level(b) - level(a));
  if (!light || level(light) < -2) return DARK;
  if (level(light) < 0) return MOONLIGHT;
  return light.what ? DAY : INDOORS;
}

export class Lighting {
  private readonly pen = sheet(1);
  private readonly pools = new Cache<HTMLCanvasElement>(2 * MAX_LAMPS);

  /** The walls may have changed. */
  invalidate(): void {
    this.pools.clear();
  }

  draw(view: Pen, camera: Camera, floor: Floor, scene: Scene, figures: Figure[]): void {
    const {pen} = this;
    const scale = 1 / (POINTS_PER_SAMPLE * camera.pixelsPerPoint);
    const [width, height] = [Math.ceil(camera.width * scale), Math.ceil(camera.height * scale)];
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, {width, height});
    }
    camera.aim(pen, scale);
    const bounds = camera.bounds(1);
    const cover = (paint: string | CanvasGradient) => box(pen, paint, bounds.left, bounds.top,
      bounds.right - bounds.left, bounds.bottom - bounds.top);
    const self = figures.find(({thing}) => thing.self);
    const eye = self?.at ?? {x: 0, y: 0};
    const mood = moodOf(scene);

    cover(mood.seen);
    if (floor.room) {
      const radius = Math.hypot(floor.room.x, floor.room.y) * 0.8 + 3;
      cover(glow(pen, mood.remembered, 0, 0, radius, [0, 0, 0.12, 0.55, 0.85]));
    } else {
      cover(glow(pen, mood.remembered, eye.x, eye.y, 22, [0, 0.1, 0.4, 0.7]));
    }
    const distance = ({at}: Lamp) => Math.hypot(at.x - eye.x, at.y - eye.y);
    const lamps = figures.flatMap(({lamp, opacity}) => lamp ? [{...lamp, opacity}] : [])
      .sort((a, b) => distance(a) - distance(b)).slice(0, MAX_LAMPS);
    for (const lamp of lamps) {
      const {at, radius} = lamp;
      pen.globalAlpha = mood.lamps * lamp.opacity;
      pen.drawImage(this.pool(lamp, floor), at.x - radius, at.y - radius, 2 * radius, 2 * radius);
    }
    pen.globalAlpha = 1;

    if (!floor.room) {
      pen.fillStyle = faded(mood.remembered, 0.6);
      pen.fill(shadowsFrom(eye, floor, bounds, THICKET));
      pen.fillStyle = mood.remembered;
      pen.fill(shadowsFrom(eye, floor, bounds, WALL));
    }
    this.hideBeyondSight(scene, eye, self?.facing ?? 0, mood.remembered);
    this.pickOut(figures);

    view.resetTransform();
    view.globalCompositeOperation = 'multiply';
    view.drawImage(pen.canvas, 0, 0, width / scale, height / scale);
    view.globalCompositeOperation = 'source-over';
  }

  private pool({at, radius, colour}: Lamp, floor: Floor): HTMLCanvasElement {
    return this.pools.get(`${at.x} ${at.y} ${radius} ${colour}`, () => {
      const pen = sheet(POOL_SAMPLES);
      pen.scale(POOL_SAMPLES / radius / 2, POOL_SAMPLES / radius / 2);
      pen.translate(radius - at.x, radius - at.y);
      fillGlow(pen, colour, at.x, at.y, radius, [1, 1, 0.86, 0.55, 0.2, 0]);
      pen.globalCompositeOperation = 'destination-out';
      pen.fillStyle = '#000';
      pen.fill(shadowsFrom(at, floor, {left: at.x - radius, top: at.y - radius,
        right: at.x + radius, bottom: at.y + radius}, THICKET));
      return pen.canvas;
    });
  }

  private hideBeyondSight({sight}: Scene, eye: Spot, facing: number, colour: string): void {
    if (!sight.arc && !sight.range) return;
    const {pen} = this;
    const far = 1000;
    const ahead = (facing - 90) * Math.PI / 180;
    const half = (sight.arc || 360) * Math.PI / 360;
    pen.beginPath();
    pen.rect(eye.x - far, eye.y - far, 2 * far, 2 * far);
    pen.moveTo(eye.x, eye.y);
    pen.arc(eye.x, eye.y, Math.min(sight.range || far, far), ahead - half, ahead + half);
    pen.fillStyle = colour;
    pen.fill('evenodd');
  }

  /** What the character sees must show, however dark the ground is that it stands on. */
  private pickOut(figures: Figure[]): void {
    const {pen} = this;
    pen.globalCompositeOperation = 'lighten';
    for (const {foot, thing, seen, opacity, height, lamp} of figures) {
      if (!seen || lamp) continue;
      const alpha = (thing.creature ? 1 : 0.5) * opacity;
      fillGlow(pen, '#dde6ff', foot.x, foot.y - height / 2, thing.self ? 2.4 : height / 2 + 0.7,
        [alpha, alpha * 0.7, alpha * 0.3, alpha * 0.1, 0]);
    }
    pen.globalCompositeOperation = 'source-over';
  }
}
