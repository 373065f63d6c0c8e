// The dialog that the page has received since it was opened. Nodes keep no history of it.

import {api} from '../api.js';

/** @typedef {import('../types.js').Trace} Trace */

const MAX_KEPT = 5000;

export class DialogLog {
  constructor() {
    /** @type {Trace[]} The latest, oldest first. */
    this.traces = [];
    /** Traces received in total. */
    this.count = 0;
    /** Traces that the node dropped, because there were too many. */
    this.dropped = 0;
    this.cursor = '';
  }

  async fetchNew() {
    const {heard, cursor} = await api.dialog(this.cursor);
    this.cursor = cursor;
    this.count += heard.traces.length;
    this.dropped += heard.dropped;
    this.traces = [...this.traces, ...heard.traces].slice(-MAX_KEPT);
  }

  /** @param {number} count An earlier value of `this.count`. */
  since(count) {
    return this.traces.slice(Math.max(this.traces.length - (this.count - count), 0));
  }
}
