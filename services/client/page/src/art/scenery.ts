// What stands on a cell as part of the ground.
import {STONE, round, shape, slab} from './shape.js';
import type {Part, Shape} from './shape.js';

function foliage(paint: number, size: number, ...clumps: [number, number][]): Part {
  return [paint, ...clumps.map(([x, y]) => round(x, y, size, size * 0.88))];
}

function house(roof: string, plaster: string, shutter: string): Shape {
  const beam = '#5d4029';
  const courses = [0, 1, 2, 3, 4];
  return shape(300, 310, roof,
    [plaster, slab(-126, -130, 252, 130)], ['#8d877f', slab(-128, -16, 256, 16)],
    [beam, ...[-128, -42, 34, 120].map((x) => slab(x, -130, 8, 116))],
    [shutter, slab(-110, -86, 58, 42), slab(52, -86, 58, 42)],
    ['#35425c', slab(-98, -86, 34, 42), slab(64, -86, 34, 42)],
    [plaster, slab(-82, -86, 3, 42), slab(80, -86, 3, 42)],
    ['#7c5433', 'M-26 0V-62Q0 -96 26 -62V0Z'], ['#00000033', slab(-126, -120, 252, 22)],
    [0, 'M-146 -112L-122 -268H122L146 -112Z'],
    [-0.24, ...courses.flatMap((row) => Array.from({length: 10}, (_, i) =>
      `M${(i - 5 + row % 2 / 2) * (27.5 - row) + 1} ${-136 - row * 26}q${12 - row / 2} 15 ` +
      `${25 - row} 0q${row / 2 - 12} 9 ${row - 25} 0Z`).slice(0, 10 - row % 2))],
    [0.22, slab(-126, -276, 252, 14, 5)], ['#8d877f', slab(58, -300, 32, 56, 2)],
    ['#39343c', slab(63, -296, 22, 9)]);
}

export const SCENERY = {
  bush: shape(150, 118, '#4c8a4a', foliage(-0.3, 34, [-36, -30], [36, -30], [0, -26]),
    foliage(0, 31, [-30, -54], [28, -56], [0, -76], [0, -48]),
    foliage(0.2, 13, [-34, -64], [-8, -86], [-20, -76], [22, -68], [-2, -56])),
  tree: shape(250, 280, '#4f9147', ['#6b4a30', 'M-22 0Q-10 -30 -12 -90H12Q10 -30 22 0Z'],
    foliage(-0.3, 54, [-62, -110], [62, -110], [0, -100]),
    foliage(0, 52, [-58, -156], [54, -160], [0, -214], [0, -150]),
    foliage(0.2, 22, [-68, -172], [-18, -230], [-38, -206], [42, -182], [-6, -166], [10, -222])),
  pine: shape(190, 300, '#35705a', ['#5d4029', slab(-11, -50, 22, 50)],
    [-0.25, 'M0 -190L90 -44Q0 -14 -90 -44Z'], [-0.05, 'M0 -244L72 -110Q0 -84 -72 -110Z'],
    [0.12, 'M0 -296L50 -180Q0 -160 -50 -180Z']),
  rock: shape(100, 70, STONE, [-0.22, 'M-46 -8L-38 -44L2 -66L36 -50L47 -12L22 2H-26Z'],
    [0.15, 'M-38 -44L2 -66L36 -50L16 -30L-14 -28Z']),
  boulder: shape(170, 124, STONE, [-0.25, 'M-78 -12L-64 -76L-12 -118L52 -98L80 -24L40 2H-44Z'],
    [0.12, 'M-64 -76L-12 -118L52 -98L34 -58L-26 -48Z'], [-0.45, 'M52 -98L80 -24L40 2L34 -58Z']),
  cottage: house('#b85a3e', '#efe2c2', '#4f7d6b'),
  hall: house('#5f6f8e', '#e6d3b3', '#a8483c'),
  barn: house('#c19a4e', '#e9ddd0', '#4a6a9c'),
};
