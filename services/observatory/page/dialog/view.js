// The dialog view: the graph, rumours, exchanges and trends.

import {byId, checkedValue, fill, h, inputById} from '../dom.js';
import {integerText} from '../format.js';
import {EMOTIONS, ramp, swatch, trustColour} from '../palette.js';
import {detailOf} from './exchange.js';
import {DialogGraph} from './graph.js';
import {pathOf, rankingOf, rumoursIn} from './rumours.js';

// The graph shows this much recent dialog, and all of the selected rumour.
const SHOWN_MS = 300000;
const MAX_EXCHANGES = 40;

export class DialogView {
  /**
   * @param {import('../world.js').World} world
   * @param {import('./log.js').DialogLog} log
   * @param {import('./trends.js').Trends} trends
   */
  constructor(world, log, trends) {
    this.world = world;
    this.log = log;
    this.trends = trends;
    this.graph = new DialogGraph(world);
    /** The selected rumour's id. */
    this.rumour = '';
    this.animatedCount = 0;
    /** What was last rendered. */
    this.state = '';
    byId('dialog').addEventListener('change', () => this.render());
  }

  /** @param {string[]} args */
  open([rumour = '']) {
    this.rumour = rumour;
    this.animatedCount = this.log.count;
  }

  render() {
    const {world, log, graph} = this;
    const topic = inputById('topic').value;
    const onlyDistorted = inputById('only-misunderstood').checked;
    graph.byTrust = checkedValue('graph-colour') === 'trust';
    const state =
        [log.count, world.timeMs, this.rumour, topic, onlyDistorted, graph.byTrust].join();
    if (state === this.state) return;
    this.state = state;

    /** @param {import('../types.js').Trace} trace */
    const wanted = ({meant, causes}) =>
      (!topic || meant.name === topic) && (!onlyDistorted || causes.length > 0);
    const traces = log.traces.filter(wanted);
    const rumours = rumoursIn(log.traces.filter(({meant}) => !topic || meant.name === topic));
    graph.rumour = rumours.get(this.rumour);
    const followed = graph.rumour ? log.traces.filter(({rumour}) => rumour === this.rumour) : [];
    graph.show(traces.filter(({timeMs}) => world.timeMs - Number(timeMs) < SHOWN_MS), followed,
        log.since(this.animatedCount).filter(wanted));
    this.animatedCount = log.count;
    this.renderKey();

    const topics = new Set(log.traces.map(({meant}) => meant.name));
    if (topic) topics.add(topic);
    fill(byId('topic'), h('option', {value: ''}, 'All topics'),
        [...topics].sort().map((name) => h('option', {'data-key': name, 'value': name}, name)));
    inputById('topic').value = topic;
    fill(byId('rumours'), ...this.rumour ? pathOf(world, graph.rumour) : rankingOf(world, rumours));
    fill(byId('exchanges'), (graph.rumour ? followed.filter(wanted) : traces)
        .slice(-MAX_EXCHANGES).reverse().map((trace) => detailOf(world, trace)));
    fill(byId('trends'), this.trends.render());
  }

  renderKey() {
    const {byTrust, layout: {talkers, talkerCount}} = this.graph;
    fill(byId('graph-legend'), byTrust ?
      ramp((share) => trustColour(0.25 + share / 2), 'mistrust', 'trust') :
      Object.entries(EMOTIONS).map(([tone, colour]) => swatch(colour, tone)));
    const shown = talkerCount > talkers.size ?
      `${talkers.size} of ${integerText(talkerCount)}` : talkerCount;
    const caption = talkerCount === 0 ? 'No creature has heard anything yet.' :
      `${shown} who have talked lately. A dashed line was misunderstood, a faint one overheard.` +
      (this.log.dropped > 0 ? ' There is too much to send, so this is a sample.' : '');
    fill(byId('graph-caption'), caption);
    byId('graph-canvas').setAttribute('aria-label', caption);
  }
}
