// The scene's things as they are drawn: where, how clearly, and as what.
import type {Scene, v1} from 'umwelt-client';
import {colourOf, likenessOf, objectName} from '../art/catalogue.js';
import type {Likeness} from '../art/catalogue.js';
import {mix} from '../art/colours.js';
import {noiseOf} from '../art/noise.js';
import {OBJECTS} from '../art/objects.js';
import type {Side} from '../art/people.js';
import {attribute, impression, level} from '../words.js';
import {spotOf, tileUnder} from './floor.js';
import type {Floor, Spot} from './floor.js';

const FADE_MS = 220;
const TURN_MS = 70;
const FLAME_METRES = 6;
const FIRELIGHT = '#ffc17e';
const SMALL_CM = 50;
const MAX_SHOWN_HELD = 4;
// Beyond this many, what is lost from sight goes at once.
const MAX_FIGURES = 1000;

export interface Lamp {
  at: Spot;
  radius: number;
  colour: string;
}

export interface Figure {
  thing: v1.Thing;
  at: Spot;
  /** Where it touches the ground on the screen. */
  foot: Spot;
  /** In degrees clockwise from north. */
  facing: number;
  /** How far it has walked, which swings it. Zero at rest. */
  stride: number;
  /** From 0 to 1, as it comes into the scene and goes. */
  opacity: number;
  present: boolean;
  /** Otherwise it is only heard, smelt or the like. */
  seen: boolean;
  /** Absent if it was not made out. */
  likeness?: Likeness;
  size: number;
  /** In metres on the screen. */
  width: number;
  height: number;
  held: v1.Thing[];
  lamp?: Lamp;
}

export function isBurning(thing: v1.Thing): boolean {
  const flame = attribute(thing, 'flame');
  return flame ? flame === 'lit' : !thing.creature && !!OBJECTS[objectName(thing)].glow;
}

function sideOf(facing: number): Side {
  const north = Math.cos(facing * Math.PI / 180);
  return north > 0.8 ? 'back' : north < -0.8 ? 'front' : 'side';
}

export class Figures {
  private readonly figures = new Map<string, Figure>();
  /** From the back to the front. */
  all: Figure[] = [];

  clear(): void {
    this.figures.clear();
  }

  get(handle = ''): Figure | undefined {
    return this.figures.get(handle);
  }

  /** Returns whether any is still moving, turning or fading. */
  update(scene: Scene, floor: Floor, nowMs: number, elapsedMs: number): boolean {
    const held = new Map<string, v1.Thing[]>();
    for (const thing of scene.things.values()) {
      if (thing.holder) held.set(thing.holder, [...held.get(thing.holder) ?? [], thing]
        .sort((a, b) => Number(isBurning(b)) - Number(isBurning(a))).slice(0, MAX_SHOWN_HELD));
    }
    for (const figure of this.figures.values()) figure.present = false;

    let busy = false;
    for (const [handle, thing] of scene.things) {
      // One who sits is held by the seat.
      const position = (!thing.holder || thing.creature) && scene.position(handle, nowMs);
      if (!position) continue;
      const before = this.figures.get(handle);
      const at = spotOf(position);
      const step = before ? Math.hypot(at.x - before.at.x, at.y - before.at.y) : 0;
      const turn = (scene.facing(handle) - (before?.facing ?? 0) + 540) % 360 - 180;
      const turning = before !== undefined && Math.abs(turn) > 1;
      const facing = !turning ? scene.facing(handle) :
        (before.facing + turn * (1 - Math.exp(-elapsedMs / TURN_MS)) + 360) % 360;
      const opacity = Math.min(1, (before?.opacity ?? 0) + elapsedMs / FADE_MS);
      const stride = step && (before?.stride ?? 0) + step;
      this.figures.set(handle, {thing, at, facing, opacity, stride, present: true,
        ...describe(thing, at, facing, held.get(handle) ?? [], floor)});
      busy ||= step > 0 || turning || opacity < 1;
    }
    for (const [handle, figure] of this.figures) {
      if (figure.present) continue;
      figure.opacity -= elapsedMs / FADE_MS;
      if (figure.opacity <= 0 || figure.thing.self || this.figures.size > MAX_FIGURES) {
        this.figures.delete(handle);
      }
      busy = true;
    }
    this.all = [...this.figures.values()].sort((a, b) => a.foot.y - b.foot.y);
    return busy;
  }
}

function describe(thing: v1.Thing, at: Spot, facing: number, held: v1.Thing[], floor: Floor) {
  const seen = !!(thing.self || impression(thing, 'light') || impression(thing, 'touch'));
  let object = objectName(thing);
  // On one spot, a sitter is in front of the seat, and the character is in front of others.
  let foot = {x: at.x, y: at.y + (thing.holder || thing.self ? 0.01 : 0)};
  let size = Math.min(Math.max(Math.sqrt(Number(attribute(thing, 'size') ?? 100) / 100), 0.5), 2);
  if (!thing.creature && (object === 'door' || object === 'gate')) {
    const {x, y} = floor.doorway(at);
    const walled = (south: number) =>
      tileUnder(floor, {x, y: y + south * floor.cell})?.texture === 'wall';
    // In a wall that runs north and south, it is seen edge on.
    if (floor.room ? x !== at.x : walled(-1) && walled(1)) object = 'hatch';
    foot = {x, y: y + floor.cell / 2};
    size = floor.cell;
  } else if (thing.through || (!thing.creature && OBJECTS[object].width < SMALL_CM)) {
    // Small things on one spot lie side by side.
    const spread = (salt: number) => (noiseOf(thing.handle ?? '', salt) - 0.5) * 0.5;
    foot = isBurning(thing) ? foot : {x: at.x + spread(1), y: at.y + spread(2) + 0.2};
    if (thing.through) size /= 2;
  }

  const likeness = thing.noun ? likenessOf(thing, sideOf(facing), object) : undefined;
  const {width, height} = likeness?.shape ?? {width: 80, height: 100};
  const burning = [thing, ...held].find(isBurning);
  const lamp = burning && !thing.through ? {
    at,
    radius: OBJECTS[objectName(burning)].glow ?? FLAME_METRES,
    colour: mix(FIRELIGHT, colourOf(burning) ?? FIRELIGHT, 0.8),
  } : undefined;
  return {seen, foot, likeness, size, held, lamp, width: width / 100 * size,
    height: height / 100 * size};
}

/** From 0 to 1. A thing that is barely received is drawn faintly. */
export function clarityOf(thing: v1.Thing): number {
  if (thing.self) return 1;
  if (thing.through) return 0.6;
  const best = Math.max(level(impression(thing, 'light')), level(impression(thing, 'touch')) - 1);
  return Math.min(1, Math.max(0.45, 1.25 + best / 4));
}
