// One creature's mind.

import {api, orNotFound} from './api.js';
import {byId, creatureLink, fill, h, hrefTo} from './dom.js';
import {capitalize, duration, plural, rounded, truncate, valueOf} from './format.js';
import {EMOTIONS, css, dominantEmotion, swatch, trustColour} from './palette.js';
import {whyCard} from './why.js';

/**
 * @typedef {import('./types.js').Mind} Mind
 * @typedef {import('./world.js').World} World
 * @typedef {{side: string, title: string, ageSeconds: number}} Win A proposal that was acted on.
 */

const HINT = 'search for a creature, or choose one in a Place or in the dialog';
const MAX_REMOVED = 5;
const MAX_WINS = 8;
// Each request for the chronicle goes to every Place.
const WHY_INTERVAL_MS = 10000;
const SIDES = /** @type {const} */ (['left', 'right']);

/**
 * @param {string} id
 * @param {string} title
 * @param {...import('./dom.js').Child} children
 */
function card(id, title, ...children) {
  return h('section.card', {id}, h('h2', {}, title), ...children);
}

/**
 * @param {'left' | 'right'} side
 * @param {Mind} mind
 * @param {Win[]} wins
 */
function hemisphereCard(side, mind, wins) {
  const {alive, proposals, memories} = mind[side];
  const rivals = [...mind.left.proposals, ...mind.right.proposals];
  const most = Math.max(1, ...rivals.map(({weight}) => weight));
  return card(`${side}-hemisphere`, `${side} hemisphere`,
      !alive && h('p.alarm', {}, 'It is dead.'),
      h('ol.proposals', {}, [...proposals].sort((a, b) => b.weight - a.weight).map(
          ({title, weight, command, won}) => h(won ? 'li.won' : 'li', {},
              h('span', {}, title, command !== '' && h('code', {}, command)),
              h('b', {}, won && h('span.verdict', {}, 'won'), rounded(weight)),
              h('div.bar', {'--share': weight / most})))),
      h('ol.earlier', {}, wins.filter((win) => win.side === side).map(({title, ageSeconds}) => h(
          'li', {}, title, h('time', {}, `won ${duration(mind.ageSeconds - ageSeconds)} ago`)))),
      h('div.chips', {}, memories.map((memory) => h('span.chip', {},
          `${memory.name} `, h('b', {}, valueOf(memory))))));
}

/** @param {import('./types.js').Choice} choice */
function filterSteps({loop, secondsAgo, filters, goal}) {
  const all = filters.reduce((count, {removed}) => count + removed.length, goal ? 1 : 0);
  let left = all;
  return h('div.goal-choice', {'data-key': loop},
      h('p', {}, h('b', {}, loop),
          ` had ${plural(all, 'option')} ${duration(secondsAgo)} ago, and chose `,
          h('b.goal', {}, goal || 'nothing')),
      h('ol.filter-steps', {}, filters.map(({filter, removed}) => {
        const before = left;
        left -= removed.length;
        return h('li', {},
            h('div.funnel', {'--in': before / (all || 1), '--out': left / (all || 1)}),
            h('h3', {}, filter, h('small', {}, `${left} left`)),
            removed.slice(0, MAX_REMOVED).map((option) => h('s', {}, option)),
            removed.length > MAX_REMOVED && h('span.note', {title: removed.join('\n')},
                `and ${removed.length - MAX_REMOVED} more`));
      })));
}

/** @param {import('./types.js').Emotions} mood -1 is the centre. The rings are 0 and 1. */
function moodChart(mood) {
  const levels = Object.entries(mood);
  /** @type {(spoke: number, level: number) => number[]} */
  const at = (spoke, level) => {
    const [angle, radius] = [2 * Math.PI * spoke / levels.length, 38 * (level + 1)];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  };
  return h('svg.mood',
      {'viewBox': '-150 -112 300 228', '--colour': css(EMOTIONS[dominantEmotion(mood)])},
      [0, 1].map((level) => h(
          'polygon.grid', {points: levels.map((_, i) => at(i, level)).join(' ')})),
      h('path.grid', {d: levels.map((_, i) => `M0 0L${at(i, 1)}`).join('')}),
      h('polygon.shape', {points: levels.map(([, level], i) => at(i, level)).join(' ')}),
      levels.map(([name, level], i) => {
        const [[cx, cy], [x, y]] = [at(i, level), at(i, 1.55)];
        return h('g', {'--colour': css(EMOTIONS[name])}, h('circle', {cx, cy, r: 3.5}),
            h('text', {x: 1.15 * x, y: y - 2}, name),
            h('text.level', {x: 1.15 * x, y: y + 11}, level.toFixed(2)));
      }));
}

/**
 * @param {World} world
 * @param {import('./types.js').Relationship} relationship
 */
function relationshipRow(world, relationship) {
  const {attitude, intimacy, feeling} = relationship.stance;
  const tone = dominantEmotion(feeling);
  return h('li', {'data-key': relationship.identity},
      h('span', {}, creatureLink(relationship.identity, world.nameOf(relationship)),
          h('small', {}, swatch(EMOTIONS[tone], tone))),
      h('span.meter', {}, `attitude ${attitude.toFixed(2)}`, h('div.bar', {
        '--from': Math.min(0.5, 0.5 + attitude / 2), '--share': Math.abs(attitude) / 2,
        '--colour': css(trustColour(attitude < 0 ? 0 : 1)),
      })),
      h('span.meter', {}, `intimacy ${intimacy.toFixed(2)}`, h('div.bar', {'--share': intimacy})));
}

/**
 * @param {World} world
 * @param {import('./types.js').Belief} belief
 */
function beliefRow(world, {information, trust, teller, tellerName, innate, retellings, rumour}) {
  const own = innate ? 'always known' : 'perceived';
  const source = retellings === 0 ? own : ['told by ', creatureLink(teller, tellerName)];
  return h('li', {},
      h('span', {}, `${information.name}: `, h('b', {}, world.valueIn(information)),
          h('small', {}, source,
              rumour !== '0' && [' · ', h('a', {href: hrefTo('dialog', rumour)}, 'its path')])),
      h('span.meter', {}, `trust ${trust.toFixed(2)}`,
          h('div.bar', {'--share': trust, '--colour': css(trustColour(trust))})));
}

/**
 * @param {World} world
 * @param {Mind} mind
 * @param {Win[]} wins
 */
function mindOf(world, mind, wins) {
  /** @type {(items: Element[], none: string) => Element} */
  const listOf = (items, none) =>
    items.length > 0 ? h('ol.meter-list', {}, items) : h('p.note', {}, none);
  return h('div.mind', {},
      h('div', {}, h('div.pair', {}, SIDES.map((side) => hemisphereCard(side, mind, wins))),
          card('filters', 'The six filters',
              [...mind.choices].sort((a, b) => a.secondsAgo - b.secondsAgo).map(filterSteps),
              mind.choices.length === 0 && h('p.note', {}, 'No loop has chosen a goal yet.'))),
      h('div', {}, card('mood', 'Mood', moodChart(mind.mood)),
          card('beliefs', 'Beliefs',
              listOf(mind.beliefs.map((each) => beliefRow(world, each)), 'It believes nothing.')),
          card('relationships', 'Relationships',
              listOf(mind.relationships.map((each) => relationshipRow(world, each)),
                  'It knows nobody.'))));
}

export class CreatureView {
  /** @param {World} world */
  constructor(world) {
    this.world = world;
    /** An entity's id, or a player's name. */
    this.subject = '';
    /** @type {import('./types.js').Inspection | string} Or a message to show instead. */
    this.inspection = HINT;
    /** @type {Win[]} The wins that the page has seen, newest first. */
    this.wins = [];
    /** @type {import('./types.js').Why | string} Or the reason that there is none. */
    this.why = '';
    this.whyDue = 0;
    /** A brain's cycle lasts one beat, too short to read, so the user can pause updates. */
    this.paused = false;
    byId('creature').addEventListener('click', ({target}) => {
      if (!(target instanceof HTMLButtonElement)) return;
      this.paused = !this.paused;
      this.render();
    });
  }

  /** @param {string[]} args */
  open([subject]) {
    this.paused = false;
    if (!subject || subject === this.subject) return;
    Object.assign(this, {subject, inspection: '', wins: [], why: '', whyDue: 0});
  }

  async fetch() {
    const {subject} = this;
    if (!subject || this.paused) return;
    const inspection = await orNotFound(api.entity(subject));
    if (subject !== this.subject || this.paused) return;
    this.inspection = inspection;
    if (typeof inspection !== 'string' && inspection.mind) this.noteWin(inspection.mind);
    if (performance.now() < this.whyDue) return;
    const why = await orNotFound(api.why(subject));
    if (subject !== this.subject) return;
    Object.assign(this, {why, whyDue: performance.now() + WHY_INTERVAL_MS});
  }

  /** @param {Mind} mind Most cycles choose no action, so the latest actions are kept. */
  noteWin(mind) {
    for (const side of SIDES) {
      const won = mind[side].proposals.find((each) => each.won && each.command !== '');
      if (!won) continue;
      const title = `${won.title} → ${won.command}`;
      this.wins = [
        {side, title, ageSeconds: mind.ageSeconds},
        ...this.wins.filter((win) => win.title !== title),
      ].slice(0, MAX_WINS);
    }
  }

  render() {
    const {world, inspection} = this;
    if (typeof inspection === 'string' || world.places.has(this.subject)) {
      const note = typeof inspection === 'string' ? inspection : 'that is a Place';
      return fill(byId('creature'), h('p.empty', {}, note && `${capitalize(note)}.`),
          whyCard(world, this.why));
    }
    const {place, mind, entities: [self, ...held]} = inspection;
    const belongings = held.map((each) => world.nameOf(each)).join(', ');
    fill(byId('creature'),
        h('div.heading', {},
            h('button.quiet', {'aria-pressed': String(this.paused)},
                this.paused ? 'Go on' : 'Hold still'),
            h('h2', {}, capitalize(world.nameOf(self))),
            h('p', {}, h('code', {}, `${self.kind} ${self.id}`),
                self.parked ? ' · parked in ' : ' · in ',
                h('a', {href: hrefTo('map', place)}, world.placeName(place)),
                mind && ` · ${duration(mind.ageSeconds)} old`,
                held.length > 0 && ` · holds ${truncate(belongings, 100)}`,
                ' · ', h('a', {href: hrefTo('place', place, self.id)}, 'What it perceives'))),
        mind ? mindOf(world, mind, this.wins) :
          h('p.empty', {}, self.player ? 'A player does its thinking.' : 'It has no brain.'),
        whyCard(world, this.why));
  }
}
