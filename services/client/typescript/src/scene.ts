import {fromData} from './data.js';
import type {Plain} from './data.js';
import {Ground} from './ground.js';
import {along, motionOf, plus} from './motion.js';
import type {Position} from './motion.js';
import {Prediction} from './prediction.js';
import type * as v1 from './protocol.js';

// A jump of up to this many metres is spread over this time. A longer one is shown as it is.
const MAX_SMOOTHED_METRES = 2;
const SMOOTHING_MS = 150;

/**
 * What the character perceives now, kept from its percepts. It has no clock: each `nowMs` is the
 * server's time, as `Player.now` gives it.
 */
export class Scene {
  place: v1.Surroundings = {};
  /** By handle. A thing that changes is replaced, and never edited. */
  readonly things = new Map<string, v1.Thing>();
  /** A new one in each Place. */
  ground = new Ground();
  /** What the character always knows of itself. */
  known: Plain = null;
  /** The character's own, in degrees and metres. Zero for no limit. */
  sight = {arc: 0, range: 0};
  /** False until the last chunk of a view has come. */
  complete = false;
  private own = '';
  private readonly prediction = new Prediction();
  private readonly jumps = new Map<string, {back: Position, sinceMs: number}>();

  /** The thing that has `self`. */
  get character(): v1.Thing | undefined {
    return this.things.get(this.own);
  }

  /** The thing itself if it stands in the Place, or else the last of what holds it. */
  outermost(handle: string): v1.Thing | undefined {
    let thing = this.things.get(handle);
    for (let left = this.things.size; thing?.holder && left > 0; left--) {
      thing = this.things.get(thing.holder);
    }
    return thing;
  }

  /** Where to draw a thing, or what holds it. Undefined if that was not perceived. */
  position(handle: string, nowMs: number): Position | undefined {
    const thing = this.outermost(handle);
    if (!thing?.motion) return undefined;
    const at = !thing.self ? along(thing.motion, nowMs) : this.prediction.position(
      {character: thing, ground: this.ground, extent: this.place.extent}, nowMs);
    const jump = this.jumps.get(thing.handle ?? '');
    if (!jump) return at;
    return plus(at, jump.back, Math.min(Math.max(1 - (nowMs - jump.sinceMs) / SMOOTHING_MS, 0), 1));
  }

  /** In degrees clockwise from north. The character turns as soon as it is steered. */
  facing(handle: string): number {
    const thing = this.things.get(handle);
    return (thing?.self ? this.prediction.facing() : undefined) ?? thing?.facing ?? 0;
  }

  apply(percept: v1.Percept, nowMs: number): void {
    const {view, appeared, changed, vanished, moves, steered} = percept;
    const timeMs = Number(percept.timeMs ?? 0);
    if (view) this.applyView(view);
    if (appeared) this.store(appeared);
    if (changed) this.smoothly(changed.handle ?? '', nowMs, () => this.store(changed));
    if (vanished) {
      this.things.delete(vanished);
      this.jumps.delete(vanished);
    }
    for (const move of moves?.things ?? []) {
      const {handle = '', facing} = move;
      this.smoothly(handle, nowMs, () => this.move(handle, motionOf(move, timeMs), facing));
    }
    if (steered) {
      this.smoothly(this.own, nowMs, () => {
        this.prediction.echo(steered.number ?? 0, timeMs);
        this.move(this.own, steered.motion ?? {}, steered.facing);
      });
    }
    if (percept.ground) this.ground.apply(percept.ground);
    if (percept.surroundings) this.place = percept.surroundings;
    if (percept.known) this.known = fromData(percept.known);
  }

  /** Moves the character at once, by an input that the server has yet to echo. */
  predict(steer: v1.Steer, nowMs: number): void {
    this.prediction.add(steer, nowMs);
  }

  /** A command has followed the latest steer, which therefore may no longer hold. */
  release(): void {
    this.prediction.release();
  }

  private applyView(view: v1.View): void {
    if (view.first) {
      this.place = view.place ?? {};
      this.sight = {arc: view.sightArc ?? 0, range: view.sightRange ?? 0};
      this.things.clear();
      this.jumps.clear();
    }
    if (view.arrived) {
      this.ground = new Ground();
      this.prediction.arrive();
    }
    for (const thing of view.things ?? []) this.store(thing);
    this.complete = view.last ?? false;
  }

  private store(thing: v1.Thing): void {
    this.things.set(thing.handle ?? '', thing);
    if (thing.self) this.own = thing.handle ?? '';
  }

  private move(handle: string, motion: v1.Motion, facing?: number): void {
    const thing = this.things.get(handle);
    if (thing && !thing.holder) this.store({...thing, motion, facing});
  }

  private smoothly(handle: string, nowMs: number, change: () => void): void {
    const before = this.position(handle, nowMs);
    this.jumps.delete(handle);
    change();
    const after = this.position(handle, nowMs);
    if (!before || !after) return;
    const back = plus(before, after, -1);
    if (Math.hypot(back.x, back.y, back.z) <= MAX_SMOOTHED_METRES) {
      this.jumps.set(handle, {back, sinceMs: nowMs});
    }
  }
}
