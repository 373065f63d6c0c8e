// What can be done to a thing, worked out from the forms of the world's verbs.
import type {Scene, v1} from 'umwelt-client';
import {attribute, title} from './words.js';

export type Slot = 'object' | 'target' | 'position' | 'words';

export interface Action {
  verb: string;
  label: string;
  /** The thing goes in the first. The player is asked for the others. */
  slots: Slot[];
}

const SLOTS = new Map<string, Slot>([['<thing>', 'object'], ['<things>', 'object'],
  ['<target>', 'target'], ['<holder>', 'target'], ['<position>', 'position'],
  ['<words>', 'words']]);

interface Facts {
  thing: v1.Thing;
  mine: boolean;
  other: boolean;
}

const always = () => true;
const carried = ({mine}: Facts) => mine;
const other = (facts: Facts) => facts.other;
const has = (name: string, value: string) => ({thing}: Facts) => attribute(thing, name) === value;

/** The verbs to offer first, in order, and when. A client cannot know which will be refused. */
const LIKELY: [string, (facts: Facts) => boolean][] = [
  ['open', has('state', 'closed')], ['close', has('state', 'open')],
  ['light', has('flame', 'unlit')], ['extinguish', has('flame', 'lit')],
  ['remove', ({thing, mine}) => mine && thing.holding === 'HOLDING_WORN'],
  ['buy', ({thing, mine}) => !mine && !!thing.holder],
  ['take', ({thing, mine}) => !thing.creature && !(mine && thing.holding !== 'HOLDING_INSIDE') &&
    !attribute(thing, 'state')],
  ['talk', other], ['trade', other], ['ask', other], ['look', always],
  ['use', ({thing}) => !thing.creature], ['throw', carried], ['eat', carried], ['wear', carried],
  ['give', carried], ['put', carried], ['drop', carried],
  ['walk', ({thing}) => !thing.holder && !thing.self], ['attack', other],
];

/** "give|hand <things> to <target>" is "Give to…", with an object and a target. */
function parse(verb: string, form: string): Action | undefined {
  const tokens = form.split(' ');
  const slots = tokens.filter((token) => token.startsWith('<')).map((token) => SLOTS.get(token));
  if (!slots.every((slot): slot is Slot => slot !== undefined)) return undefined;
  if (slots[0] !== 'object' && slots[0] !== 'target') return undefined;
  const words = tokens.filter((token) => !token.startsWith('<'))
    .map((token) => token.split('|')[0]);
  return {verb, slots, label: title(words.join(' ')) + (slots.length > 1 ? '\u2026' : '')};
}

export function actionsFor(thing: v1.Thing, scene: Scene, verbs: v1.VerbInfo[]) {
  // Of a verb's forms, the first of those that ask for the least.
  const all = verbs.flatMap(({name = '', forms = []}) => forms.flatMap(
    (form) => parse(name, form) ?? []).sort((a, b) => a.slots.length - b.slots.length).slice(0, 1));
  const facts = {thing, other: !!thing.creature && !thing.self,
    mine: !thing.self && !!scene.outermost(thing.handle ?? '')?.self};
  const likely = LIKELY.filter(([, applies]) => applies(facts))
    .flatMap(([name]) => all.filter(({verb}) => verb === name));
  const rest = all.filter((action) => !likely.includes(action))
    .sort((a, b) => a.label.localeCompare(b.label));
  return {likely, rest};
}
