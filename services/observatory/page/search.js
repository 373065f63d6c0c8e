// The search box. Places and regions are found in the chart, and creatures by the nodes.

import {api} from './api.js';
import {byId, fill, h, hrefTo, inputById} from './dom.js';

/** @typedef {{href: string, title: string, detail: string}} Result */

const MAX_PLACES = 8;
// Each search for creatures wakes every Place, so it waits for a pause in the typing.
const PAUSE_MS = 300;

/**
 * @template {{key: string, name: string}} T
 * @param {T[]} entries
 * @param {string} text In lower case.
 * @returns {T[]} Exact matches first.
 */
function matching(entries, text) {
  const found = entries.filter(({key, name}) => `${key}\n${name}`.toLowerCase().includes(text));
  /** @param {T} entry */
  const exact = ({key, name}) => Number(key.toLowerCase() === text || name.toLowerCase() === text);
  return found.sort((a, b) => exact(b) - exact(a));
}

export class Search {
  /** @param {import('./world.js').World} world */
  constructor(world) {
    this.world = world;
    this.input = inputById('search');
    this.list = byId('matches');
    /** @type {Result[]} */
    this.results = [];
    this.highlighted = 0;
    this.note = '';
    this.timer = 0;

    this.input.addEventListener('input', () => this.find());
    this.input.addEventListener('focus', () => this.find());
    this.input.addEventListener('blur', () => this.render());
    this.input.addEventListener('keydown', (event) => this.key(event));
    // Otherwise the box would lose focus, which hides the list before the click.
    this.list.addEventListener('mousedown', (event) => event.preventDefault());
    this.list.addEventListener('click', () => this.close());
    document.addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target === this.input) return;
      event.preventDefault();
      this.input.focus();
    });
  }

  text() {
    return this.input.value.trim().toLowerCase();
  }

  find() {
    const {world} = this;
    const text = this.text();
    clearTimeout(this.timer);
    this.highlighted = 0;
    this.note = 'Looking for creatures…';
    this.results = !text ? [] : [
      ...matching(world.chart.places, text).slice(0, MAX_PLACES).map(({key, region}) => (
        {href: hrefTo('map', key), title: world.placeName(key), detail: `${key}, in ${region}`})),
      ...matching(world.chart.regions, text).slice(0, MAX_PLACES / 2).map(({key, name}) => (
        {href: hrefTo('map', '', key), title: name || key, detail: 'region'})),
    ];
    if (text) this.timer = setTimeout(() => this.findCreatures(text), PAUSE_MS);
    this.render();
  }

  /** @param {string} text */
  async findCreatures(text) {
    const {world} = this;
    const asked = this.results;
    const answer = await api.search(text).catch((/** @type {Error} */ error) => error);
    if (asked !== this.results) return;
    if (answer instanceof Error) {
      this.note = `Creatures cannot be found: ${answer.message}.`;
    } else {
      asked.push(...answer.matches.map((match) => ({
        href: hrefTo('creature', match.id),
        title: world.nameOf(match),
        detail: `${match.player ? 'player' : 'creature'}, in ${world.placeName(match.place)}`,
      })));
      if (/^\d+$/.test(text)) {
        asked.push({href: hrefTo('creature', text), title: `Entity ${text}`, detail: 'by id'});
      }
      this.note = asked.length > 0 ? '' : 'Nothing is called that.';
    }
    this.render();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const count = this.results.length;
    if (event.key === 'Escape') {
      this.close();
    } else if (event.key === 'Enter' && count > 0) {
      /** @type {HTMLElement} */ (this.list.children[this.highlighted]).click();
    } else if (['ArrowDown', 'ArrowUp'].includes(event.key) && count > 0) {
      event.preventDefault();
      this.highlighted = (this.highlighted + (event.key === 'ArrowUp' ? count - 1 : 1)) % count;
      this.render();
      this.list.children[this.highlighted].scrollIntoView({block: 'nearest'});
    }
  }

  close() {
    clearTimeout(this.timer);
    this.input.value = '';
    this.input.blur();
  }

  render() {
    this.list.hidden = !this.text() || document.activeElement !== this.input;
    fill(this.list,
        this.results.map(({href, title, detail}, i) => h('a',
            {href, 'tabindex': -1, 'aria-current': i === this.highlighted ? 'true' : undefined},
            h('b', {}, title), h('small', {}, detail))),
        this.note !== '' && h('p.note', {}, this.note));
  }
}
