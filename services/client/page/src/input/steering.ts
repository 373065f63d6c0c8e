import type {v1} from 'umwelt-client';
import {byId} from '../dom.js';
import {isOk} from '../game.js';
import type {Game} from '../game.js';

const PACES = {sneak: 0.5, walk: 1, run: 2};
export type Pace = keyof typeof PACES;

// The server applies no more than this anyway.
const TICK_MS = 50;
const DOORWAY_METRES = 0.9;

/** Turns what the player holds down into steers. */
export class Steering {
  /** The one that the player has chosen. */
  pace: Pace = 'walk';
  private held?: {heading: number, pace?: Pace};
  private timer?: ReturnType<typeof setInterval>;
  /** The exit that was last walked into, so that a refusal comes once. */
  private tried?: string;
  private ended = false;

  constructor(private readonly game: Game, private readonly onSteer: () => void) {
    game.player.on('percept', ({view}) => {
      if (view?.arrived) this.tried = undefined;
    });
    game.player.on('ended', () => {
      this.ended = true;
    });
    byId('paces').addEventListener('change',
      ({target}) => this.choose((target as HTMLInputElement).value as Pace));
  }

  choose(pace: Pace): void {
    this.pace = pace;
    byId<HTMLInputElement>(`pace-${pace}`).checked = true;
  }

  /** Moves this way, at the chosen pace unless another is given. */
  hold(heading: number, pace?: Pace): void {
    this.held = {heading, pace};
    if (this.timer !== undefined) return;
    this.timer = setInterval(() => this.steer(), TICK_MS);
    this.steer();
  }

  release(): void {
    if (!this.held) return;
    clearInterval(this.timer);
    this.held = this.timer = this.tried = undefined;
    this.steer();
  }

  walkTo(position: v1.Point): void {
    this.game.send({verb: this.pace, position}, isOk);
  }

  private steer(): void {
    if (this.ended) return;
    const {held} = this;
    this.game.player.steer(held?.heading ?? 0, held ? PACES[held.pace ?? this.pace] : 0);
    if (held) this.takeExit(held.heading);
    this.onSteer();
  }

  /** The server takes an exit that has an area. This does the same for one at a Place's edge. */
  private takeExit(heading: number): void {
    const {player} = this.game;
    const {extent = {}, exits = []} = player.scene.place;
    const here = player.position(player.scene.character?.handle ?? '');
    const [east, north] = [Math.sin, Math.cos].map((part) => part(heading * Math.PI / 180));
    const leaves = (at = 0, size = Infinity, way: number) =>
      Math.abs(at) > size / 2 - 0.01 && Math.sign(at) * way > 0.5;
    const direction = exits.find(({position: at, area}) => here && at && !area &&
      Math.hypot((at.x ?? 0) - here.x, (at.y ?? 0) - here.y) < DOORWAY_METRES &&
      (leaves(at.x, extent.x, east) || leaves(at.y, extent.y, north)))?.direction;
    if (direction && direction !== this.tried) this.game.send({verb: 'go', words: direction});
    this.tried = direction;
  }
}
