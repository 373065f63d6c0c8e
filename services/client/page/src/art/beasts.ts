// Creatures that are not people. Each faces east.
import {INK, round, shape, slab} from './shape.js';
import type {Part, Shape} from './shape.js';

function legs(paint: number | string, spread: number, height: number, width: number): Part {
  return [paint, ...[-spread, -spread + width * 1.5, spread - width * 2, spread - width / 2].map(
    (x) => slab(x, -height, width, height, width / 3))];
}

function hound(tint: string, tip: number | string): Shape {
  return shape(120, 78, tint, legs(-0.3, 25, 26, 7),
    [-0.1, 'M-26 -42Q-50 -58 -57 -34Q-44 -26 -26 -32Z'],
    [tip, 'M-49 -46Q-55 -42 -57 -34Q-52 -31 -46 -30Z'],
    [0, round(-2, -35, 30, 15), round(29, -51, 15, 14), 'M34 -58L56 -48Q52 -39 32 -39Z'],
    [-0.25, 'M17 -58l2 -19l12 14Z', 'M28 -63l6 -13l6 17Z'], [0.5, 'M16 -38Q30 -36 34 -39L22 -22Z'],
    [INK, round(35, -54, 2.2), round(55, -48, 3)]);
}

export const BEASTS: Record<string, Shape> = {
  beast: shape(100, 66, '#8c7f70', legs(-0.3, 22, 20, 8),
    [-0.2, round(-34, -34, 8, 5), round(22, -54, 5, 7)],
    [0, round(-4, -33, 30, 19), round(28, -39, 16, 14)], [0.3, round(39, -34, 8, 6)],
    [INK, round(32, -43, 2.2)]),
  cat: shape(80, 62, '#a88d68', legs(-0.2, 17, 16, 5),
    [-0.15, 'M-18 -26Q-33 -30 -29 -52Q-33 -58 -36 -52Q-41 -24 -18 -18Z'],
    [0, round(-1, -22, 21, 11), round(20, -36, 14, 12), 'M8 -41l1 -16l11 10ZM22 -47l11 -9v16Z'],
    [-0.35, 'M-12 -31l3 11l3 -12ZM-3 -33l3 11l3 -11Z'], [0.6, round(23, -30, 6, 4)],
    [INK, round(17, -37, 1.8, 2.4), round(28, -37, 1.8, 2.4)]),
  dog: hound('#b08552', 0.3),
  wolf: hound('#8d909b', -0.4),
  fox: hound('#d9752f', 0.9),
  sheep: shape(110, 72, '#ece6d6', legs('#453c3f', 22, 22, 6),
    [-0.15, round(-16, -30, 19, 15), round(10, -29, 19, 15)],
    [0.4, round(-24, -44, 15), round(-6, -52, 17), round(13, -48, 16), round(-4, -38, 22, 14)],
    ['#453c3f', round(36, -45, 14, 11), round(25, -52, 8, 4)], ['#ffffff', round(39, -48, 2.2)]),
  rabbit: shape(52, 56, '#b79d7e', ['#f6f2e8', round(-18, -14, 6)],
    [0, round(-3, -13, 16, 13), round(13, -24, 10, 9), round(7, -41, 3.5, 12),
      round(15, -42, 3.5, 12)], [INK, round(16, -25, 1.8)]),
  rat: shape(76, 28, '#807571', ['#d6a3a0', 'M-14 -9Q-28 -2 -36 -14Q-30 2 -14 -4Z'],
    [0, round(0, -10, 17, 10), 'M10 -18L32 -7L12 -2Z'], ['#d6a3a0', round(13, -20, 4)],
    [INK, round(20, -11, 1.5)]),
  bird: shape(56, 52, '#e9e2d2', ['#d9992f', slab(-4, -10, 3, 10), 'M19 -41l9 3l-9 4Z'],
    [0, round(-3, -20, 16, 12), round(12, -37, 9), 'M-14 -24l-12 -11l5 20Z', slab(5, -37, 11, 18)],
    [-0.2, round(-5, -20, 9, 6)], [INK, round(14, -39, 1.6)]),
  horse: shape(190, 150, '#8b5a34', legs(-0.25, 44, 58, 10),
    [-0.6, 'M-48 -88Q-76 -84 -70 -38Q-58 -52 -50 -74Z', 'M22 -88Q30 -128 56 -140L44 -90Z'],
    [0, round(-2, -72, 52, 25), 'M26 -86L52 -134l6 -12l6 12L90 -108Q84 -94 66 -106L50 -66Z'],
    [INK, round(66, -121, 2.5)]),
  elephant: shape(290, 190, '#9a98a3', legs(-0.25, 74, 64, 28),
    [0, round(-14, -104, 88, 62), round(76, -132, 42, 44),
      'M96 -150Q138 -120 132 -44Q124 -36 116 -44Q116 -96 88 -104Z'],
    [-0.18, round(48, -130, 28, 40)], ['#f6f2e8', 'M92 -106Q112 -84 142 -98Q116 -68 86 -96Z'],
    [INK, round(94, -140, 4)]),
  dragon: shape(340, 220, '#b5402f', [-0.4, 'M0 -80L30 -196L64 -128Z'], legs(-0.3, 50, 40, 18),
    [0, 'M-50 -86Q-110 -40 -166 -84Q-130 -6 -40 -34Z', round(-4, -62, 64, 36),
      'M30 -84Q62 -96 66 -146Q92 -170 116 -148L152 -134Q146 -112 102 -120Q96 -60 44 -34Z'],
    [-0.22, 'M14 -84L-26 -214L-122 -150Q-88 -146 -84 -118Q-56 -124 -44 -90Z'],
    ['#eed9a0', 'M74 -154L52 -182L90 -160Z', 'M-40 -33Q30 -14 76 -66Q20 -34 -40 -33Z'],
    ['#ffe266', round(104, -142, 5, 3.5)]),
  ghost: shape(76, 124, '#cfe6ea',
    [0, 'M-28 -14Q-36 -120 0 -120Q36 -120 28 -14l-11 -10l-9 14l-9 -14l-10 14l-8 -14Z'],
    [INK, round(-5, -90, 3.5, 6), round(13, -90, 3.5, 6)]),
  plant: shape(48, 36, '#5aa04c', [-0.3, slab(-1.5, -16, 3, 16)],
    [0, round(-10, -16, 9, 7), round(10, -16, 9, 7)], [0.2, round(0, -26, 8)]),
};
