// Where the character will be, once the server has had the player's inputs.
import type {Ground} from './ground.js';
import {along, isMoving, plus} from './motion.js';
import type {Position} from './motion.js';
import type * as v1 from './protocol.js';

const MAX_INPUTS = 256;
const MAX_LEAD_MS = 500;
// With no word from the server, the character is predicted to go on for no longer than this.
const MAX_PREDICTION_MS = 1000;
const STEP_MS = 50;
const RUNNING_PACE = 2;

/** What is known of the character, and of where it can walk. */
export interface Walker {
  character: v1.Thing;
  ground: Ground;
  extent?: v1.Point;
}

/** Keeps the character ahead of the server's clock by as long as an input takes to arrive. */
export class Prediction {
  private unechoed: {steer: v1.Steer, timeMs: number}[] = [];
  /** The input that the server goes by, unless a command has followed it. */
  private echoed?: v1.Steer;
  private holds = false;
  private leadMs = 0;

  add(steer: v1.Steer, nowMs: number): void {
    this.unechoed = [...this.unechoed.slice(1 - MAX_INPUTS), {steer, timeMs: nowMs}];
    this.holds = true;
  }

  release(): void {
    this.holds = false;
    this.echoed = undefined;
  }

  echo(number: number, timeMs: number): void {
    while (this.unechoed.length > 0 && (this.unechoed[0].steer.number ?? 0) <= number) {
      const [input] = this.unechoed.splice(0, 1);
      if (this.holds) this.echoed = input.steer;
      this.leadMs = Math.min(Math.max(timeMs - input.timeMs, 0), MAX_LEAD_MS);
    }
  }

  /** Inputs that were given elsewhere say nothing of where the character is here. */
  arrive(): void {
    if (this.holds) this.echoed = this.unechoed.pop()?.steer ?? this.echoed;
    this.unechoed = [];
  }

  /** The way that the inputs will have turned the character, if any is unechoed and turns it. */
  facing(): number | undefined {
    return this.unechoed.reduce<number | undefined>(
      (facing, {steer}) => steer.facing ?? (steer.pace ? steer.heading ?? 0 : facing), undefined);
  }

  position(walker: Walker, nowMs: number): Position {
    const firstMs = Math.min(this.unechoed[0]?.timeMs ?? nowMs, nowMs);
    const lastMs = Math.min(nowMs, firstMs + MAX_PREDICTION_MS);
    return this.unechoed.reduce((at, {steer, timeMs}, i) => {
      const endMs = Math.min(this.unechoed[i + 1]?.timeMs ?? lastMs, lastMs);
      return walk(walker, at, steer, endMs - timeMs);
    }, this.confirmed(walker, firstMs));
  }

  private confirmed(walker: Walker, nowMs: number): Position {
    const {motion = {}} = walker.character;
    const timeMs = nowMs + this.leadMs;
    const endMs = Number(motion.endMs ?? 0);
    const at = along(motion, Math.min(timeMs, endMs));
    // The server gives a steered motion a stretch at a time, and the next is still on its way.
    if (!this.echoed || !isMoving(motion)) return at;
    return walk(walker, at, this.echoed, Math.min(timeMs - endMs, MAX_PREDICTION_MS));
  }
}

function speedAt({ground, extent = {}}: Walker, {x, y}: Position): number {
  if (extent.x && (Math.abs(x) > extent.x / 2 || Math.abs(y) > (extent.y ?? 0) / 2)) return 0;
  const terrain = ground.terrainAt(x, y);
  return terrain ? terrain.speed ?? 0 : 1;
}

/** Slides along what blocks the way, as the server does. */
function walk(walker: Walker, from: Position, steer: v1.Steer, durationMs: number): Position {
  const pace = Math.min(Math.max(steer.pace ?? 0, 0), RUNNING_PACE);
  const heading = (steer.heading ?? 0) * Math.PI / 180;
  let at = from;
  for (let leftMs = durationMs; leftMs > 0; leftMs -= STEP_MS) {
    const speed = (walker.character.speed ?? 0) * pace * speedAt(walker, at);
    const metres = speed * Math.min(leftMs, STEP_MS) / 1000;
    const [x, y] = [Math.sin(heading) * metres, Math.cos(heading) * metres];
    const steps = [plus(at, {x, y}), plus(at, {x}), plus(at, {y})];
    at = steps.find((step) => speedAt(walker, step) > 0) ?? at;
  }
  return at;
}
