// Which of the page's own shapes stands for a thing.
import type {v1} from 'umwelt-client';
import {attribute} from '../words.js';
import {BEASTS} from './beasts.js';
import {Cache} from './cache.js';
import {NAMED_COLOURS} from './colours.js';
import {noiseOf, pick} from './noise.js';
import {OBJECTS} from './objects.js';
import {person} from './people.js';
import type {Side} from './people.js';
import type {Shape} from './shape.js';

/** Each line begins with a shape's name, and goes on with other words for it. */
function index(lines: string): Map<string, string> {
  return new Map(lines.trim().split('\n').flatMap((line) => {
    const words = line.trim().split(' ');
    return words.map((word) => [word, words[0]] as const);
  }));
}

const DRESS_NAMES = index(`
  traveller adventurer thief ranger rogue pilgrim monk wizard mage beggar
  guard sentry watchman sergeant soldier knight cityguard warrior captain
  cook baker chef butcher innkeeper bartender
  merchant pedlar shopkeeper grocer tinker trader mayor
  elder goodwife priest miller dwarf
  brute bruiser ogre troll giant orc goblin
  folk human person man woman boy girl child villager townsman townswoman citizen peasant stranger
  folk farmer smith blacksmith hunter fisherman sailor miner shepherd bandit wanderer visitor elf
  folk king queen prince princess lord lady witch healer bard maid servant keeper clerk banker`);

const BEAST_NAMES = index(`
  cat kitten\n dog hound puppy fido\n wolf\n fox\n sheep lamb goat pig\n rabbit hare\n rat mouse
  bird goose hen chicken duck crow swan\n horse pony cow deer\n elephant\n dragon wyrm
  ghost wight wraith spirit spectre\n plant clover herb flower weed`);

const OBJECT_NAMES = index(`
  torch candle\n lamp lantern\n brazier campfire fire\n hearth fireplace oven forge
  door\n gate portcullis\n chest strongbox box crate coffer\n case\n well fountain\n stall
  bench settle chair seat stool throne\n table desk altar counter\n barrel keg cask\n basket
  winch windlass wheel\n mirror window\n bell chimes horn pull telephone\n stone rock pebble slab
  bar ingot slate\n crown\n coin penny gold money ducat\n key\n ring charm amulet gem spectacles
  apple fruit berry\n loaf bread bun cake pie\n meat carcass corpse ham\n bag satchel pack backpack
  sack purse pouch\n flask bottle potion vial\n cup mug kettle pot jug
  sword dirk dagger knife blade axe scabbard\n staff cudgel club wand stick spear
  book scroll letter note map\n cloth cloak shirt armour robe cotton\n rope wire chain
  puddle water beer wine milk`);

const CLOTHES = ['#a8553c', '#5d7fb0', '#8a6aa8', '#7d8f4a', '#c2903f', '#b0607a', '#6f7686'];
const OWN_CLOTHES = '#2fa79a';
const LIVERY = '#b63a36';

const people = new Cache<Shape>(Infinity);
let playableNouns = new Set<string>();

/** A percept does not say what is a person. The kinds that players play are taken to be. */
export function drawAsPeople(kinds: string[]): void {
  playableNouns = new Set(kinds.map((kind) => kind.replace(/[_-]/g, ' ')));
}

export interface Likeness {
  /** The same for all that are drawn alike. */
  key: string;
  shape: Shape;
  /** In place of the shape's own. */
  tint?: string;
}

function lookUp(names: Map<string, string>, {appearance = '', noun = ''}: v1.Thing) {
  const words = `${noun} ${appearance}`.toLowerCase().split(/[ _-]/).reverse();
  return words.map((word) => names.get(word)).find(Boolean);
}

export function colourOf(thing: v1.Thing): string | undefined {
  return [attribute(thing, 'colour'), ...thing.adjectives ?? []]
    .map((word) => NAMED_COLOURS.get(String(word))).find(Boolean);
}

/** The name of an object's shape. */
export function objectName(thing: v1.Thing): string {
  return lookUp(OBJECT_NAMES, thing) ?? 'thing';
}

export function likenessOf(thing: v1.Thing, side: Side, object = objectName(thing)): Likeness {
  const tint = colourOf(thing);
  if (!thing.creature) {
    const open = attribute(thing, 'state') === 'open' && `${object} open` in OBJECTS;
    const key = open ? `${object} open` : object;
    return {key, shape: OBJECTS[key], tint};
  }
  const playable = thing.self || playableNouns.has(thing.noun?.replace(/[_-]/g, ' ') ?? '');
  const dress = lookUp(DRESS_NAMES, thing) ?? (playable ? 'folk' : undefined);
  const named = lookUp(BEAST_NAMES, thing);
  if (named || !dress) {
    const key = named ?? (thing.speed ? 'beast' : 'plant');
    return {key, shape: BEASTS[key], tint};
  }

  const usual = dress === 'guard' ? LIVERY : pick(CLOTHES, noiseOf(thing.name ?? thing.noun ?? ''));
  const clothes = tint ?? (thing.self ? OWN_CLOTHES : usual);
  const key = `${dress} ${side}`;
  return {key, shape: people.get(key, () => person(dress, side)), tint: clothes};
}
