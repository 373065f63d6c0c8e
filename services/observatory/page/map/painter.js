// Draws one frame of the map. What is out of sight is skipped, and detail comes with zoom.

import {truncate} from '../format.js';
import {BACKGROUND, MUTED, TEXT, css, mix} from '../palette.js';
import {FONT} from '../surface.js';
import {REDUCED_MOTION} from '../viewport.js';
import {exitPaths} from './geometry.js';

/**
 * @typedef {import('../palette.js').Colour} Colour
 * @typedef {import('./layout.js').Site} Site
 * @typedef {import('./geometry.js').RegionShape} RegionShape
 * @typedef {{shape: (region: string) => Colour, place?: (key: string) => Colour}} Colouring
 *   With no `place`, a Place has its region's colour.
 */

// In pixels per cell: the scales from which Places are drawn round, and with names.
const ROUND_SCALE = 22;
export const NAMED_SCALE = 62;
const FADE_MS = 1500;
const MOVE_SHOWN_MS = 8000;
const MAX_DOTS = 14;

/**
 * @param {string} name
 * @param {number} width In characters.
 * @param {number} most Lines.
 * @returns {string[]}
 */
function linesOf(name, width, most) {
  const gap = name.length > width && most > 1 ? name.lastIndexOf(' ', width) : -1;
  if (gap <= 0) return [truncate(name, width)];
  return [name.slice(0, gap), ...linesOf(name.slice(gap + 1), width, most - 1)];
}

export class Painter {
  /**
   * @param {import('../surface.js').Surface} surface
   * @param {import('../world.js').World} world
   * @param {Colouring} colouring
   * @param {number} now
   */
  constructor(surface, world, colouring, now) {
    this.surface = surface;
    this.context = surface.context;
    this.scale = surface.camera.scale;
    this.radius = Math.min(Math.max(0.17 * this.scale, 1.2), 10);
    this.world = world;
    this.colouring = colouring;
    this.now = now;
    /** Each shard's latest move, if it is recent. */
    this.moves = new Map(world.moves.filter((move) => now - move.seenAt < MOVE_SHOWN_MS)
        .reverse().map((move) => [move.shard, move]));
    /** @type {number[][]} Left, top, right and bottom of each region's name so far. */
    this.labelled = [];
  }

  /**
   * @param {import('./geometry.js').MapGeometry} geometry
   * @param {Site | undefined} chosen
   * @returns {boolean} Whether something is in motion.
   */
  paint(geometry, chosen) {
    const {context, surface} = this;
    context.fillStyle = css(BACKGROUND);
    context.fillRect(0, 0, surface.width, surface.height);
    const shapes = geometry.shapes.filter((shape) => surface.shows(shape.bounds));
    this.inCells(() => {
      for (const shape of shapes) this.paintRegion(shape);
      this.paintExits(geometry.borders, MUTED);
      if (chosen) this.paintExits(exitPaths(chosen.links, geometry.cells), TEXT, 1);
    });
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    for (const shape of shapes) this.paintPlaces(shape);
    if (chosen) this.circle(surface.toScreen(chosen), this.radius + 9, css(TEXT), 2);
    for (const shape of shapes.filter(({key}) => this.moves.has(key))) this.paintName(shape);
    for (const shape of shapes.filter(({key}) => !this.moves.has(key))) this.paintName(shape);
    return !REDUCED_MOTION && this.moves.size > 0;
  }

  /** @param {() => void} paint */
  inCells(paint) {
    const {x, y} = this.surface.toScreen({x: 0, y: 0});
    this.context.save();
    this.context.transform(this.scale, 0, 0, this.scale, x, y);
    paint();
    this.context.restore();
  }

  /** @param {RegionShape} shape A shard that has moved fades from its old node's colour. */
  colourOf({key}) {
    const colour = this.colouring.shape(key);
    const move = this.moves.get(key);
    if (!move || REDUCED_MOTION) return colour;
    const faded = Math.min((this.now - move.seenAt) / FADE_MS, 1);
    return mix(this.world.colourOf(move.from), colour, faded);
  }

  /** @param {RegionShape} shape */
  backgroundOf(shape) {
    return css(mix(BACKGROUND, this.colourOf(shape), this.moves.has(shape.key) ? 0.26 : 0.15));
  }

  /** @param {RegionShape} shape */
  paintRegion(shape) {
    const {context} = this;
    const colour = this.colourOf(shape);
    const move = this.moves.get(shape.key);
    if (move && !REDUCED_MOTION) {
      const wave = (this.now - move.seenAt) / (MOVE_SHOWN_MS / 5) % 1;
      context.lineJoin = 'round';
      context.lineWidth = (4 + 30 * wave) / this.scale;
      context.strokeStyle = css(this.world.colourOf(move.to), 0.7 * (1 - wave));
      context.stroke(shape.outline);
    }
    context.fillStyle = this.backgroundOf(shape);
    context.fill(shape.outline);
    context.lineWidth = 1 / this.scale / devicePixelRatio;
    context.strokeStyle = css(colour, 0.5);
    context.stroke(shape.outline);
    this.paintExits(shape.paths, colour);
  }

  /**
   * @param {import('./geometry.js').ExitPaths} paths
   * @param {Colour} colour
   * @param {number} [alpha]
   */
  paintExits({roads, stairs, arcs, arrows}, colour, alpha) {
    const {context, scale} = this;
    // A line of one pixel is many times quicker to draw than a wider one.
    const onePixel = 1 / scale / devicePixelRatio;
    context.lineWidth = onePixel;
    context.strokeStyle = css(colour, alpha || 0.3);
    context.stroke(arcs);
    context.lineWidth = scale < NAMED_SCALE ? onePixel : 2 / scale;
    context.strokeStyle = context.fillStyle = css(colour, alpha || 0.6);
    context.stroke(roads);
    if (scale >= ROUND_SCALE) {
      context.fill(arrows);
      context.setLineDash([3 / scale, 4 / scale]);
    }
    context.stroke(stairs);
    context.setLineDash([]);
  }

  /**
   * @param {import('../types.js').Point} centre
   * @param {number} radius
   * @param {string} style
   * @param {number} [width] The line width. Without one the circle is filled.
   */
  circle({x, y}, radius, style, width) {
    const {context} = this;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    if (width) {
      context.lineWidth = width;
      context.strokeStyle = style;
      context.stroke();
    } else {
      context.fillStyle = style;
      context.fill();
    }
  }

  /** @param {RegionShape} shape */
  paintPlaces(shape) {
    const {context, surface, world, colouring, scale} = this;
    const colour = this.colourOf(shape);
    const [occupied, empty] = [css(colour), css(mix(BACKGROUND, colour, 0.55))];
    let style = '';
    for (const site of shape.sites) {
      const at = surface.toScreen(site);
      if (Math.min(at.x, at.y, surface.width - at.x, surface.height - at.y) < -scale) continue;
      const {key} = site.place;
      const heads = world.headcount(key);
      const own = colouring.place ? css(colouring.place(key)) : heads > 0 ? occupied : empty;
      const radius = this.radius * (heads === 0 ? 0.8 : colouring.place ? 1.4 : 1.1);
      if (scale >= ROUND_SCALE) {
        this.circle(at, radius, own);
      } else {
        if (own !== style) context.fillStyle = style = own;
        context.fillRect(at.x - radius, at.y - radius, 2 * radius, 2 * radius);
      }
      if (scale >= NAMED_SCALE) {
        this.paintCloseUp(key, at, radius, own, this.backgroundOf(shape));
      } else if (world.players.has(key)) {
        this.circle(at, radius + 2.5, css(TEXT), 1);
      }
    }
  }

  /**
   * A Place's name, and a dot for each of the first few in it. Players' are white.
   * @param {string} key
   * @param {import('../types.js').Point} at
   * @param {number} radius
   * @param {string} style
   * @param {string} background The background's style.
   */
  paintCloseUp(key, at, radius, style, background) {
    const {context, world} = this;
    const players = world.players.get(key) || 0;
    for (let i = 0; i < Math.min(world.headcount(key), MAX_DOTS); ++i) {
      const angle = 2 * Math.PI * (i + 0.5) / MAX_DOTS;
      const orbit = radius + 5;
      const dot = {x: at.x + orbit * Math.sin(angle), y: at.y - orbit * Math.cos(angle)};
      this.circle(dot, i < players ? 2.6 : 1.9, i < players ? '#fff' : style);
    }
    context.font = `11px ${FONT}`;
    linesOf(world.placeName(key), Math.floor(this.scale / 5.8), 3).forEach((line, i) => {
      const y = at.y + this.radius + 16 + 12 * i;
      // A road to the south would run through the text.
      context.fillStyle = background;
      context.fillRect(at.x - 2, y - 6, 4, 12);
      context.fillStyle = css(TEXT, 0.88);
      context.fillText(line, at.x, y, this.scale - 4);
    });
  }

  /** @param {RegionShape} shape Its name is left out where another is in the way. */
  paintName(shape) {
    const {context, scale} = this;
    const shard = this.world.shards.get(shape.key);
    const move = this.moves.get(shape.key);
    const close = scale >= ROUND_SCALE;
    const {x, y} =
        this.surface.toScreen(close ? {x: shape.top.x, y: shape.top.y - 0.73} : shape.middle);
    const name = truncate(shard ? shard.name : shape.key, 28);
    const text = move ? `${name} → ${truncate(move.to, 20)}` : name;
    context.font = `600 11px ${FONT}`;
    const half = context.measureText(text).width / 2 + 8;
    const box = [x - half, y - 10, x + half, y + 10];
    if (this.labelled.some(([left, top, right, bottom]) =>
      left < box[2] && right > box[0] && top < box[3] && bottom > box[1])) return;
    this.labelled.push(box);

    const colour = move ? this.world.colourOf(move.to) : this.colourOf(shape);
    context.beginPath();
    context.arc(x - half + 10, y, 10, Math.PI / 2, -Math.PI / 2);
    context.arc(x + half - 10, y, 10, -Math.PI / 2, Math.PI / 2);
    context.fillStyle =
        move ? css(colour) : close ? css(mix(BACKGROUND, colour, 0.24)) : css(BACKGROUND, 0.7);
    context.fill();
    context.fillStyle = css(move ? BACKGROUND : mix(colour, TEXT, 0.45));
    context.fillText(text, x, y + 0.5);
  }
}
