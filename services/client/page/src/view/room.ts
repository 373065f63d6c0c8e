// A Place without ground is only a size and some exits. It gets a floor and a backdrop that suit
// its name, and whether it is under the sky.
import type {v1} from 'umwelt-client';
import {noise, noiseOf, pick} from '../art/noise.js';
import type {Texture} from '../art/textures.js';
import {spotOf} from './floor.js';
import type {Floor, Spot, Tile} from './floor.js';

interface Setting {
  floor: Texture;
  /** Absent indoors. */
  around?: Texture;
  path?: Texture;
  /** What marks the Place's edge, and what stands beyond. */
  hedge?: Tile['scenery'];
  scenery?: Tile['scenery'][];
}

const OUTDOORS: [RegExp, Setting][] = [
  [/square|street|market|alley|plaza/i, {floor: 'cobbles', around: 'grass',
    scenery: ['cottage', 'hall', 'cottage', 'barn', 'tree']}],
  [/quarry|mountain|cliff|pass\b/i, {floor: 'gravel', around: 'gravel', hedge: 'rock',
    scenery: ['boulder']}],
  [/causeway|bridge|dock|pier/i, {floor: 'flags', around: 'water'}],
  [/wood|forest|clearing/i, {floor: 'grass', around: 'grass', path: 'dirt', hedge: 'bush',
    scenery: ['pine', 'tree', 'pine']}],
  [/heath|barrow|moor|ridge|hill/i, {floor: 'grass', around: 'grass', path: 'dirt', hedge: 'rock',
    scenery: ['bush', 'boulder', 'pine']}],
  [/(?:)/, {floor: 'grass', around: 'grass', path: 'dirt', hedge: 'bush',
    scenery: ['tree', 'tree', 'pine']}],
];

const INDOORS: [RegExp, Setting][] = [
  [/cave|warren|mine|tunnel/i, {floor: 'gravel'}],
  [/cellar|crypt|tomb|vault|stair|dungeon|temple|hall/i, {floor: 'flags'}],
  [/(?:)/, {floor: 'planks'}],
];

// Scenery stands on every third cell, and takes up the cells next to it.
const SPACING = 3;

export function roomFloor({key = '', name = '', extent = {}, exits = [], ambience = []}:
  v1.Surroundings): Floor {
  // The light of a room is not described, and that of the sky is.
  const outdoors = ambience.some(({medium, what}) => medium === 'light' && what);
  const [, setting] = (outdoors ? OUTDOORS : INDOORS).filter(([words]) => words.test(name))[0];
  const room = {x: extent.x ?? 0, y: extent.y ?? 0};
  // The cell 0, 0 is in the middle, and these are the last ones inside.
  const last = {x: Math.ceil(room.x / 2 - 0.5), y: Math.ceil(room.y / 2 - 0.5)};
  const salt = Math.floor(noiseOf(key) * 1e6);

  const outward = ({x, y}: Spot): Spot => ({
    x: Math.abs(x) > room.x / 2 - 0.01 ? Math.sign(x) : 0,
    y: Math.abs(y) > room.y / 2 - 0.01 ? Math.sign(y) : 0,
  });
  const ways = exits.map(({position = {}}) => spotOf(position))
    .map((at) => ({at, out: outward(at)})).filter(({out}) => out.x || out.y);
  const onPath = (x: number, y: number, halfWidth: number) => ways.some(({at, out}) =>
    x * out.x + y * out.y >= 0 &&
    Math.abs((x - Math.round(at.x)) * out.y - (y - Math.round(at.y)) * out.x) <=
      Math.max(halfWidth, Math.abs(out.x * out.y)));
  const outside = (x: number, y: number) => Math.max(Math.abs(x) - last.x, Math.abs(y) - last.y);

  const indoors = (x: number, y: number): Tile | undefined => {
    if (outside(x, y) > (onPath(x, y, 1) ? 2 : 1)) return undefined;
    return {texture: onPath(x, y, 0) ? setting.floor : 'wall'};
  };
  const landscape = (texture: Texture, x: number, y: number): Tile => {
    if (onPath(x, y, setting.path ? 0 : 1)) return {texture: setting.path ?? setting.floor};
    if (!setting.scenery) return {texture};
    const chance = noise(x, y, salt);
    const free = outside(x, y) > 1 && !onPath(x, y, 2);
    if (free && x % SPACING === 0 && y % SPACING === 0) {
      return {texture, scenery: pick(setting.scenery, chance)};
    }
    const edge = outside(x, y) === 1 && !onPath(x, y, 1);
    return {texture, scenery: edge && chance < 0.8 ? setting.hedge : undefined};
  };

  return {
    cell: 1,
    corner: {x: -0.5, y: -0.5},
    room,
    tileAt(x, y) {
      const {around} = setting;
      if (outside(x, y) > 0) return around ? landscape(around, x, y) : indoors(x, y);
      const texture = setting.path && onPath(x, y, 0) ? setting.path : setting.floor;
      return {texture, appearance: key};
    },
    doorway(at) {
      const out = outward(at);
      return {x: out.x ? out.x * (last.x + 1) : at.x, y: out.y ? out.y * (last.y + 1) : at.y};
    },
  };
}
