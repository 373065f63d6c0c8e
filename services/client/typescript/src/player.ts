import {ServerClock} from './clock.js';
import {Commands} from './commands.js';
import {Emitter} from './emitter.js';
import {UmweltError} from './error.js';
import type {Code} from './error.js';
import type {Position} from './motion.js';
import type * as v1 from './protocol.js';
import {Scene} from './scene.js';
import {Stream} from './stream.js';
import type {Socket} from './stream.js';

export interface PlayerOptions {
  /** Which of the account's characters. By default, the one that the token was given for. */
  character?: string;
  /** Asks for English with each percept. */
  text?: boolean;
  /** Gives a new token, whenever the player has none or it is refused. */
  login?: () => Promise<{token?: string}>;
  /** For how long to try to resume. By default for ever. */
  patienceMs?: number;
}

export interface PlayerEvents {
  /** A stream has begun, or been resumed. A view follows. */
  welcome: v1.Welcome;
  /** The scene already has it. */
  percept: v1.Percept;
  /** Exactly one for each command, in order. */
  result: v1.Result;
  notice: v1.Notice;
  /** The stream is broken, and the player is resuming. Commands wait. */
  interrupted: UmweltError;
  /** Comes last. It has no error after `leave` or `close`. */
  ended: UmweltError | undefined;
}

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;
// A stream that breaks sooner, having answered nothing, does not count as a recovery.
const STABLE_AGE_MS = 5000;
// No node keeps a hello waiting for as long as this while another stream plays.
const STRAY_HELLO_LIFETIME_MS = 30_000;
const WORTH_RETRYING: Code[] = ['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED'];

/** A character, played through any number of broken streams. Made by `Client.play`. */
export class Player extends Emitter<PlayerEvents> {
  readonly scene = new Scene();
  /** The character's, once it has been welcomed. */
  name: string;
  private readonly clock = new ServerClock();
  private readonly commands = new Commands();
  private readonly end: Promise<UmweltError | undefined>;
  private state: 'playing' | 'leaving' | 'closed' = 'playing';
  private stream?: Stream;
  private stopWaiting?: () => void;
  /** Hellos that got no welcome. Each may yet arrive, and replace this player's own stream. */
  private strays = 0;
  private answered = false;
  /** It holds until a command follows it. */
  private steering = {steer: {} as v1.Steer, holds: false, unsent: false};

  constructor(private readonly connect: () => Socket, private token: string,
    private readonly options: PlayerOptions) {
    super();
    this.name = options.character ?? '';
    this.end = this.playToEnd();
    this.end.then((error) => this.emit('ended', error));
  }

  /** The server's clock, in milliseconds since 1970. */
  now(): number {
    return this.clock.now();
  }

  /** Where to draw a thing now. */
  position(handle: string): Position | undefined {
    return this.scene.position(handle, this.now());
  }

  /**
   * Queues a line or an order, to be carried out once. It need not wait for earlier results. A
   * refusal is a result too: the promise fails only if the player ends first. Throws at once if the
   * command cannot be queued.
   */
  send(command: string | v1.Order): Promise<v1.Result> {
    this.requirePlaying();
    const result = this.commands.add(
      typeof command === 'string' ? {text: command} : {order: command});
    this.steering.holds = false;
    this.scene.release();
    this.flush();
    return result;
  }

  /** Sets how the character moves, as `v1.Steer` describes. A repeat sends nothing. */
  steer(heading: number, pace: number, facing?: number): void {
    this.requirePlaying();
    // They are 32-bit floats on the wire.
    if (![heading, pace, facing ?? 0].map(Math.fround).every(Number.isFinite)) {
      throw new UmweltError('INVALID_ARGUMENT', 'a heading, a pace and a facing must be finite');
    }
    const {steer: last, holds} = this.steering;
    if (holds && last.heading === heading && last.pace === pace && last.facing === facing) return;
    const steer = {number: (last.number ?? 0) + 1, heading, pace, facing};
    this.steering = {steer, holds: true, unsent: true};
    this.scene.predict(steer, this.now());
    this.flush();
  }

  /** Waits for a whole scene. */
  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      const stop = this.on('percept', () => check());
      const check = () => {
        if (!this.scene.complete) return;
        stop();
        resolve();
      };
      check();
      this.end.then((error) => reject(error ?? new UmweltError('CANCELLED', 'the player left')));
    });
  }

  /** Ends the stream once every command has its result. */
  async leave(): Promise<void> {
    if (this.state === 'playing') this.state = 'leaving';
    if (this.done() && !this.stream?.writable) this.close();
    this.flush();
    const error = await this.end;
    if (error) throw error;
  }

  /** Drops the stream at once. Commands that have no result may or may not have run. */
  close(): void {
    this.state = 'closed';
    this.stream?.end('CANCELLED', 'the player was closed');
    this.stopWaiting?.();
  }

  private requirePlaying(): void {
    if (this.state === 'playing') return;
    throw new UmweltError('FAILED_PRECONDITION', 'the player has left the game');
  }

  private done(): boolean {
    return this.state === 'closed' || (this.state === 'leaving' && this.commands.size === 0);
  }

  private async playToEnd(): Promise<UmweltError | undefined> {
    const error = await this.play().then(() => undefined, (cause: unknown) =>
      cause instanceof UmweltError ? cause : new UmweltError('UNKNOWN', String(cause)));
    this.state = 'closed';
    this.commands.fail(error ?? new UmweltError('CANCELLED', 'the player was closed'));
    return error;
  }

  private async play(): Promise<void> {
    let brokenAt: number | undefined;
    let delayMs = FIRST_DELAY_MS;
    while (!this.done()) {
      const cause = await this.attempt();
      if (this.done()) return;
      const now = performance.now();
      const welcomedAt = this.stream?.welcomedAt;
      const playedMs = now - (welcomedAt ?? now);
      if (!this.replacedItself(cause, playedMs) && !WORTH_RETRYING.includes(cause.code)) {
        throw cause;
      }
      if (brokenAt === undefined || welcomedAt !== undefined) this.emit('interrupted', cause);
      if (brokenAt === undefined || this.answered || playedMs >= STABLE_AGE_MS) {
        [brokenAt, delayMs] = [now, FIRST_DELAY_MS];
      }
      if (now - brokenAt >= (this.options.patienceMs ?? Infinity)) {
        throw new UmweltError('UNAVAILABLE', `gave up reconnecting: ${cause.message}`);
      }
      // With jitter, so that a node's players do not all reconnect at once.
      await this.wait(delayMs * (1 + Math.random()) / 2);
      delayMs = Math.min(2 * delayMs, LONGEST_DELAY_MS);
    }
  }

  /** Plays with the token, and if that is refused, with a new one. */
  private async attempt(): Promise<UmweltError> {
    const {login} = this.options;
    this.answered = false;
    if (!login) return this.playStream();
    if (this.token) {
      const cause = await this.playStream();
      if (cause.code !== 'UNAUTHENTICATED') return cause;
    }
    [this.token, this.stream] = ['', undefined];
    try {
      this.token = (await login()).token ?? '';
    } catch (error) {
      if (error instanceof UmweltError) return error;
      throw error;
    }
    return this.done() ? new UmweltError('CANCELLED', 'the player left') : this.playStream();
  }

  private playStream(): Promise<UmweltError> {
    const {token, name: character, options: {text}} = this;
    const hello = {token, character, text, compactMotion: true};
    this.stream = new Stream(this.connect(), {hello, acknowledge: this.acknowledgement()},
      (frame) => this.receive(frame));
    return this.stream.ended;
  }

  private replacedItself(cause: UmweltError, playedMs: number): boolean {
    if (playedMs > STRAY_HELLO_LIFETIME_MS) this.strays = 0;
    if (cause.code === 'ABORTED') return --this.strays >= 0;
    if (this.stream?.helloSent && this.stream.welcomedAt === undefined) this.strays++;
    return false;
  }

  private wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.stopWaiting = () => resolve(clearTimeout(timer));
    });
  }

  private receive(frame: v1.PlayResponse): void {
    const {welcome, percepts = [], notice} = frame;
    const results = this.commands.settle(frame);
    this.answered ||= results.length > 0;
    if (frame.timeMs) this.clock.observe(Number(frame.timeMs), welcome !== undefined);
    if (welcome) {
      this.name = welcome.name ?? this.name;
      // A new stream begins standing.
      this.steering.unsent ||= this.steering.holds;
      this.emit('welcome', welcome);
    }
    const now = this.now();
    for (const percept of percepts) {
      this.scene.apply(percept, now);
      this.emit('percept', percept);
    }
    for (const result of results) this.emit('result', result);
    if (notice) this.emit('notice', notice);
    this.flush();
  }

  /** Commands and steers go in the order given, unless the commands must wait for results. */
  private flush(): void {
    const {stream, steering} = this;
    const acknowledge = this.acknowledgement();
    while (stream?.writable) {
      const command = steering.unsent && !steering.holds ? undefined : this.commands.take();
      if (command) {
        stream.write({command, acknowledge});
      } else if (steering.unsent) {
        steering.unsent = false;
        stream.write({steer: steering.steer, acknowledge});
      } else {
        stream.acknowledge(acknowledge, this.done());
        if (this.done()) stream.finish();
        return;
      }
    }
  }

  private acknowledgement(): string {
    return String(this.commands.acknowledged);
  }
}
