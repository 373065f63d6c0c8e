// Draws who talks to whom.

import {byId, h, hrefTo} from '../dom.js';
import {plural, truncate} from '../format.js';
import {
  ALARM, BACKGROUND, EMOTIONS, MUTED, TEXT, css, dominantEmotion, mix, trustColour,
} from '../palette.js';
import {FONT, boundsOf} from '../surface.js';
import {REDUCED_MOTION, Viewport} from '../viewport.js';
import {ForceLayout} from './force_layout.js';
import {versionOf} from './rumours.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('../types.js').Trace} Trace
 * @typedef {import('./force_layout.js').Talker} Talker
 * @typedef {import('./force_layout.js').Edge} Edge
 */

const GROUP_COLOUR = [92, 124, 214];
const PULSE_MS = 1400;
// Below this zoom there is no room for names.
const LEGIBLE_SCALE = 0.5;

/**
 * A point on the curve between two talkers. Curves bend left, so a reply has its own line.
 * @param {Point} from
 * @param {Point} to
 * @param {number} share From 0 to 1.
 * @param {number} bend
 */
function onCurve(from, to, share, bend = 0.5 * share * (1 - share)) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  return {x: from.x + x * share + y * bend, y: from.y + y * share - x * bend};
}

export class DialogGraph {
  /** @param {import('../world.js').World} world */
  constructor(world) {
    this.world = world;
    this.layout = new ForceLayout();
    this.byTrust = false;
    /** @type {import('./rumours.js').Rumour | undefined} The rest is dimmed. */
    this.rumour = undefined;
    /** @type {{trace: Trace, start: number}[]} */
    this.pulses = [];
    /** @type {Viewport} */
    this.viewport = new Viewport(byId('graph-canvas'), {
      draw: (now) => this.draw(now),
      bounds: () => boundsOf(this.layout.groups().flatMap(({x, y, radius}) => (
        [{x: x - radius, y: y - radius}, {x: x + radius, y: y + radius}])), 0),
      describe: (at) => this.describe(this.talkerAt(at)),
      click: (at) => {
        const talker = this.talkerAt(at);
        if (talker) location.assign(hrefTo('creature', talker.id));
      },
    }, 1.7);
  }

  /**
   * @param {Trace[]} traces The traces to show, if there is room.
   * @param {Trace[]} followed The selected rumour's traces, which have priority.
   * @param {Trace[]} fresh The new traces, which are animated.
   */
  show(traces, followed, fresh) {
    const now = performance.now();
    this.layout.update(traces, followed);
    if (REDUCED_MOTION) {
      while (this.layout.step());
    } else {
      // Traces arrive once a second, so their animations are spread over the next second.
      this.pulses.push(...fresh.map((trace, i) => ({trace, start: now + 1000 * i / fresh.length})));
    }
    this.viewport.redraw();
  }

  /** @param {Point} at */
  talkerAt({x, y}) {
    const reach = 16 / this.viewport.camera.scale;
    return [...this.layout.talkers.values()]
        .find((each) => Math.hypot(each.x - x, each.y - y) < reach);
  }

  /** @param {Talker | undefined} talker */
  describe(talker) {
    if (!talker) return undefined;
    const heard = [...this.layout.edges.values()].filter(({to}) => to === talker);
    /** @param {'count' | 'distorted'} what */
    const total = (what) => heard.reduce((sum, edge) => sum + edge[what], 0);
    return [
      h('h3', {}, talker.name), h('p', {}, this.world.placeName(talker.place)),
      h('p', {}, `Spoke ${plural(talker.spoken, 'time')}, heard ${total('count')}, `,
          `misunderstood ${total('distorted')}`),
    ];
  }

  /** @param {Trace} trace */
  colourOf(trace) {
    return this.byTrust ? trustColour(trace.trust) : EMOTIONS[dominantEmotion(trace.emotion)];
  }

  /** Marks get smaller as the view widens, but never larger. */
  markScale() {
    return Math.min(this.viewport.camera.scale + 0.2, 1);
  }

  /** @param {Talker} talker In pixels. */
  radiusOf({spoken}) {
    return Math.min(6 + 1.8 * Math.sqrt(spoken), 16) * this.markScale();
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
    const moving = this.layout.step();
    context.fillStyle = css(BACKGROUND);
    context.fillRect(0, 0, width, height);
    context.textAlign = 'center';
    this.drawPlaces();
    for (const edge of this.layout.edges.values()) this.drawEdge(edge);
    this.pulses = this.pulses.filter(({start}) => now < start + PULSE_MS);
    for (const {trace, start} of this.pulses) this.drawPulse(trace, (now - start) / PULSE_MS);
    for (const talker of this.layout.talkers.values()) this.drawTalker(talker);
    return moving || this.pulses.length > 0;
  }

  drawPlaces() {
    const {viewport} = this;
    const {context, camera: {scale}} = viewport;
    for (const group of this.layout.groups()) {
      const {x, y} = viewport.toScreen(group);
      const radius = group.radius * scale;
      this.disc({x, y}, radius, css(GROUP_COLOUR, 0.07));
      context.lineWidth = 1;
      context.strokeStyle = css(GROUP_COLOUR, 0.2);
      context.stroke();
      context.font = `600 ${scale < LEGIBLE_SCALE ? 9 : 11}px ${FONT}`;
      context.fillStyle = css(MUTED);
      const name = truncate(this.world.placeName(group.place), 28).toUpperCase();
      context.fillText(name, x, y - radius - 5);
    }
  }

  /** @param {Edge} edge */
  drawEdge(edge) {
    const {viewport, rumour} = this;
    const {context} = viewport;
    const hearer = rumour && rumour.reached.get(edge.to.id);
    const carried = hearer && hearer.heard && hearer.first.speaker === edge.from.id && hearer.first;
    const trace = carried || edge.last;
    const [from, to] = [viewport.toScreen(edge.from), viewport.toScreen(edge.to)];
    const bold = rumour ? Boolean(carried) : edge.direct;
    const width = !bold ? 1 : carried ? 3 :
      Math.min(1 + 0.55 * Math.sqrt(edge.count), 4) * this.markScale();
    const control = onCurve(from, to, 0.5, 0.25);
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
    const end = 1 - (this.radiusOf(edge.to) + 3) / length;
    const [tip, base] = [onCurve(from, to, end), onCurve(from, to, end - (5 + 2 * width) / length)];
    const [x, y] = [(tip.x - base.x) / 2, (tip.y - base.y) / 2];
    context.beginPath();
    context.moveTo(tip.x, tip.y);
    context.lineTo(base.x + y, base.y - x);
    context.lineTo(base.x - y, base.y + x);
    context.fill();
  }

  /**
   * @param {Trace} trace
   * @param {number} share Of the animation, from 0 to 1.
   */
  drawPulse(trace, share) {
    const {viewport, layout} = this;
    const [from, to] = [layout.talkers.get(trace.speaker), layout.talkers.get(trace.listener)];
    if (!from || !to || share < 0) return;
    const at = onCurve(viewport.toScreen(from), viewport.toScreen(to), share);
    this.disc(at, trace.overheard ? 4 : 8, css(this.colourOf(trace), 0.22));
    this.disc(at, trace.overheard ? 1.5 : 3, css(mix(this.colourOf(trace), TEXT, 0.5)));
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
    this.disc(at, radius + 2, css(hearer && !hearer.heard ? TEXT : BACKGROUND));
    this.disc(at, radius, css(mix(BACKGROUND, own, brightness)));
    this.disc(at, radius * 0.7, css(mix(BACKGROUND, own, 0.35 * brightness)));

    let y = at.y + radius;
    /** @type {(text: string, style: string) => void} */
    const write = (text, style) => {
      y += 14;
      context.strokeText(text, at.x, y);
      context.fillStyle = style;
      context.fillText(text, at.x, y);
    };
    context.font = `500 ${scale < 1 ? 10.5 : 12}px ${FONT}`;
    context.strokeStyle = css(BACKGROUND, 0.85);
    context.lineJoin = 'round';
    context.lineWidth = 4;
    if (scale >= LEGIBLE_SCALE) write(truncate(talker.name, 22), css(TEXT, brightness));
    if (!rumour || !hearer) return;
    const [version, original] = [hearer, rumour.sources[0]].map((each) => versionOf(world, each));
    if (version !== original) write(`“${truncate(version, 22)}”`, css(ALARM));
  }
}
