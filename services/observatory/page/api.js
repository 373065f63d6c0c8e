// The node's HTTP API. The token is kept for this tab alone, and travels only in a header.

const TOKEN_KEY = 'umwelt-admin-token';
const TIMEOUT_MS = 20000;
// A poller waits this many times as long as its last poll took, up to a limit. So a crowded Place
// or a busy node is polled less often.
const BACKOFF_FACTOR = 5;
const MAX_BACKOFF_MS = 5000;

export class ApiError extends Error {
  /**
   * @param {number} status The HTTP status, or 0 for no response.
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
async function request(call, args = {}) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  const response = await fetch(`api/${call}?${new URLSearchParams(args)}`, {
    headers: {Authorization: `Bearer ${token.get()}`},
    signal: controller.signal,
  }).catch(() => {
    throw new ApiError(0, 'the node does not answer');
  }).finally(() => clearTimeout(timer));
  if (response.ok) return response.json();
  // A proxy's own error response is HTML, or empty.
  const plain = String(response.headers.get('Content-Type')).startsWith('text/plain');
  const cause = plain ? (await response.text()).trim() : `no node answers (${response.status})`;
  throw new ApiError(response.status, cause);
}

export const api = {
  /** @type {() => Promise<import('./types.js').Chart>} */
  chart: () => request('chart'),
  /** @type {() => Promise<import('./types.js').Census>} */
  census: () => request('census'),
  /** @type {(cursor: string) => Promise<import('./types.js').Hearsay>} */
  dialog: (cursor) => request('dialog', {cursor}),
  /** @type {(text: string) => Promise<{matches: import('./types.js').Match[]}>} */
  search: (text) => request('search', {text}),
  /**
   * @type {(key: string, observer: string, ground: string) =>
   *   Promise<import('./types.js').Comparison>}
   */
  place: (key, observer, ground) => request('place', {key, observer, ground}),
  /** @type {(subject: string) => Promise<import('./types.js').Inspection>} */
  entity: (subject) => request('entity', {subject}),
  /** @type {(subject: string) => Promise<import('./types.js').Why>} */
  why: (subject) => request('why', {subject}),
};

/**
 * Resolves to the error message if the world lacks what was requested.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | string>}
 */
export function orNotFound(answer) {
  return answer.catch((error) => {
    if (error instanceof ApiError && [400, 404].includes(error.status)) return error.message;
    throw error;
  });
}

/** Runs a task repeatedly, never twice at once, and only while the page is visible. */
export class Poller {
  /**
   * @param {number} intervalMs The minimum delay between runs.
   * @param {() => Promise<void>} work
   * @param {() => void} onDone Called after each run.
   */
  constructor(intervalMs, work, onDone) {
    this.intervalMs = intervalMs;
    this.work = work;
    this.onDone = onDone;
    /** @type {Error | undefined} From the last run. */
    this.failure = undefined;
    this.timer = 0;
    this.busy = false;
    this.runAgain = false;
    document.addEventListener('visibilitychange', () => this.poll());
  }

  async poll() {
    clearTimeout(this.timer);
    this.runAgain = this.busy;
    if (this.busy || document.hidden) return;
    this.busy = true;
    const start = performance.now();
    this.failure = await this.work().then(() => undefined, (error) => error);
    this.busy = false;
    const backoff = Math.min(BACKOFF_FACTOR * (performance.now() - start), MAX_BACKOFF_MS);
    const delay = this.runAgain ? 0 : Math.max(this.intervalMs, backoff);
    this.timer = setTimeout(() => this.poll(), delay);
    this.onDone();
  }
}
