// The map, with the cluster's nodes beside it.

import {dialogText, summaryOf} from '../dialog/exchange.js';
import {byId, checkedValue, fill, h, hrefTo} from '../dom.js';
import {integerText, plural, truncate} from '../format.js';
import {EMOTIONS, MUTED, css, dominantEmotion, heat, ramp} from '../palette.js';
import {REDUCED_MOTION, Viewport} from '../viewport.js';
import {MapGeometry} from './geometry.js';
import {renderNodes} from './nodes.js';
import {NAMED_SCALE, Painter} from './painter.js';
import {PanCache} from './pan_cache.js';

const CLOSE_SCALE = 104;
const CROWD = 16;
const MAX_BUBBLES = 24;
const MAX_OVERHEARD = 12;

export class MapView {
  /**
   * @param {import('../world.js').World} world
   * @param {import('../dialog/log.js').DialogLog} log
   */
  constructor(world, log) {
    this.world = world;
    this.log = log;
    this.geometry = new MapGeometry(world.chart);
    /** A Place's key. */
    this.chosen = '';
    /** @type {import('./painter.js').Colouring} */
    this.colouring = {shape: () => MUTED};
    /** The census and the colouring that the canvas shows. */
    this.drawn = '';
    this.panCache = new PanCache();
    this.shownCount = 0;
    this.bubbles = byId('bubbles');
    /** @type {Viewport} */
    this.viewport = new Viewport(byId('map-canvas'), {
      draw: (now) => this.draw(now),
      bounds: () => this.geometry.bounds,
      describe: (at) => this.describe(this.geometry.siteAt(at)),
      click: (at) => this.choose(this.geometry.siteAt(at)),
    }, 1.25 * CLOSE_SCALE);
    byId('map-colour').addEventListener('change', () => this.render());
  }

  /** @param {string[]} args A Place to go to, or else a region. */
  open([place = '', region]) {
    const {viewport, geometry} = this;
    const site = geometry.sites.get(place);
    const shape = geometry.shapes.find(({key}) => key === region);
    this.chosen = place;
    this.shownCount = this.log.count;
    viewport.resize();
    if (site) viewport.flyTo({x: site.x, y: site.y, scale: CLOSE_SCALE});
    if (shape) viewport.flyTo(viewport.cameraFor(shape.bounds));
  }

  /** @param {import('./layout.js').Site | undefined} site A second click goes inside. */
  choose(site) {
    const key = site ? site.place.key : '';
    if (key && key === this.chosen) return location.assign(hrefTo('place', key));
    this.chosen = key;
    history.replaceState(null, '', key ? hrefTo('map', key) : hrefTo('map'));
    this.render();
  }

  /** @param {number} now */
  draw(now) {
    const {viewport, geometry, world, colouring} = this;
    if (this.bubbles.firstChild) this.positionBubbles();
    return this.panCache.showOn(viewport, (surface) =>
      new Painter(surface, world, colouring, now).paint(geometry, geometry.sites.get(this.chosen)));
  }

  render() {
    const {world} = this;
    if (this.geometry.chart !== world.chart) this.geometry = new MapGeometry(world.chart);
    const by = checkedValue('map-colour');
    const state = [by, world.timeMs, this.chosen].join();
    if (state !== this.drawn) {
      this.drawn = state;
      fill(byId('map-legend'), this.colourBy(by));
      renderNodes(world);
      this.renderChosen();
      this.panCache.fresh = false;
      this.viewport.redraw();
    }
    this.showBubbles();
    const latest = this.log.traces.filter((trace) => !trace.overheard).slice(-MAX_OVERHEARD);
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
      this.colouring = {shape: (key) => colours.get(key) || MUTED};
    };
    if (by === 'load') {
      const most = Math.max(1, ...shards.map(({load}) => load));
      byShard(({load}) => heat(load / most));
      return ramp(heat, '0', `${integerText(most)} messages/s in a shard`);
    }
    if (by === 'population') {
      const most = world.chart.places
          .reduce((top, {key}) => Math.max(top, world.headcount(key)), 1);
      /** @param {number} share Square-rooted if there is a crowd, or the rest would be dark. */
      const colourAt = (share) => heat(most > CROWD ? Math.sqrt(share) : share);
      this.colouring =
          {shape: () => heat(0), place: (key) => colourAt(world.headcount(key) / most)};
      return ramp(colourAt, '0', `${integerText(most)} in a Place`);
    }
    if (world.timeMs === 0) return undefined;
    byShard(({node}) => world.colourOf(node));
    return [
      world.nodes.map(({name}) => world.badgeOf(name)),
      shards.some(({node}) => !node) && world.badgeOf(''),
    ];
  }

  /** @param {import('./layout.js').Site | undefined} site */
  describe(site) {
    const {world} = this;
    const shard = site && world.shardOf(site.place.key);
    if (!site || !shard) return undefined;
    const {key} = site.place;
    return [
      h('h3', {}, world.placeName(key)),
      h('p', {}, `${shard.name}, on `, world.badgeOf(shard.node)),
      h('p', {}, `${plural(world.creatures.get(key) || 0, 'creature')}, `,
          plural(world.players.get(key) || 0, 'player')),
    ];
  }

  renderChosen() {
    const site = this.geometry.sites.get(this.chosen);
    byId('chosen').hidden = !site;
    byId('to-place').setAttribute('href', site ? hrefTo('place', this.chosen) : hrefTo('place'));
    if (!site) return;
    fill(byId('chosen'), this.describe(site),
        h('dl', {}, site.place.exits.map(({direction, to}) => [
          h('dt', {}, direction),
          h('dd', {}, h('a', {href: hrefTo('map', to)}, this.world.placeName(to))),
        ])),
        h('a.button', {href: hrefTo('place', this.chosen)}, 'Look inside'));
  }

  positionBubbles() {
    const {x, y} = this.viewport.toScreen({x: 0, y: 0});
    this.bubbles.style.translate = `${x}px ${y}px`;
    this.bubbles.style.setProperty('--scale', `${this.viewport.camera.scale}px`);
  }

  /** Shows new dialog where it was heard. Bubbles are elements, so they need no repaint. */
  showBubbles() {
    const {viewport, bubbles} = this;
    const latest = new Map(this.log.since(this.shownCount).filter((trace) => !trace.overheard)
        .map((trace) => [trace.place, trace]));
    this.shownCount = this.log.count;
    for (const [key, trace] of latest) {
      const site = this.geometry.sites.get(key);
      if (REDUCED_MOTION || !site || bubbles.children.length >= MAX_BUBBLES) continue;
      if (!viewport.shows({left: site.x, right: site.x, top: site.y, bottom: site.y})) continue;
      for (const older of bubbles.children) {
        if (older.getAttribute('data-key') === key) older.remove();
      }
      const colour = css(EMOTIONS[dominantEmotion(trace.emotion)]);
      const bubble = h('div', {'data-key': key, '--x': site.x, '--y': site.y, '--colour': colour},
          viewport.camera.scale >= NAMED_SCALE &&
              h('q', {}, truncate(dialogText(this.world, trace, trace.said), 32)));
      bubbles.append(bubble);
      setTimeout(() => bubble.remove(), 4000);
      this.positionBubbles();
    }
  }
}
