// People, from the front, the side and behind. From the side they face east.
import {GOLD, INK, IRON, LEATHER, STEEL, WOOD, round, shape, slab} from './shape.js';
import type {Part, Shape} from './shape.js';

export type Side = 'front' | 'side' | 'back';

const SKIN = '#f0c39b';

interface Dress {
  /** `turn` is how far the face is from the middle of the head. */
  head(turn: number, back: boolean): Part[];
  over?: (turn: number) => Part[];
  held?: Part[];
}

function hair(colour: string): Dress['head'] {
  return (turn, back) => [[colour, back ? round(0, -93, 22, 21) :
    `M-22 -86A22 23 0 1 1 22 -92Q${turn + 8} -97 ${turn} -105Q${turn - 12} -94 -22 -86Z`]];
}

const hood: Dress['head'] = (turn, back) => [
  [0.08, `M${-turn} -123Q26 -116 25 -88Q23 -69 0 -68Q-23 -69 -25 -88Q-26 -112 ${-turn} -123Z`],
  ...back ? [[-0.2, 'M-9 -84Q0 -80 9 -84L0 -56Z']] as Part[] :
    [[-0.6, round(turn * 0.8, -90, 17, 16)], [SKIN, round(turn * 0.8, -87, 14.5, 13)]] as Part[],
];

const helm: Dress['head'] = (turn, back) => [
  [IRON, back ? slab(-21, -96, 42, 25, 9) : `M-22 -96v18l${8 + turn} 7v-25ZM22 -96v16l-5 5v-21Z`],
  [STEEL, 'M-22 -97Q-22 -118 0 -124Q22 -118 22 -97Z', round(0, -97, 29, 5.5)],
  ['#f4f7fb', 'M-13 -103Q-12 -114 -3 -119L-6 -103Z'],
];

const DRESSES = {
  folk: {head: hair('#6b4226')},
  elder: {head: hair('#d9d5cc')},
  traveller: {head: hood, over: (turn) => [[GOLD, round(turn * 0.7, -64, 4)]]},
  guard: {
    head: helm,
    over: (turn) => [[GOLD, `M${turn - 7} -61h14v8l-7 8l-7 -8Z`],
      [STEEL, round(-22, -64, 10, 8), round(22, -64, 10, 8)]],
    held: [[WOOD, slab(32, -128, 4.5, 126)], [STEEL, 'M34 -154l7 19l-7 9l-7 -9Z'],
      [SKIN, round(33, -44, 6)]],
  },
  cook: {
    head: () => [['#f6f2e8', slab(-17, -114, 34, 14, 3), round(0, -120, 23, 12)]],
    over: (turn) => [['#f6f2e8', `M${turn - 11} -62h22l5 52h-32Z`]],
  },
  merchant: {
    head: (turn, back) => [...hair('#3d2a22')(turn, back),
      [-0.3, round(0, -104, 31, 7), slab(-15, -123, 30, 20, 8)], [GOLD, slab(-15, -110, 30, 4)]],
  },
  brute: {head: () => [], over: () => [[SKIN, round(-25, -55, 9, 15), round(25, -55, 9, 15)]]},
} as Record<string, Dress>;

export function person(dress: string, side: Side): Shape {
  const {head, over, held = []} = DRESSES[dress];
  const turn = side === 'side' ? 8 : 0;
  const back = side === 'back';
  const eyes: Part[] = [[INK, round(turn - 6.5, -87, 2.3, 3), round(turn + 6.5, -87, 2.3, 3)]];
  return shape(86, held.length ? 156 : 134, LEATHER,
    ['#45301f', round(-10, -5, 8, 6), round(10 + turn / 2, -5, 8, 6)],
    [0, 'M-16 -76Q-29 -56 -28 -12Q0 -2 28 -12Q29 -56 16 -76Z'],
    [-0.22, 'M16 -76Q29 -56 28 -12Q19 -9 11 -8Q18 -44 8 -76Z'],
    [LEATHER, back ? '' : 'M-26 -40Q0 -33 26 -40l1 6Q0 -27 -27 -34Z'],
    [SKIN, round(-27, -35, 5.5), round(27, -35, 5.5), round(0, -91, 20.5, 20)],
    ...back ? [] : over?.(turn) ?? [], ...head(turn, back), ...back ? [] : eyes, ...held);
}
