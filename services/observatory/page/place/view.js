// A Place as it is, beside what an observer in it perceives.

import {api, orNotFound} from '../api.js';
import {byId, creatureLink, fill, h, hrefTo} from '../dom.js';
import {capitalize, enumLabel, integerText, rounded, valueOf} from '../format.js';
import {differences, eventFinding, placeFinding} from './differences.js';
import {floorPlan} from './floor_plan.js';
import {GroundPlans} from './ground_plans.js';

/**
 * @typedef {import('../dom.js').Child} Child
 * @typedef {import('../types.js').Comparison} Comparison
 * @typedef {import('../types.js').Entity} Entity
 * @typedef {import('../types.js').Explanation} Explanation
 * @typedef {import('./differences.js').Difference} Difference
 * @typedef {import('./ground_plans.js').Side} Side
 */

const MAX_ROWS = 200;
const MAX_OBSERVERS = 40;
const MAX_EVENTS = 8;
// In the order that they are listed.
const VERDICTS = {
  mistaken: 'mistaken', vague: 'vaguely', missed: 'unperceived', partly: 'in part',
  elsewhere: 'not here', true: 'as it is', self: 'itself',
};

/** @param {Explanation} stimulus The sense's arithmetic, with the factors that weaken it marked. */
function calculationOf(stimulus) {
  const {medium, sense, verdict, reception, obstacle} = stimulus;
  /** @type {[string, number][]} */
  const factors = [
    ['intensity', stimulus.intensity],
    [`falloff at ${stimulus.distance.toFixed(1)} m`, stimulus.falloff],
    ['walls', stimulus.walls], [sense, stimulus.power], ['dazzle', stimulus.dazzle],
    ['lens', stimulus.lens], ['focus', stimulus.focus],
  ];
  if (stimulus.field < 1) factors.push(['arc and range', stimulus.field]);
  return h('div.calculation', {},
      h('p', {}, h('b', {}, capitalize(medium)), `: ${verdict}`),
      sense !== '' && stimulus.intensity > 0 && h('p.factors', {},
          factors.map(([name, value], i) => [i > 0 && '×', h(value < 1 ? 'span.weak' : 'span', {},
              h('b', {}, rounded(value)), h('small', {}, name))]),
          '=', h('span', {}, h('b', {}, rounded(reception)), h('small', {}, 'reception'))),
      obstacle !== '' && !verdict.includes(obstacle) &&
          h('p.note', {}, `Of what is in the way, ${obstacle} takes the most.`),
      stimulus.attributes.map(({name, shown, threshold, read}) => h('p.note', {},
          `${name} = ${shown} needs ${rounded(threshold)}: `,
          read === shown ? 'read' : read ? `read as ${read}` : 'unknown')));
}

/**
 * @param {string} key
 * @param {Child} truth
 * @param {Child} perceived
 * @param {import('./differences.js').Finding} [finding] Absent with no observer.
 */
function rowOf(key, truth, perceived, finding) {
  if (!finding) return h('div.row', {'data-key': key}, h('div', {}, truth));
  const {verdict, why, stimuli} = finding;
  return h(`details.${verdict}`, {'data-key': key},
      h('summary.row', {}, h('div', {}, truth), h('div', {}, perceived || h('span.note', {}, '—')),
          h('div.why', {}, h('span.verdict', {}, VERDICTS[verdict]), h('span', {}, why.join(' ')))),
      stimuli.map(calculationOf),
      stimuli.length === 0 && h('p.calculation.note', {}, 'No stimulus is listed.'));
}

/**
 * @param {Explanation} stimulus
 * @param {string} observer
 */
function eventRow(stimulus, observer) {
  const own = stimulus.sourceId === observer;
  /** @param {'shown' | 'read'} side */
  const describe = (side) => {
    const [kind, verb, words] = ['kind', 'verb', 'words'].map((name) => {
      const reading = stimulus.attributes.find((each) => each.name === name);
      return reading ? reading[side] : '';
    });
    const agent = own ? 'itself' : kind || 'something';
    const who = side === 'shown' ? stimulus.source || 'all around' : agent;
    return [`${who}: ${verb || 'something'} `, words !== '' && h('q', {}, words)];
  };
  const key = [stimulus.sourceId, stimulus.verb, stimulus.medium, stimulus.reception].join();
  return rowOf(key, [...describe('shown'), h('small', {}, stimulus.medium)],
      stimulus.perceived && describe('read'), eventFinding(stimulus));
}

export class PlaceView {
  /** @param {import('../world.js').World} world */
  constructor(world) {
    this.world = world;
    this.key = world.chart.start;
    /** An entity's id. Empty until there is one to choose. */
    this.observer = '';
    /** @type {Comparison | string} Or a message to show instead. */
    this.comparison = '';
    this.groundPlans = new GroundPlans((observer) => {
      location.hash = hrefTo('place', this.key, observer);
    });
  }

  /** @param {string[]} args A Place, and an observer. With neither, the last Place stays. */
  open([key, observer = '']) {
    byId('to-place').setAttribute('href', hrefTo('place'));
    if (!key && this.world.places.has(this.key)) return;
    key = key || this.world.chart.start;
    if (key !== this.key || observer !== this.observer) this.comparison = '';
    Object.assign(this, {key, observer});
    this.groundPlans.seeking = true;
  }

  async fetch() {
    const {key, observer} = this;
    const comparison = await orNotFound(api.place(key, observer, this.groundPlans.stamp));
    if (key !== this.key || observer !== this.observer) return;
    if (typeof comparison !== 'string' && comparison.ground) {
      this.groundPlans.receive(comparison.ground);
    }
    const [first] = typeof comparison === 'string' ? [] : this.observersIn(comparison);
    if (!observer && first) {
      this.observer = first.id;
      await this.fetch();
    } else {
      this.comparison = comparison;
    }
  }

  /** @param {Comparison} comparison Players first. */
  observersIn({truth}) {
    return truth.entities.filter(({kind}) => this.world.kind(kind).perceives)
        .sort((a, b) => Number(b.player) - Number(a.player));
  }

  render() {
    const {world, comparison} = this;
    if (typeof comparison === 'string') {
      return fill(byId('place'), h('p.empty', {}, comparison && `${capitalize(comparison)}.`));
    }
    const {truth, perception} = comparison;
    const found = perception ? differences(world, truth.entities, perception) : [];
    const order = Object.keys(VERDICTS);
    // If not all can be listed, what is perceived comes first.
    if (found.length > MAX_ROWS) order.push('missed');
    found.sort((a, b) => order.lastIndexOf(a.verdict) - order.lastIndexOf(b.verdict));
    const [real, apparent] = this.sides(comparison, found);
    fill(byId('place'), this.heading(comparison), this.chooser(comparison),
        comparison.ground ? this.groundPlans.element : this.plans(comparison, real, apparent),
        this.table(comparison, found));
    if (comparison.ground) this.groundPlans.show(comparison, real, apparent);
  }

  /** @param {Comparison} comparison */
  heading({surroundings: {extent}}) {
    const {world, key} = this;
    const shard = world.shardOf(key);
    const {exits} = world.places.get(key) || {exits: []};
    return h('div.heading', {}, h('h2', {}, world.placeName(key)), h('p', {},
        h('code', {}, key), ` · ${rounded(extent.x)} × ${rounded(extent.y)} m`,
        shard && [` · ${shard.name}, on `, world.badgeOf(shard.node)],
        ' · ', h('a', {href: hrefTo('map', key)}, 'On the map'),
        exits.map(({direction, to}) => [
          ' · ', h('a', {href: hrefTo('place', to), title: world.placeName(to)}, direction),
        ])));
  }

  /** @param {Comparison} comparison */
  chooser(comparison) {
    const all = this.observersIn(comparison);
    const shown = all.filter(({id}, i) => i < MAX_OBSERVERS || id === this.observer);
    const far = comparison.crowd ? comparison.crowd.observers.filter((id) => id !== '0') : [];
    const more = all.length - shown.length + far.length;
    return h('div.chips.observers', {},
        h('span.note', {}, all.length > 0 ? 'Through the senses of' : 'Nothing here has senses.'),
        shown.map((entity) => h('a.chip', {
          'data-key': entity.id,
          'href': hrefTo('place', this.key, entity.id),
          'aria-current': entity.id === this.observer ? 'true' : undefined,
        }, this.world.nameOf(entity))),
        more > 0 && h('span.note', {}, `and ${integerText(more)} more`));
  }

  /**
   * @param {Comparison} comparison
   * @param {Difference[]} found
   * @returns {Side[]} What is there, and what is perceived.
   */
  sides({surroundings, truth, perception}, found) {
    const {world} = this;
    const verdicts = new Map(found.map(({key, verdict}) => [key, verdict]));
    const real = truth.entities.flatMap((entity) => !entity.position ? [] : [{
      key: entity.handle, at: entity.position, label: world.nameOf(entity),
      creature: world.kind(entity.kind).creature, verdict: verdicts.get(entity.handle) || 'true',
      facing: entity.facing, observer: world.kind(entity.kind).perceives ? entity.id : undefined,
    }]);
    const apparent = found.flatMap(({key, perceived, verdict}) => {
      if (!perceived || !perceived.position) return [];
      const {position, phrase, thing: {creature, facing}} = perceived;
      return [{key, verdict, at: position, label: phrase, creature, facing}];
    });
    const observer = truth.entities.find(({id}) => id === this.observer);
    // An observer that cannot see knows neither the Place's size nor where its exits are.
    const exits = perception ? perception.surroundings.exits.filter(({position}) => position) : [];
    const absence = this.observer ?
      ['The observer is not here now. ', creatureLink(this.observer, 'Find it')] :
      'Nobody is here to perceive it.';
    const title = observer && perception ?
      ['What ', creatureLink(observer.id, world.nameOf(observer)), ' perceives'] : absence;
    return [
      {title: 'What is there', figures: real, exits: surroundings.exits},
      {title, figures: apparent, exits},
    ];
  }

  /**
   * For a Place with no ground.
   * @param {Comparison} comparison
   * @param {Side} real
   * @param {Side} apparent
   */
  plans({surroundings, perception}, real, apparent) {
    return h('div.pair', {},
        h('section.card', {id: 'truth'}, h('h2', {}, real.title),
            floorPlan(surroundings, real.figures, false)),
        h('section.card', {id: 'umwelt'}, perception ? [
          h('h2', {}, apparent.title),
          floorPlan({...surroundings, exits: apparent.exits}, apparent.figures,
              placeFinding(perception).verdict === 'missed'),
        ] : h('p.empty', {}, apparent.title)));
  }

  /**
   * @param {Comparison} comparison
   * @param {Difference[]} found
   */
  table({surroundings, truth, perception, crowd}, found) {
    const holders = new Map(truth.entities.filter(({id}) => id !== '0').map((e) => [e.id, e]));
    /** @type {(Partial<Difference> & {key: string})[]} */
    const rows = perception ? found :
      truth.entities.map((entity) => ({key: entity.handle, entity}));
    const events = perception ? perception.explanations.filter(({verb}) => verb !== '') : [];
    const more = Math.max(rows.length - MAX_ROWS, 0) + (crowd ? crowd.x.length : 0);
    return h('section.card.table', {id: 'differences'},
        h('div.row.titles', {}, h('h2', {}, 'Truth'), h('h2', {}, 'Percept'), h('h2', {}, 'Why')),
        rowOf('place', [this.world.placeName(this.key), h('p.note', {}, surroundings.description)],
            perception && perception.surroundings.name, perception && placeFinding(perception)),
        rows.slice(0, MAX_ROWS).map(({key, entity, perceived}, i) => rowOf(key,
            entity ? this.truthOf(entity, holders.get(entity.holder)) : h('span.note', {}, '—'),
            perceived && [perceived.phrase,
              h('small', {}, perceived.thing.impressions.map(({medium}) => medium).join(', '))],
            found[i])),
        more > 0 && h('p.row.note', {}, `And ${integerText(more)} more.`),
        events.length > 0 && h('div.row.titles', {}, h('h2', {}, 'Lately')),
        events.slice(-MAX_EVENTS).reverse().map((each) => eventRow(each, this.observer)));
  }

  /**
   * @param {Entity} entity
   * @param {Entity | undefined} holder
   */
  truthOf(entity, holder) {
    const name = this.world.nameOf(entity);
    const facts = [
      entity.kind, entity.player && 'player', entity.amount !== '0' && `${entity.amount} ml`,
      entity.closure !== 'CLOSURE_UNSPECIFIED' && enumLabel(entity.closure),
      ...entity.properties.map((property) => `${property.name} ${valueOf(property)}`),
      holder && `held by ${this.world.nameOf(holder)}`,
    ];
    return h('span', {},
        this.world.kind(entity.kind).creature ? creatureLink(entity.id, name) : name,
        h('small', {}, facts.filter(Boolean).join(', ')));
  }
}
