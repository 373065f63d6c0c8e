// Signing in, choosing a view, and refreshing it.

import {ApiError, Poller, api, token} from './api.js';
import {CreatureView} from './creature.js';
import {DialogLog} from './dialog/log.js';
import {Trends} from './dialog/trends.js';
import {DialogView} from './dialog/view.js';
import {byId, fill, h, inputById} from './dom.js';
import {capitalize, integerText} from './format.js';
import {MapView} from './map/view.js';
import {PlaceView} from './place/view.js';
import {Search} from './search.js';
import {World, sum} from './world.js';

const CENSUS_MS = 2000;
const REFRESH_MS = 1000;

function signOut() {
  token.forget();
  location.reload();
}

/** @param {Error | undefined} error */
function isUnauthorized(error) {
  return error instanceof ApiError && error.status === 401;
}

/** The view's name, and its arguments. */
function route() {
  try {
    return location.hash.slice(1).split('/').map(decodeURIComponent);
  } catch {
    return [];
  }
}

class Observatory {
  /** @param {import('./types.js').Chart} chart */
  constructor(chart) {
    this.world = new World(chart);
    this.log = new DialogLog();
    this.trends = new Trends(this.world, this.log);
    const map = new MapView(this.world, this.log);
    /** @type {[string, import('./types.js').View][]} */
    this.views = [
      ['map', map],
      ['place', new PlaceView(this.world)],
      ['creature', new CreatureView(this.world)],
      ['dialog', new DialogView(this.world, this.log, this.trends)],
    ];
    /** @type {import('./types.js').View} */
    this.view = map;
    this.search = new Search(this.world);
    /** The last census failed. The node may come back with other files as the same revision. */
    this.interrupted = false;

    // Separate pollers, so that one slow call does not delay the others.
    const render = () => this.render();
    this.viewPoller =
        new Poller(REFRESH_MS, async () => this.view.fetch && this.view.fetch(), render);
    this.pollers = [
      new Poller(CENSUS_MS, () => this.updateCensus(), render),
      new Poller(REFRESH_MS, () => this.log.fetchNew(), render),
      this.viewPoller,
    ];
  }

  start() {
    byId('sign-in').hidden = true;
    byId('app').hidden = false;
    byId('sign-out').addEventListener('click', signOut);
    addEventListener('hashchange', () => this.navigate());
    // A link to the current URL fires no hashchange, but must still recentre the map.
    document.addEventListener('click', ({target}) => {
      const link = target instanceof Element && target.closest('a');
      if (link && link.getAttribute('href') === location.hash) this.navigate();
    });
    this.navigate();
    for (const poller of this.pollers) poller.poll();
  }

  navigate() {
    const [name, ...args] = route();
    this.view = (this.views.find(([each]) => each === name) || this.views[0])[1];
    for (const [each, view] of this.views) {
      byId(each).hidden = view !== this.view;
      byId(`to-${each}`).setAttribute('aria-current', view === this.view ? 'page' : 'false');
    }
    this.view.open(args);
    this.render();
    this.viewPoller.poll();
  }

  async updateCensus() {
    const {world} = this;
    const {interrupted} = this;
    this.interrupted = true;
    const census = await api.census();
    const {world: name, revision} = census.status;
    if (interrupted || name !== world.chart.name || revision !== world.chart.revision) {
      world.setChart(await api.chart());
    }
    this.interrupted = false;
    world.updateCensus(census);
    this.trends.record();
  }

  render() {
    const {world} = this;
    const failure = this.pollers.map((poller) => poller.failure).find(Boolean);
    // Signing in again then fails, and says why.
    if (isUnauthorized(failure)) return location.reload();
    byId('error-banner').hidden = !failure;
    if (failure) {
      fill(byId('error-banner'), `${capitalize(failure.message)}. What is shown may be old.`);
    }

    document.title = `${world.chart.name}: Umwelt observatory`;
    fill(byId('world-name'), world.chart.name, h('small', {}, `revision ${world.chart.revision}`));
    fill(byId('totals'), Object.entries({
      nodes: world.nodes.length,
      Places: world.places.size,
      creatures: sum(world.creatures.values()),
      players: sum(world.players.values()),
    }).map(([what, count]) => h(
        'span', {}, h('b', {}, integerText(count)), ' ', count === 1 ? what.slice(0, -1) : what)));
    this.view.render();
  }
}

/** @param {string} [ifWrong] Replaces the node's error message for a wrong token. */
async function signIn(ifWrong) {
  const chart = await api.chart().catch((/** @type {Error} */ error) => error);
  if (!(chart instanceof Error)) return new Observatory(chart).start();
  token.forget();
  askForToken(isUnauthorized(chart) && ifWrong || `${capitalize(chart.message)}.`);
}

/** @param {string} error Why the last token was rejected. */
function askForToken(error) {
  const form = byId('sign-in');
  const input = inputById('token');
  fill(byId('sign-in-error'), error);
  form.hidden = false;
  input.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    input.value = '';
    // Nothing else can go in a header.
    if (!/^[!-~]+$/.test(typed)) return askForToken('A token is printable ASCII, with no blanks.');
    token.set(typed);
    signIn();
  };
}

if (token.get()) {
  signIn('The token has changed. A node that makes its own does so at each start.');
} else {
  askForToken('');
}
