const SAMPLES = 32;

/** The server's clock, as of the frame that was least delayed among the latest. */
export class ServerClock {
  private samples: number[] = [];
  private offset = Date.now() - performance.now();

  now(): number {
    return performance.now() + this.offset;
  }

  /** A new stream may be to a node with another clock. */
  observe(timeMs: number, newStream: boolean): void {
    const earlier = newStream ? [] : this.samples.slice(1 - SAMPLES);
    this.samples = [...earlier, timeMs - performance.now()];
    this.offset = Math.max(...this.samples);
  }
}
