// Draws a Place with ground from above. The world's units are columns and rows.

import {truncate} from '../format.js';
import {BACKGROUND, TEXT, VERDICT_COLOURS, css} from '../palette.js';
import {FONT} from '../surface.js';

/**
 * @typedef {import('../types.js').Point} Point
 * @typedef {import('../surface.js').Surface} Surface
 * @typedef {import('./ground_image.js').GroundImage} GroundImage
 * @typedef {import('./floor_plan.js').Figure} Figure
 *
 * @typedef {object} Plan Its points are in metres.
 * @property {Figure[]} figures
 * @property {import('../types.js').Way[]} exits
 * @property {{at: Point, observer?: string}[]} crowd
 * @property {{cells: Set<number>, picture?: import('./ground_image.js').Picture}} [sight]
 *   If it is present, all other cells are dimmed.
 * @property {number} arc The observer's.
 */

const UNSEEN_ALPHA = 0.2;
// Pixels to a cell, from which labels are drawn, and then the grid and labels for what is missed.
const [LABELS_FROM, DETAIL_FROM] = [4, 12];
const ARC_CELLS = 40;
const MAX_LABELS = 40;
const EXIT = [245, 185, 96];

/** @param {number} bearing In degrees clockwise from north. */
function canvasAngle(bearing) {
  return (bearing - 90) * Math.PI / 180;
}

export class GroundPainter {
  /**
   * @param {Surface} surface
   * @param {GroundImage} image
   */
  constructor(surface, image) {
    this.surface = surface;
    this.context = surface.context;
    this.image = image;
    this.scale = surface.camera.scale;
    this.radius = Math.min(Math.max(0.35 * this.scale, 2.5), 6.5);
    /** @type {(Point & {half: number})[]} The middle of each label, and the observer's mark. */
    this.labels = [];
  }

  /** @param {Plan} plan */
  paint({figures, exits, crowd, sight, arc}) {
    const {context, surface} = this;
    context.fillStyle = css(BACKGROUND);
    context.fillRect(0, 0, surface.width, surface.height);
    this.picture(this.image.whole, sight ? UNSEEN_ALPHA : 1);
    if (sight && sight.picture) this.picture(sight.picture, 1);
    if (this.scale >= DETAIL_FROM) this.grid();
    for (const exit of exits) this.exit(exit);

    const side = Math.min(Math.max(0.5 * this.scale, 1.2), 7);
    context.fillStyle = css(TEXT, 0.55);
    for (const {at} of crowd) {
      const {x, y} = this.toScreen(at);
      if (this.shows({x, y})) context.fillRect(x - side / 2, y - side / 2, side, side);
    }
    const observer = figures.find(({verdict}) => verdict === 'self');
    if (observer && arc > 0) this.arc(observer, arc);
    const perceived = figures.filter(({verdict}) => !['self', 'missed'].includes(verdict));
    const missed = figures.filter(({verdict}) => verdict === 'missed');
    for (const figure of [...missed, ...perceived]) this.figure(figure);
    if (observer) this.figure(observer);
    if (this.scale < LABELS_FROM) return;
    if (observer) {
      this.label(observer.at, observer.label, TEXT);
      this.labels.push({...this.toScreen(observer.at), half: this.radius + 6});
    }
    for (const {position, direction} of exits) this.label(position, direction, EXIT);
    for (const {at, label, verdict} of perceived.concat(this.scale >= DETAIL_FROM ? missed : [])) {
      this.label(at, label, VERDICT_COLOURS[verdict]);
    }
  }

  /** @param {Point} point In metres. */
  toScreen(point) {
    return this.surface.toScreen(this.image.toCells(point));
  }

  /** @param {Point} point On the screen. */
  shows({x, y}) {
    return x > -10 && y > -10 && x < this.surface.width + 10 && y < this.surface.height + 10;
  }

  /**
   * @param {import('./ground_image.js').Picture} picture
   * @param {number} alpha
   */
  picture({canvas, column, row}, alpha) {
    const {context, scale} = this;
    const {x, y} = this.surface.toScreen({x: column, y: row});
    context.imageSmoothingEnabled = scale < 2;
    context.globalAlpha = alpha;
    context.drawImage(canvas, x, y, canvas.width * scale, canvas.height * scale);
    context.globalAlpha = 1;
  }

  grid() {
    const {context, surface, scale} = this;
    const corner = surface.toScreen({x: 0, y: 0});
    context.fillStyle = css(BACKGROUND, 0.3);
    for (let x = corner.x % scale; x < surface.width; x += scale) {
      context.fillRect(Math.round(x), 0, 1, surface.height);
    }
    for (let y = corner.y % scale; y < surface.height; y += scale) {
      context.fillRect(0, Math.round(y), surface.width, 1);
    }
  }

  /** @param {import('../types.js').Way} exit */
  exit({position, area}) {
    const {context, radius} = this;
    context.beginPath();
    if (area) {
      for (const {x, y} of area.corners.map((each) => this.toScreen(each))) context.lineTo(x, y);
      context.closePath();
    } else {
      const {x, y} = this.toScreen(position);
      context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
    Object.assign(context, {fillStyle: css(EXIT, 0.3), strokeStyle: css(EXIT), lineWidth: 1});
    context.fill();
    context.stroke();
  }

  /**
   * @param {Figure} observer
   * @param {number} degrees
   */
  arc({at, facing}, degrees) {
    const {context} = this;
    const {x, y} = this.toScreen(at);
    const length = ARC_CELLS * this.scale;
    const fade = context.createRadialGradient(x, y, 0, x, y, length);
    fade.addColorStop(0, css(TEXT, 0.7));
    fade.addColorStop(1, css(TEXT, 0));
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, length, canvasAngle(facing - degrees / 2), canvasAngle(facing + degrees / 2));
    context.closePath();
    Object.assign(context, {strokeStyle: fade, lineWidth: 1});
    context.stroke();
  }

  /** @param {Figure} figure */
  figure({at, creature, facing, verdict}) {
    const {context, radius} = this;
    const {x, y} = this.toScreen(at);
    if (!this.shows({x, y})) return;
    const colour = VERDICT_COLOURS[verdict];
    if (verdict === 'self') {
      context.beginPath();
      context.arc(x, y, radius + 6, 0, 2 * Math.PI);
      context.fillStyle = css(colour, 0.2);
      context.fill();
    }
    context.beginPath();
    if (creature) {
      // A drop, whose tip points the way that it faces.
      const angle = canvasAngle(facing);
      context.arc(x, y, radius, angle + 1, angle - 1);
      context.lineTo(x + 1.85 * radius * Math.cos(angle), y + 1.85 * radius * Math.sin(angle));
      context.closePath();
    } else {
      context.rect(x - 0.65 * radius, y - 0.65 * radius, 1.3 * radius, 1.3 * radius);
    }
    Object.assign(context, {fillStyle: css(colour), strokeStyle: css(colour), lineWidth: 1.5});
    if (verdict === 'missed') {
      context.stroke();
    } else {
      context.fill();
    }
  }

  /**
   * It is left out if there is no room.
   * @param {Point} at In metres.
   * @param {string} words
   * @param {import('../palette.js').Colour} colour
   */
  label(at, words, colour) {
    const {context, labels} = this;
    const mark = this.toScreen(at);
    if (!this.shows(mark) || labels.length >= MAX_LABELS) return;
    const text = truncate(words, 26);
    const half = 3.1 * text.length;
    const free = [1, -1].map((side) => ({x: mark.x, y: mark.y + side * (this.radius + 13), half}))
        .find(({x, y}) => labels.every((other) =>
          Math.abs(other.y - y) > 13 || Math.abs(other.x - x) > other.half + half));
    if (!free) return;
    labels.push(free);
    Object.assign(context, {
      font: `11px ${FONT}`, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round',
      fillStyle: css(colour), strokeStyle: css(BACKGROUND, 0.8), lineWidth: 3,
    });
    context.strokeText(text, free.x, free.y);
    context.fillText(text, free.x, free.y);
  }
}
