// A client's side of "each command runs once, and gets one result", across any number of streams.
import {UmweltError} from './error.js';
import type * as v1 from './protocol.js';

const MAX_BYTES = 4096;
const MAX_UNANSWERED = 4096;
// Half of the unacknowledged results that a server keeps, so that it never has to drop one.
const MAX_IN_FLIGHT = 64;
const LONGEST_ID = String(Number.MAX_SAFE_INTEGER);

interface Pending {
  command: v1.Command;
  resolve(result: v1.Result): void;
  reject(error: UmweltError): void;
}

export class Commands {
  /** This client has every result up to this id. */
  acknowledged = 0;
  /** Oldest first. Their ids follow `acknowledged`. */
  private readonly unanswered: Pending[] = [];
  /** How many of them the current stream has been given. */
  private written = 0;
  /** How many of them any stream has been given. */
  private numbered = 0;

  get size(): number {
    return this.unanswered.length;
  }

  add(command: v1.Command): Promise<v1.Result> {
    check(command);
    if (this.size >= MAX_UNANSWERED) {
      throw new UmweltError('RESOURCE_EXHAUSTED', 'too many commands are waiting for results');
    }
    return new Promise((resolve, reject) => this.unanswered.push({command, resolve, reject}));
  }

  /** The next command for the stream, with its id, if there is one and room for it. */
  take(): v1.Command | undefined {
    if (this.written >= Math.min(this.size, MAX_IN_FLIGHT)) return undefined;
    const {command} = this.unanswered[this.written++];
    this.numbered = Math.max(this.numbered, this.written);
    return {...command, id: String(this.acknowledged + this.written)};
  }

  /** Settles the commands that a frame answers, and returns their results in order. */
  settle({welcome, results = []}: v1.PlayResponse): v1.Result[] {
    const last = welcome ? Number(welcome.nextCommandId ?? 1) - 1 :
      Math.max(0, ...results.map((result) => Number(result.commandId)));
    const settled: v1.Result[] = [];
    while (this.numbered > 0 && this.acknowledged < last) {
      const commandId = String(++this.acknowledged);
      // If it is missing, another client of this character has had it.
      const result = results.find((each) => each.commandId === commandId) ??
        {commandId, outcome: 'OUTCOME_ALREADY_ANSWERED'};
      this.unanswered.shift()?.resolve(result);
      this.numbered--;
      this.written--;
      settled.push(result);
    }
    if (welcome) {
      this.acknowledged = Math.max(this.acknowledged, last);
      this.written = 0;
    }
    return settled;
  }

  fail(error: UmweltError): void {
    for (const pending of this.unanswered.splice(0)) pending.reject(error);
  }
}

/** Refuses what the server would close the stream for. */
function check(command: v1.Command): void {
  const request: v1.PlayRequest = {command: {...command, id: LONGEST_ID}, acknowledge: LONGEST_ID};
  const json = JSON.stringify(request, (_, value: unknown) => {
    if (typeof value === 'string' && /\p{Surrogate}/u.test(value)) {
      throw new UmweltError('INVALID_ARGUMENT', 'that command is not valid Unicode');
    }
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new UmweltError('INVALID_ARGUMENT', `a command cannot hold ${value}`);
    }
    return value;
  });
  const bytes = new TextEncoder().encode(json).length;
  if (bytes > MAX_BYTES) {
    throw new UmweltError('INVALID_ARGUMENT',
      `that command is too long: it takes ${bytes} bytes, and the limit is ${MAX_BYTES}`);
  }
}
