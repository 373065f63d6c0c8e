// What to draw under everything: a Place's ground, or a stand-in for a Place that has none.
import type {Ground, v1} from 'umwelt-client';
import type {SCENERY} from '../art/scenery.js';
import type {Texture} from '../art/textures.js';

/** In metres east and south of the Place's centre, which is how a canvas counts. */
export interface Spot {
  x: number;
  y: number;
}

/** A cell's neighbours, clockwise from the north. */
export const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]];

export function spotOf({x = 0, y = 0}: v1.Point): Spot {
  return {x, y: -y};
}

export interface Tile {
  texture: Texture;
  scenery?: keyof typeof SCENERY;
  window?: boolean;
  /** The share of light that it stops. */
  opacity?: number;
  /** For a picture of the world's own. */
  appearance?: string;
}

export interface Floor {
  /** In metres. */
  cell: number;
  corner: Spot;
  /** Of a Place without ground: its width and depth. */
  room?: Spot;
  tileAt(column: number, row: number): Tile | undefined;
  /** The middle of the cell that a door at this spot fills. */
  doorway(at: Spot): Spot;
}

export function tileUnder(floor: Floor, {x, y}: Spot): Tile | undefined {
  return floor.tileAt(
    Math.floor((x - floor.corner.x) / floor.cell), Math.floor((y - floor.corner.y) / floor.cell));
}

const BY_NAME: [RegExp, Texture][] = [
  [/grass|meadow|lawn|field/, 'grass'], [/plank|wood|bridge|deck/, 'planks'],
  [/dirt|sand|road|path|mud/, 'dirt'], [/cobble|street/, 'cobbles'], [/gravel|cave/, 'gravel'],
  [/snow|\bice/, 'snow'],
];

/** A builder's terrain can be called anything, so what it does counts for more than its name. */
function tileOf({key = '', appearance, speed = 0, light = 0}: v1.GroundPatch.Terrain): Tile {
  const name = `${appearance} ${key}`;
  const common = {appearance: appearance || key, opacity: 1 - light};
  if (/tree|forest/.test(name)) return {...common, texture: 'grass', scenery: 'bush'};
  if (/glass|window/.test(name) && !speed) return {...common, texture: 'wall', window: true};
  if (!speed) return {...common, texture: light > 0 ? 'water' : 'wall'};
  if (light < 1) return {...common, texture: 'grass', scenery: 'bush'};
  return {...common, texture: BY_NAME.find(([words]) => words.test(name))?.[1] ?? 'flags'};
}

export function groundFloor(ground: Ground): Floor {
  const tiles = new Map<v1.GroundPatch.Terrain, Tile>();
  const {cell} = ground;
  const corner = spotOf(ground.corner);
  const middle = (at: number, from: number) => from + (Math.floor((at - from) / cell) + 0.5) * cell;
  return {
    cell,
    corner,
    tileAt(column, row) {
      const terrain = ground.terrainOf(column, row);
      if (terrain && !tiles.has(terrain)) tiles.set(terrain, tileOf(terrain));
      return terrain && tiles.get(terrain);
    },
    doorway: ({x, y}) => ({x: middle(x, corner.x), y: middle(y, corner.y)}),
  };
}

/** Where nothing of the Place can be seen. */
export const DARKNESS: Floor =
  {cell: 1, corner: {x: 0, y: 0}, tileAt: () => undefined, doorway: (at) => at};
