// Draws who talks to whom.

import {byId, h, hrefTo} from '../dom.js';
import {ALARM, EMOTIONS, INK, MUTED, NIGHT, css, mix, toneOf, trustColour} from '../palette.js';
import {FONT, boundsOf} from '../surface.js';
import {CALM, Viewport} from '../viewport.js';
import {clipped, counted} from '../format.js';
import {versionOf} from './rumours.js';
import {Shoal} from './force_layout.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {import('./force_layout.js').Talker} Talker
 * @typedef {import('./force_layout.js').Tie} Tie
 */

const WATER = [92, 124, 214];
const SPARK_MS = 1400;
// Of the zoom. Below it there is no room for names.
const LEGIBLE_SCALE = 0.5;

/**
 * A point on the bow from one to another. Each bows to its left, so a reply has a line of its own.
 * @param {Point} from
 * @param {Point} to
 * @param {number} share Of the way.
 * @param {number} bow
 */
function onBow(from, to, share, bow = 0.5 * share * (1 - share)) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  return {x: from.x + x * share + y * bow, y: from.y + y * share - x * bow};
}

export class Sea {
  /** @param {import('../world.js').World} world */
  constructor(world) {
    this.world = world;
    this.shoal = new Shoal();
    this.byTrust = false;
    /** @type {import('./rumours.js').Rumour | undefined} The rest is dimmed. */
    this.rumour = undefined;
    /** @type {{trace: Trace, start: number}[]} */
    this.sparks = [];
    /** @type {Viewport} */
    this.viewport = new Viewport(byId('sea-canvas'), {
      draw: (now) => this.draw(now),
      bounds: () => boundsOf(this.shoal.pools().flatMap(({x, y, radius}) => (
        [{x: x - radius, y: y - radius}, {x: x + radius, y: y + radius}])), 0),
      describe: (at) => this.describe(this.talkerAt(at)),
      click: (at) => {
        const talker = this.talkerAt(at);
        if (talker) location.assign(hrefTo('creature', talker.id));
      },
    }, 1.7);
  }

  /**
   * @param {Trace[]} traces All that it is to show, if there is room.
   * @param {Trace[]} followed Those of the rumour, which go first.
   * @param {Trace[]} fresh Those that have just been heard.
   */
  show(traces, followed, fresh) {
    const now = performance.now();
    this.shoal.take(traces, followed);
    if (CALM) {
      while (this.shoal.step());
    } else {
      // They come a second's worth at a time, and are spread over the next.
      this.sparks.push(...fresh.map((trace, i) => ({trace, start: now + 1000 * i / fresh.length})));
    }
    this.viewport.redraw();
  }

  /** @param {Point} at */
  talkerAt({x, y}) {
    const reach = 16 / this.viewport.camera.scale;
    return [...this.shoal.talkers.values()]
        .find((each) => Math.hypot(each.x - x, each.y - y) < reach);
  }

  /** @param {Talker | undefined} talker */
  describe(talker) {
    if (!talker) return undefined;
    const heard = [...this.shoal.ties.values()].filter(({to}) => to === talker);
    /** @param {'count' | 'astray'} what */
    const total = (what) => heard.reduce((sum, tie) => sum + tie[what], 0);
    return [
      h('h3', {}, talker.name), h('p', {}, this.world.placeName(talker.place)),
      h('p', {}, `Spoke ${counted(talker.spoken, 'time')}, heard ${total('count')}, `,
          `misunderstood ${total('astray')}`),
    ];
  }

  /** @param {Trace} trace */
  colourOf(trace) {
    return this.byTrust ? trustColour(trace.trust) : EMOTIONS[toneOf(trace.emotion)];
  }

  /** Marks get smaller as the view widens, but never larger. */
  shrinkage() {
    return Math.min(this.viewport.camera.scale + 0.2, 1);
  }

  /** @param {Talker} talker In pixels. */
  radiusOf({spoken}) {
    return Math.min(6 + 1.8 * Math.sqrt(spoken), 16) * this.shrinkage();
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} style
   */
  disc({x, y}, radius, style) {
    const {context} = this.viewport;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = style;
    context.fill();
  }

  /** @param {number} now */
  draw(now) {
    const {context, width, height} = this.viewport;
    const moving = this.shoal.step();
    context.fillStyle = css(NIGHT);
    context.fillRect(0, 0, width, height);
    context.textAlign = 'center';
    this.drawPlaces();
    for (const tie of this.shoal.ties.values()) this.drawTie(tie);
    this.sparks = this.sparks.filter(({start}) => now < start + SPARK_MS);
    for (const {trace, start} of this.sparks) this.drawSpark(trace, (now - start) / SPARK_MS);
    for (const talker of this.shoal.talkers.values()) this.drawTalker(talker);
    return moving || this.sparks.length > 0;
  }

  drawPlaces() {
    const {viewport} = this;
    const {context, camera: {scale}} = viewport;
    for (const pool of this.shoal.pools()) {
      const {x, y} = viewport.toScreen(pool);
      const radius = pool.radius * scale;
      this.disc({x, y}, radius, css(WATER, 0.07));
      context.lineWidth = 1;
      context.strokeStyle = css(WATER, 0.2);
      context.stroke();
      context.font = `600 ${scale < LEGIBLE_SCALE ? 9 : 11}px ${FONT}`;
      context.fillStyle = css(MUTED);
      const name = clipped(this.world.placeName(pool.place), 28).toUpperCase();
      context.fillText(name, x, y - radius - 5);
    }
  }

  /** @param {Tie} tie */
  drawTie(tie) {
    const {viewport, rumour} = this;
    const {context} = viewport;
    const hearer = rumour && rumour.reached.get(tie.to.id);
    const carried = hearer && hearer.heard && hearer.first.speaker === tie.from.id && hearer.first;
    const trace = carried || tie.last;
    const [from, to] = [viewport.toScreen(tie.from), viewport.toScreen(tie.to)];
    const bold = rumour ? Boolean(carried) : tie.direct;
    const width = !bold ? 1 : carried ? 3 :
      Math.min(1 + 0.55 * Math.sqrt(tie.count), 4) * this.shrinkage();
    const control = onBow(from, to, 0.5, 0.25);
    const faint = rumour ? 0.12 : 0.25;
    context.strokeStyle = context.fillStyle = css(this.colourOf(trace), bold ? 0.85 : faint);
    context.lineWidth = width;
    context.setLineDash(bold && trace.causes.length > 0 ? [5, 5] : []);
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.quadraticCurveTo(control.x, control.y, to.x, to.y);
    context.stroke();
    context.setLineDash([]);
    if (!bold) return;

    const length = Math.max(Math.hypot(to.x - from.x, to.y - from.y), 1);
    const end = 1 - (this.radiusOf(tie.to) + 3) / length;
    const [tip, base] = [onBow(from, to, end), onBow(from, to, end - (5 + 2 * width) / length)];
    const [x, y] = [(tip.x - base.x) / 2, (tip.y - base.y) / 2];
    context.beginPath();
    context.moveTo(tip.x, tip.y);
    context.lineTo(base.x + y, base.y - x);
    context.lineTo(base.x - y, base.y + x);
    context.fill();
  }

  /**
   * @param {Trace} trace
   * @param {number} share Of its way.
   */
  drawSpark(trace, share) {
    const {viewport, shoal} = this;
    const [from, to] = [shoal.talkers.get(trace.speaker), shoal.talkers.get(trace.listener)];
    if (!from || !to || share < 0) return;
    const at = onBow(viewport.toScreen(from), viewport.toScreen(to), share);
    this.disc(at, trace.overheard ? 4 : 8, css(this.colourOf(trace), 0.22));
    this.disc(at, trace.overheard ? 1.5 : 3, css(mix(this.colourOf(trace), INK, 0.5)));
  }

  /** @param {Talker} talker */
  drawTalker(talker) {
    const {viewport, world, rumour} = this;
    const {context, camera: {scale}} = viewport;
    const at = viewport.toScreen(talker);
    const radius = this.radiusOf(talker);
    const hearer = rumour && rumour.reached.get(talker.id);
    const brightness = rumour && !hearer ? 0.3 : 1;
    const own = talker.lastSaid ? this.colourOf(talker.lastSaid) : MUTED;
    this.disc(at, radius + 2, css(hearer && !hearer.heard ? INK : NIGHT));
    this.disc(at, radius, css(mix(NIGHT, own, brightness)));
    this.disc(at, radius * 0.7, css(mix(NIGHT, own, 0.35 * brightness)));

    let y = at.y + radius;
    /** @type {(text: string, style: string) => void} */
    const write = (text, style) => {
      y += 14;
      context.strokeText(text, at.x, y);
      context.fillStyle = style;
      context.fillText(text, at.x, y);
    };
    context.font = `500 ${scale < 1 ? 10.5 : 12}px ${FONT}`;
    context.strokeStyle = css(NIGHT, 0.85);
    context.lineJoin = 'round';
    context.lineWidth = 4;
    if (scale >= LEGIBLE_SCALE) write(clipped(talker.name, 22), css(INK, brightness));
    if (!rumour || !hearer) return;
    const [version, original] = [hearer, rumour.sources[0]].map((each) => versionOf(world, each));
    if (version !== original) write(`“${clipped(version, 22)}”`, css(ALARM));
  }
}
