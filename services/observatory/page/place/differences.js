// Compares each thing in a Place with what an observer perceives of it, and says why they differ.
// The node computes all perception: this only reads its explanations.

import {capitalize, rounded} from '../format.js';

/**
 * @typedef {import('../types.js').Entity} Entity
 * @typedef {import('../types.js').Explanation} Explanation
 * @typedef {import('../types.js').Perceived} Perceived
 * @typedef {import('../types.js').Perception} Perception
 * @typedef {import('../world.js').World} World
 * @typedef {'self' | 'true' | 'partly' | 'vague' | 'mistaken' | 'missed' | 'elsewhere'} Verdict
 * @typedef {{verdict: Verdict, why: string[], stimuli: Explanation[]}} Finding
 * @typedef {Finding & {key: string, entity?: Entity, perceived?: Perceived}} Difference
 */

/** @param {Explanation} stimulus Whether it is of something beyond a relay. */
function isRelayed({source}) {
  return source.includes(', through ');
}

/** @param {Explanation[]} stimuli */
function obstacles(stimuli) {
  return [...new Set(stimuli.filter(({perceived}) => !perceived)
      .map(({medium, verdict}) => `${capitalize(medium)}: ${verdict}.`))];
}

/**
 * The best reading of each attribute, from any medium.
 * @param {Explanation[]} stimuli
 */
function readingsIn(stimuli) {
  const readings = stimuli.filter(({perceived}) => perceived)
      .flatMap(({medium, reception, attributes}) =>
        attributes.map((each) => ({...each, medium, reception})));
  readings.sort((a, b) => a.reception / a.threshold - b.reception / b.threshold);
  return new Map(readings.map((reading) => [reading.name, reading]));
}

/** @param {{medium: string, reception: number, threshold: number}} reading */
function shortfall({medium, reception, threshold}) {
  return `that takes a reception of ${rounded(threshold)}, ` +
      `and ${medium} gives ${rounded(reception)}`;
}

/**
 * @param {World} world
 * @param {Entity} entity
 * @param {Perceived | undefined} perceived
 * @param {Explanation[]} stimuli
 * @returns {[Verdict, string[]]}
 */
function classify(world, entity, perceived, stimuli) {
  if (!perceived) {
    const why = obstacles(stimuli);
    return ['missed', why.length > 0 ? why : ['No stimulus from it is among those explained.']];
  }
  if (perceived.thing.self) return ['self', []];
  const readings = readingsIn(stimuli);
  const kind = readings.get('kind');
  if (perceived.kind === '') {
    const why = kind ? `What it is cannot be told: ${shortfall(kind)}.` :
      'What comes through does not tell what it is.';
    return ['vague', [why, ...obstacles(stimuli)]];
  }
  if (perceived.kind !== entity.kind) {
    if (!kind) return ['mistaken', obstacles(stimuli)];
    return ['mistaken', [kind.shown === entity.kind ? `Its kind is misread: ${shortfall(kind)}.` :
      `An illusion: in ${kind.medium} it shows as ${world.kind(kind.shown).phrase}.`]];
  }
  const why = [...readings.values()]
      .filter(({name, read, shown}) => read !== shown && !['identity', 'kind'].includes(name))
      .map((each) => `Its ${each.name}, ${each.shown}, is ` +
          `${each.read ? `taken for ${each.read}` : 'not made out'}: ${shortfall(each)}.`);
  if (entity.name && !perceived.thing.name) why.push('The observer does not know it by name.');
  return [why.length > 0 ? 'partly' : 'true', why];
}

/**
 * For each entity, and then for each thing that is perceived here and is elsewhere.
 * @param {World} world
 * @param {Entity[]} entities
 * @param {Perception} perception
 * @returns {Difference[]}
 */
export function differences(world, entities, {things, explanations}) {
  const lasting = explanations.filter(({verb}) => verb === '');
  const direct = lasting.filter((stimulus) => !isRelayed(stimulus));
  const unmatched = new Map(things.map((each) => [each.thing.handle, each]));
  const here = entities.map((entity) => {
    const perceived = unmatched.get(entity.handle);
    unmatched.delete(entity.handle);
    // A door has no id, so it is matched by kind.
    const stimuli = direct.filter(({sourceId, source}) =>
      sourceId === entity.id && (entity.id !== '0' || source.split(' ')[0] === entity.kind));
    const [verdict, why] = classify(world, entity, perceived, stimuli);
    return {key: entity.handle, entity, perceived, verdict, why, stimuli};
  });
  return [...here, ...[...unmatched].map(([key, perceived]) => {
    const {through} = perceived.thing;
    const way = through && through.direction ? `the exit ${through.direction}` : 'a relay';
    const names = [perceived.kind, perceived.thing.name].map((name) => `${name}, through `);
    return /** @type {Difference} */ ({
      key, perceived,
      verdict: 'elsewhere',
      why: [through ? `It comes through ${way}.` : 'It has only just gone.'],
      stimuli: lasting.filter(({source}) => names.some((name) => source.startsWith(name))),
    });
  })];
}

/**
 * For the Place itself.
 * @param {Perception} perception
 * @returns {Finding}
 */
export function placeFinding({surroundings, explanations}) {
  const stimuli = explanations.filter(({source, verb}) => source === '' && verb === '');
  if (surroundings.name || surroundings.description) return {verdict: 'true', why: [], stimuli};
  const why = obstacles(stimuli);
  if (why.length === 0) why.push('There is not enough light to see it by.');
  return {verdict: 'missed', why, stimuli};
}

/**
 * For something that was done or said.
 * @param {Explanation} stimulus
 * @returns {Finding}
 */
export function eventFinding(stimulus) {
  const stimuli = [stimulus];
  if (!stimulus.perceived) {
    const why = stimulus.verdict === 'perceived' ? ['It went unnoticed.'] : obstacles(stimuli);
    return {verdict: 'missed', why, stimuli};
  }
  const why = [...readingsIn(stimuli).values()]
      .filter(({name, read, shown}) => read !== shown && ['verb', 'words', 'kind'].includes(name))
      .map((each) => `The ${each.name} did not come through: ${shortfall(each)}.`);
  return {verdict: why.length > 0 ? 'partly' : 'true', why, stimuli};
}
