// Charts of dialog and populations since the page was opened.

import {h} from '../dom.js';
import {duration, integerText} from '../format.js';
import {
  ALARM, EMOTIONS, TEXT, categoryColour, css, dominantEmotion, swatch, trustColour,
} from '../palette.js';
import {sum} from '../world.js';

/**
 * @typedef {{timeMs: number, segment: number, heard: number, distorted: number, trust: number,
 *   tones: Map<string, number>, population: Map<string, number>}} Sample
 *   `heard` and `distorted` are per minute. `trust` is a mean, and NaN if there was no dialog.
 * @typedef {{label: string, colour: number[], of: (sample: Sample) => number}} Series
 */

const KEPT_MS = 3600000;
// Dialog is averaged over this long.
const WINDOW_MS = 60000;
// A longer wait for an answer, as while the tab was hidden, begins a new segment of each line.
const GAP_MS = 15000;
const MAX_POINTS = 200;
const MAX_KINDS = 6;
const MAX_TONES = 4;

export class Trends {
  /**
   * @param {import('../world.js').World} world
   * @param {import('./log.js').DialogLog} log
   */
  constructor(world, log) {
    this.world = world;
    this.log = log;
    /** @type {Sample[]} */
    this.samples = [];
    /** @type {{timeMs: number, count: number, dropped: number}[]} Within WINDOW_MS. */
    this.marks = [];
    /** @type {string[]} Every kind that has been drawn, so that each keeps its colour. */
    this.kinds = [];
    this.segment = 0;
    this.answeredAt = performance.now();
  }

  /** After each census. */
  record() {
    const {log, world: {timeMs, population}} = this;
    if (performance.now() - this.answeredAt > GAP_MS) {
      this.segment += 1;
      this.marks = [];
    }
    this.answeredAt = performance.now();
    const last = this.marks[this.marks.length - 1];
    if (last && timeMs <= last.timeMs) return;
    this.marks = this.marks.filter((mark) => mark === last || timeMs - mark.timeMs <= WINDOW_MS);
    this.marks.push({timeMs, count: log.count, dropped: log.dropped});

    const [first] = this.marks;
    const traces = log.since(first.count);
    const all = log.count - first.count + log.dropped - first.dropped;
    const heard = all / (timeMs - first.timeMs) * 60000;
    const share = (/** @type {number} */ count) => count / Math.max(traces.length, 1);
    const tones = new Map();
    for (const tone of traces.map(({emotion}) => dominantEmotion(emotion))) {
      tones.set(tone, (tones.get(tone) || 0) + share(100));
    }
    this.samples = this.samples.filter((sample) => timeMs - sample.timeMs < KEPT_MS);
    this.samples.push({
      timeMs, heard, tones,
      segment: this.segment,
      distorted: heard * share(traces.filter(({causes}) => causes.length > 0).length),
      trust: sum(traces.map(({trust}) => trust)) / traces.length,
      population: new Map(population),
    });
  }

  render() {
    const commonest = [...this.world.population].sort((a, b) => b[1] - a[1]).slice(0, MAX_KINDS);
    this.kinds = [...new Set([...this.kinds, ...commonest.map(([kind]) => kind)])];
    /** @param {string} tone */
    const total = (tone) => sum(this.samples.map(({tones}) => tones.get(tone) || 0));
    const felt = Object.keys(EMOTIONS).filter(total).sort((a, b) => total(b) - total(a))
        .slice(0, MAX_TONES);
    return [
      this.chart('Heard in a minute', integerText, [
        {label: 'all', colour: TEXT, of: ({heard}) => heard},
        {label: 'misunderstood', colour: ALARM, of: ({distorted}) => distorted},
      ]),
      this.chart('Trust', (trust) => trust.toFixed(2),
          [{label: 'mean', colour: trustColour(1), of: ({trust}) => trust}], 1),
      this.chart('Emotion', (percent) => `${integerText(percent)}%`, felt.map((tone) => ({
        label: tone,
        colour: EMOTIONS[tone],
        of: ({tones}) => tones.size > 0 ? tones.get(tone) || 0 : NaN,
      })), 100),
      this.chart('Populations', integerText, commonest.map(([kind]) => ({
        label: kind,
        colour: categoryColour(this.kinds.indexOf(kind)),
        of: ({population}) => population.get(kind) || 0,
      }))),
    ];
  }

  /**
   * @param {string} title
   * @param {(value: number) => string} format
   * @param {Series[]} series
   * @param {number} [ceiling] By default a round number above them all.
   */
  chart(title, format, series, ceiling) {
    const stride = Math.ceil(this.samples.length / MAX_POINTS);
    const samples = this.samples.filter((_, i, all) => (all.length - 1 - i) % stride === 0);
    const latest = samples[samples.length - 1];
    const span = latest ? Math.max(latest.timeMs - samples[0].timeMs, GAP_MS) : GAP_MS;
    const most = Math.max(1, ...series.flatMap(({of}) => samples.map(of)).filter(Number.isFinite));
    const unit = 10 ** Math.floor(Math.log10(most));
    const top = ceiling || unit * (Math.floor(most / unit) + 1);

    /** @param {Series} one */
    const lineOf = ({of}) => samples.map((sample, i) => {
      if (!Number.isFinite(of(sample))) return '';
      const before = samples[i - 1];
      const joined = before && Number.isFinite(of(before)) && before.segment === sample.segment;
      const x = 100 - 100 * (latest.timeMs - sample.timeMs) / span;
      return `${joined ? 'L' : 'M'}${x.toFixed(2)} ${(100 - 100 * of(sample) / top).toFixed(2)}h0`;
    }).join('');
    return h('figure.trend', {}, h('h2', {}, title),
        h('div.plot', {},
            h('svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none'},
                h('path.grid', {d: 'M0 0H100M0 50H100M0 100H100'}),
                series.map((one) => h('path', {d: lineOf(one), stroke: css(one.colour)}))),
            h('small.top', {}, format(top)), h('small.zero', {}, 0),
            h('small.span', {}, `last ${duration(span / 1000)}`)),
        h('figcaption.legend', {}, series.map(({label, colour, of}) => swatch(colour,
            latest && Number.isFinite(of(latest)) ? `${label} ${format(of(latest))}` : label))));
  }
}
