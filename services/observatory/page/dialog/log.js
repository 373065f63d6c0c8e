// The dialog that the page has heard since it was opened. No node keeps any for it.

import {api} from '../api.js';

/** @typedef {import('../types.js').Trace} Trace */

const MAX_KEPT = 5000;

export class Talk {
  constructor() {
    /** @type {Trace[]} The latest, oldest first. */
    this.traces = [];
    /** How many it has ever been sent. */
    this.count = 0;
    /** And how many the node has left out, because there were too many. */
    this.dropped = 0;
    this.cursor = '';
  }

  async listen() {
    const {heard, cursor} = await api.dialog(this.cursor);
    this.cursor = cursor;
    this.count += heard.traces.length;
    this.dropped += heard.dropped;
    this.traces = [...this.traces, ...heard.traces].slice(-MAX_KEPT);
  }

  /** @param {number} count As it was then. */
  since(count) {
    return this.traces.slice(Math.max(this.traces.length - (this.count - count), 0));
  }
}
