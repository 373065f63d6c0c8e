// Asking the node. The token is kept for this tab alone, and travels only in a header.

const TOKEN_KEY = 'umwelt-admin-token';
const PATIENCE_MS = 20000;
// A poller rests this many times as long as it has worked, within a limit. So a crowded Place or a
// busy node is asked less often.
const REST_FACTOR = 5;
const LONGEST_REST_MS = 5000;

export class Refusal extends Error {
  /**
   * @param {number} status HTTP's, or 0 for no answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(TOKEN_KEY, value),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

/**
 * @param {string} call
 * @param {Record<string, string>} args
 */
async function ask(call, args = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  const response = await fetch(`api/${call}?${new URLSearchParams(args)}`, {
    headers: {Authorization: `Bearer ${token.get()}`},
    signal: patience.signal,
  }).catch(() => {
    throw new Refusal(0, 'the node does not answer');
  }).finally(() => clearTimeout(timer));
  if (response.ok) return response.json();
  // A proxy's own refusal is a page, or nothing.
  const plain = String(response.headers.get('Content-Type')).startsWith('text/plain');
  const cause = plain ? (await response.text()).trim() : `no node answers (${response.status})`;
  throw new Refusal(response.status, cause);
}

export const api = {
  /** @type {() => Promise<import('./types.js').Chart>} */
  chart: () => ask('chart'),
  /** @type {() => Promise<import('./types.js').Census>} */
  census: () => ask('census'),
  /** @type {(cursor: string) => Promise<import('./types.js').Hearsay>} */
  dialog: (cursor) => ask('dialog', {cursor}),
  /** @type {(text: string) => Promise<{matches: import('./types.js').Match[]}>} */
  search: (text) => ask('search', {text}),
  /** @type {(key: string, observer: string) => Promise<import('./types.js').Comparison>} */
  place: (key, observer) => ask('place', {key, observer}),
  /** @type {(subject: string) => Promise<import('./types.js').Inspection>} */
  entity: (subject) => ask('entity', {subject}),
};

/**
 * Gives the reason in place of the answer, if the world lacks what was asked for.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | string>}
 */
export function orAbsence(answer) {
  return answer.catch((error) => {
    if (error instanceof Refusal && [400, 404].includes(error.status)) return error.message;
    throw error;
  });
}

/** Does something over and over, never twice at once, and only while the page can be seen. */
export class Poller {
  /**
   * @param {number} intervalMs The least from the end of one time to the start of the next.
   * @param {() => Promise<void>} work
   * @param {() => void} settled Called after each time.
   */
  constructor(intervalMs, work, settled) {
    this.intervalMs = intervalMs;
    this.work = work;
    this.settled = settled;
    /** @type {Error | undefined} Of the last time. */
    this.failure = undefined;
    this.timer = 0;
    this.busy = false;
    this.wantedAgain = false;
    document.addEventListener('visibilitychange', () => this.now());
  }

  async now() {
    clearTimeout(this.timer);
    this.wantedAgain = this.busy;
    if (this.busy || document.hidden) return;
    this.busy = true;
    const start = performance.now();
    this.failure = await this.work().then(() => undefined, (error) => error);
    this.busy = false;
    const earned = Math.min(REST_FACTOR * (performance.now() - start), LONGEST_REST_MS);
    const rest = this.wantedAgain ? 0 : Math.max(this.intervalMs, earned);
    this.timer = setTimeout(() => this.now(), rest);
    this.settled();
  }
}
