// Draws one frame of the map. What is out of sight is skipped, and detail comes with zoom.

import {INK, MUTED, NIGHT, css, mix} from '../palette.js';
import {FONT} from '../surface.js';
import {CALM} from '../viewport.js';
import {clipped} from '../format.js';
import {waysOf} from './geometry.js';

/**
 * @typedef {import('../palette.js').Colour} Colour
 * @typedef {import('./layout.js').Spot} Spot
 * @typedef {import('./geometry.js').Land} Land
 * @typedef {{land: (region: string) => Colour, place?: (key: string) => Colour}} Colouring
 *   With no `place`, a Place has its region's colour.
 */

// In pixels to a cell: from here on Places are round, and from here on they have names.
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
  if (gap <= 0) return [clipped(name, width)];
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
    /** The latest of each shard that has just moved. */
    this.moves = new Map(world.moves.filter((move) => now - move.seenAt < MOVE_SHOWN_MS)
        .reverse().map((move) => [move.shard, move]));
    /** @type {number[][]} Left, top, right and bottom of each region's name so far. */
    this.labelled = [];
  }

  /**
   * @param {import('./geometry.js').Terrain} terrain
   * @param {Spot | undefined} chosen
   * @returns {boolean} Whether something is in motion.
   */
  paint(terrain, chosen) {
    const {context, surface} = this;
    context.fillStyle = css(NIGHT);
    context.fillRect(0, 0, surface.width, surface.height);
    const lands = terrain.lands.filter((land) => surface.shows(land.bounds));
    this.inCells(() => {
      for (const land of lands) this.paintLand(land);
      this.paintWays(terrain.borders, MUTED);
      if (chosen) this.paintWays(waysOf(chosen.links, terrain.cells), INK, 1);
    });
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    for (const land of lands) this.paintPlaces(land);
    if (chosen) this.circle(surface.toScreen(chosen), this.radius + 9, css(INK), 2);
    for (const land of lands.filter(({key}) => this.moves.has(key))) this.paintName(land);
    for (const land of lands.filter(({key}) => !this.moves.has(key))) this.paintName(land);
    return !CALM && this.moves.size > 0;
  }

  /** @param {() => void} paint */
  inCells(paint) {
    const {x, y} = this.surface.toScreen({x: 0, y: 0});
    this.context.save();
    this.context.transform(this.scale, 0, 0, this.scale, x, y);
    paint();
    this.context.restore();
  }

  /** @param {Land} land A shard that has moved fades from its old node's colour. */
  colourOf({key}) {
    const colour = this.colouring.land(key);
    const move = this.moves.get(key);
    if (!move || CALM) return colour;
    const faded = Math.min((this.now - move.seenAt) / FADE_MS, 1);
    return mix(this.world.colourOf(move.from), colour, faded);
  }

  /** @param {Land} land */
  groundOf(land) {
    return css(mix(NIGHT, this.colourOf(land), this.moves.has(land.key) ? 0.26 : 0.15));
  }

  /** @param {Land} land */
  paintLand(land) {
    const {context} = this;
    const colour = this.colourOf(land);
    const move = this.moves.get(land.key);
    if (move && !CALM) {
      const wave = (this.now - move.seenAt) / (MOVE_SHOWN_MS / 5) % 1;
      context.lineJoin = 'round';
      context.lineWidth = (4 + 30 * wave) / this.scale;
      context.strokeStyle = css(this.world.colourOf(move.to), 0.7 * (1 - wave));
      context.stroke(land.coast);
    }
    context.fillStyle = this.groundOf(land);
    context.fill(land.coast);
    context.lineWidth = 1 / this.scale / devicePixelRatio;
    context.strokeStyle = css(colour, 0.5);
    context.stroke(land.coast);
    this.paintWays(land.ways, colour);
  }

  /**
   * @param {import('./geometry.js').Ways} ways
   * @param {Colour} colour
   * @param {number} [alpha]
   */
  paintWays({roads, stairs, arcs, arrows}, colour, alpha) {
    const {context, scale} = this;
    // A line of one pixel is many times quicker to draw than a wider one.
    const hair = 1 / scale / devicePixelRatio;
    context.lineWidth = hair;
    context.strokeStyle = css(colour, alpha || 0.3);
    context.stroke(arcs);
    context.lineWidth = scale < NAMED_SCALE ? hair : 2 / scale;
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
   * @param {number} [width] Of its line. Without one it is filled.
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

  /** @param {Land} land */
  paintPlaces(land) {
    const {context, surface, world, colouring, scale} = this;
    const colour = this.colourOf(land);
    const [lively, empty] = [css(colour), css(mix(NIGHT, colour, 0.55))];
    let style = '';
    for (const spot of land.spots) {
      const at = surface.toScreen(spot);
      if (Math.min(at.x, at.y, surface.width - at.x, surface.height - at.y) < -scale) continue;
      const {key} = spot.place;
      const heads = world.headcount(key);
      const own = colouring.place ? css(colouring.place(key)) : heads > 0 ? lively : empty;
      const radius = this.radius * (heads === 0 ? 0.8 : colouring.place ? 1.4 : 1.1);
      if (scale >= ROUND_SCALE) {
        this.circle(at, radius, own);
      } else {
        if (own !== style) context.fillStyle = style = own;
        context.fillRect(at.x - radius, at.y - radius, 2 * radius, 2 * radius);
      }
      if (scale >= NAMED_SCALE) {
        this.paintCloseUp(key, at, radius, own, this.groundOf(land));
      } else if (world.players.has(key)) {
        this.circle(at, radius + 2.5, css(INK), 1);
      }
    }
  }

  /**
   * A Place's name, and a dot for each of the first few in it. Players' are white.
   * @param {string} key
   * @param {import('../types.js').Point} at
   * @param {number} radius
   * @param {string} style
   * @param {string} ground The style of what is under it.
   */
  paintCloseUp(key, at, radius, style, ground) {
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
      // A road to the south would run through it.
      context.fillStyle = ground;
      context.fillRect(at.x - 2, y - 6, 4, 12);
      context.fillStyle = css(INK, 0.88);
      context.fillText(line, at.x, y, this.scale - 4);
    });
  }

  /** @param {Land} land Its name is left out where another is in the way. */
  paintName(land) {
    const {context, scale} = this;
    const shard = this.world.shards.get(land.key);
    const move = this.moves.get(land.key);
    const close = scale >= ROUND_SCALE;
    const {x, y} =
        this.surface.toScreen(close ? {x: land.top.x, y: land.top.y - 0.73} : land.middle);
    const name = clipped(shard ? shard.name : land.key, 28);
    const text = move ? `${name} → ${clipped(move.to, 20)}` : name;
    context.font = `600 11px ${FONT}`;
    const half = context.measureText(text).width / 2 + 8;
    const box = [x - half, y - 10, x + half, y + 10];
    if (this.labelled.some(([left, top, right, bottom]) =>
      left < box[2] && right > box[0] && top < box[3] && bottom > box[1])) return;
    this.labelled.push(box);

    const colour = move ? this.world.colourOf(move.to) : this.colourOf(land);
    context.beginPath();
    context.arc(x - half + 10, y, 10, Math.PI / 2, -Math.PI / 2);
    context.arc(x + half - 10, y, 10, -Math.PI / 2, Math.PI / 2);
    context.fillStyle =
        move ? css(colour) : close ? css(mix(NIGHT, colour, 0.24)) : css(NIGHT, 0.7);
    context.fill();
    context.fillStyle = css(move ? NIGHT : mix(colour, INK, 0.45));
    context.fillText(text, x, y + 0.5);
  }
}
