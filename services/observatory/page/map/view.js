// The map, with the cluster's nodes beside it.

import {gistOf, summaryOf} from '../dialog/exchange.js';
import {byId, chosenIn, fill, h, hrefTo} from '../dom.js';
import {EMOTIONS, MUTED, css, heat, ramp, toneOf} from '../palette.js';
import {CALM, Viewport} from '../viewport.js';
import {clipped, counted, whole} from '../format.js';
import {renderNodes} from './nodes.js';
import {NAMED_SCALE, Painter} from './painter.js';
import {Sheet} from './pan_cache.js';
import {Terrain} from './geometry.js';

const CLOSE_SCALE = 104;
const CROWD = 16;
const MAX_MURMURS = 24;
const MAX_OVERHEARD = 12;

export class MapView {
  /**
   * @param {import('../world.js').World} world
   * @param {import('../dialog/log.js').Talk} talk
   */
  constructor(world, talk) {
    this.world = world;
    this.talk = talk;
    this.terrain = new Terrain(world.chart);
    /** A Place's key. */
    this.chosen = '';
    /** @type {import('./painter.js').Colouring} */
    this.colouring = {land: () => MUTED};
    /** The census and the colouring that the canvas shows. */
    this.drawn = '';
    this.sheet = new Sheet();
    this.murmured = 0;
    this.murmurs = byId('murmurs');
    /** @type {Viewport} */
    this.viewport = new Viewport(byId('map-canvas'), {
      draw: (now) => this.draw(now),
      bounds: () => this.terrain.bounds,
      describe: (at) => this.describe(this.terrain.spotAt(at)),
      click: (at) => this.choose(this.terrain.spotAt(at)),
    }, 1.25 * CLOSE_SCALE);
    byId('map-colour').addEventListener('change', () => this.render());
  }

  /** @param {string[]} args A Place to go to, or else a region. */
  open([place = '', region]) {
    const {viewport, terrain} = this;
    const spot = terrain.spots.get(place);
    const land = terrain.lands.find(({key}) => key === region);
    this.chosen = place;
    this.murmured = this.talk.count;
    viewport.resize();
    if (spot) viewport.flyTo({x: spot.x, y: spot.y, scale: CLOSE_SCALE});
    if (land) viewport.flyTo(viewport.framing(land.bounds));
  }

  /** @param {import('./layout.js').Spot | undefined} spot A second click goes inside. */
  choose(spot) {
    const key = spot ? spot.place.key : '';
    if (key && key === this.chosen) return location.assign(hrefTo('place', key));
    this.chosen = key;
    history.replaceState(null, '', key ? hrefTo('map', key) : hrefTo('map'));
    this.render();
  }

  /** @param {number} now */
  draw(now) {
    const {viewport, terrain, world, colouring} = this;
    if (this.murmurs.firstChild) this.placeMurmurs();
    return this.sheet.showOn(viewport, (surface) =>
      new Painter(surface, world, colouring, now).paint(terrain, terrain.spots.get(this.chosen)));
  }

  render() {
    const {world} = this;
    if (this.terrain.chart !== world.chart) this.terrain = new Terrain(world.chart);
    const by = chosenIn('map-colour');
    const state = [by, world.timeMs, this.chosen].join();
    if (state !== this.drawn) {
      this.drawn = state;
      fill(byId('map-legend'), this.colourBy(by));
      renderNodes(world);
      this.renderChosen();
      this.sheet.fresh = false;
      this.viewport.redraw();
    }
    this.murmur();
    const latest = this.talk.traces.filter((trace) => !trace.overheard).slice(-MAX_OVERHEARD);
    fill(byId('overheard'), latest.reverse().map((trace) => summaryOf(world, trace)),
        latest.length === 0 && h('li.note', {}, 'No creature has been spoken to yet.'));
  }

  /**
   * @param {string} by
   * @returns {import('../dom.js').Child} Its legend.
   */
  colourBy(by) {
    const {world} = this;
    const shards = [...world.shards.values()];
    /** @type {(colourOf: (shard: import('../world.js').Shard) => number[]) => void} */
    const byShard = (colourOf) => {
      const colours = new Map(shards.map((shard) => [shard.key, colourOf(shard)]));
      this.colouring = {land: (key) => colours.get(key) || MUTED};
    };
    if (by === 'load') {
      const most = Math.max(1, ...shards.map(({load}) => load));
      byShard(({load}) => heat(load / most));
      return ramp(heat, '0', `${whole(most)} messages/s in a shard`);
    }
    if (by === 'population') {
      const most = world.chart.places
          .reduce((top, {key}) => Math.max(top, world.headcount(key)), 1);
      /** @param {number} share By its root if there is a crowd, or the rest would be dark. */
      const warmth = (share) => heat(most > CROWD ? Math.sqrt(share) : share);
      this.colouring = {land: () => heat(0), place: (key) => warmth(world.headcount(key) / most)};
      return ramp(warmth, '0', `${whole(most)} in a Place`);
    }
    if (world.timeMs === 0) return undefined;
    byShard(({node}) => world.colourOf(node));
    return [
      world.nodes.map(({name}) => world.badgeOf(name)),
      shards.some(({node}) => !node) && world.badgeOf(''),
    ];
  }

  /** @param {import('./layout.js').Spot | undefined} spot */
  describe(spot) {
    const {world} = this;
    const shard = spot && world.shardOf(spot.place.key);
    if (!spot || !shard) return undefined;
    const {key} = spot.place;
    return [
      h('h3', {}, world.placeName(key)),
      h('p', {}, `${shard.name}, on `, world.badgeOf(shard.node)),
      h('p', {}, `${counted(world.creatures.get(key) || 0, 'creature')}, `,
          counted(world.players.get(key) || 0, 'player')),
    ];
  }

  renderChosen() {
    const spot = this.terrain.spots.get(this.chosen);
    byId('chosen').hidden = !spot;
    byId('to-place').setAttribute('href', spot ? hrefTo('place', this.chosen) : hrefTo('place'));
    if (!spot) return;
    fill(byId('chosen'), this.describe(spot),
        h('dl', {}, spot.place.exits.map(({direction, to}) => [
          h('dt', {}, direction),
          h('dd', {}, h('a', {href: hrefTo('map', to)}, this.world.placeName(to))),
        ])),
        h('a.button', {href: hrefTo('place', this.chosen)}, 'Look inside'));
  }

  placeMurmurs() {
    const {x, y} = this.viewport.toScreen({x: 0, y: 0});
    this.murmurs.style.translate = `${x}px ${y}px`;
    this.murmurs.style.setProperty('--scale', `${this.viewport.camera.scale}px`);
  }

  /** Shows new dialog where it was heard. These are elements, so the canvas can stay as it is. */
  murmur() {
    const {viewport, murmurs} = this;
    const latest = new Map(this.talk.since(this.murmured).filter((trace) => !trace.overheard)
        .map((trace) => [trace.place, trace]));
    this.murmured = this.talk.count;
    for (const [key, trace] of latest) {
      const spot = this.terrain.spots.get(key);
      if (CALM || !spot || murmurs.children.length >= MAX_MURMURS) continue;
      if (!viewport.shows({left: spot.x, right: spot.x, top: spot.y, bottom: spot.y})) continue;
      for (const older of murmurs.children) {
        if (older.getAttribute('data-key') === key) older.remove();
      }
      const colour = css(EMOTIONS[toneOf(trace.emotion)]);
      const murmur = h('div', {'data-key': key, '--x': spot.x, '--y': spot.y, '--colour': colour},
          viewport.camera.scale >= NAMED_SCALE &&
              h('q', {}, clipped(gistOf(this.world, trace, trace.said), 32)));
      murmurs.append(murmur);
      setTimeout(() => murmur.remove(), 4000);
      this.placeMurmurs();
    }
  }
}
