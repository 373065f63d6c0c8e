// The sea of dialog.

import {byId, chosenIn, fill, h, inputById} from '../dom.js';
import {EMOTIONS, ramp, swatch, trustColour} from '../palette.js';
import {whole} from '../format.js';
import {detailOf} from './exchange.js';
import {pathOf, rankingOf, rumoursIn} from './rumours.js';
import {Sea} from './graph.js';

// The graph is of this much of the latest talk, and of all of a rumour that is being followed.
const SHOWN_MS = 300000;
const MAX_EXCHANGES = 40;

export class DialogView {
  /**
   * @param {import('../world.js').World} world
   * @param {import('./log.js').Talk} talk
   * @param {import('./trends.js').Trends} trends
   */
  constructor(world, talk, trends) {
    this.world = world;
    this.talk = talk;
    this.trends = trends;
    this.sea = new Sea(world);
    /** The id of one to follow. */
    this.rumour = '';
    this.sparked = 0;
    /** What was last rendered. */
    this.state = '';
    byId('dialog').addEventListener('change', () => this.render());
  }

  /** @param {string[]} args */
  open([rumour = '']) {
    this.rumour = rumour;
    this.sparked = this.talk.count;
  }

  render() {
    const {world, talk, sea} = this;
    const topic = inputById('topic').value;
    const onlyAstray = inputById('only-misunderstood').checked;
    sea.byTrust = chosenIn('sea-colour') === 'trust';
    const state = [talk.count, world.timeMs, this.rumour, topic, onlyAstray, sea.byTrust].join();
    if (state === this.state) return;
    this.state = state;

    /** @param {import('../types.js').Trace} trace */
    const wanted = ({meant, causes}) =>
      (!topic || meant.name === topic) && (!onlyAstray || causes.length > 0);
    const traces = talk.traces.filter(wanted);
    const rumours = rumoursIn(talk.traces.filter(({meant}) => !topic || meant.name === topic));
    sea.rumour = rumours.get(this.rumour);
    const followed = sea.rumour ? talk.traces.filter(({rumour}) => rumour === this.rumour) : [];
    sea.show(traces.filter(({timeMs}) => world.timeMs - Number(timeMs) < SHOWN_MS), followed,
        talk.since(this.sparked).filter(wanted));
    this.sparked = talk.count;
    this.renderKey();

    const topics = new Set(talk.traces.map(({meant}) => meant.name));
    if (topic) topics.add(topic);
    fill(byId('topic'), h('option', {value: ''}, 'All topics'),
        [...topics].sort().map((name) => h('option', {'data-key': name, 'value': name}, name)));
    inputById('topic').value = topic;
    fill(byId('rumours'), ...this.rumour ? pathOf(world, sea.rumour) : rankingOf(world, rumours));
    fill(byId('exchanges'), (sea.rumour ? followed.filter(wanted) : traces)
        .slice(-MAX_EXCHANGES).reverse().map((trace) => detailOf(world, trace)));
    fill(byId('trends'), this.trends.render());
  }

  renderKey() {
    const {byTrust, shoal: {talkers, crowd}} = this.sea;
    fill(byId('sea-legend'), byTrust ?
      ramp((share) => trustColour(0.25 + share / 2), 'mistrust', 'trust') :
      Object.entries(EMOTIONS).map(([tone, colour]) => swatch(colour, tone)));
    const shown = crowd > talkers.size ? `${talkers.size} of ${whole(crowd)}` : crowd;
    const caption = crowd === 0 ? 'No creature has heard anything yet.' :
      `${shown} who have talked lately. A dashed line was misunderstood, a faint one overheard.` +
      (this.talk.dropped > 0 ? ' There is too much to send, so this is a sample.' : '');
    fill(byId('sea-caption'), caption);
    byId('sea-canvas').setAttribute('aria-label', caption);
  }
}
