// Things that are carried, and things that furnish a Place.
import {GOLD, INK, IRON, LEATHER, STEEL, STONE, WOOD, round, shape, slab} from './shape.js';
import type {Shape} from './shape.js';

const PAPER = '#efe5c8';
const GLASS = '#b9dde6';

export const FLAME = shape(34, 46, '#ff9330',
  [0, 'M0 2C-18 0 -16 -18 -7 -27Q-6 -20 -2 -19Q-4 -34 5 -44Q6 -30 12 -21C18 -10 13 1 0 2Z'],
  ['#ffd45e', 'M0 1C-11 0 -9 -12 1 -24C4 -16 13 -2 0 1Z'], ['#fffbe0', round(0, -5, 4, 5.5)]);

function chest(tint: string, open: boolean): Shape {
  return shape(76, 76, tint, [-0.1, slab(-34, -32, 68, 32, 3)],
    open ? [-0.55, slab(-34, -72, 68, 42, 8)] :
      [0.12, 'M-35 -30Q-35 -56 -20 -56H20Q35 -56 35 -30Z'],
    [IRON, slab(-24, open ? -32 : -56, 7, open ? 32 : 56), slab(17, open ? -32 : -56, 7,
      open ? 32 : 56)], [GOLD, slab(-5, -34, 10, 13, 2)]);
}

function door(half: number, open: boolean): Shape {
  const arch = (inset: number) => `M${inset - half} 0V-72Q${inset - half} ${inset - 122} 0 ` +
    `${inset - 122}Q${half - inset} ${inset - 122} ${half - inset} -72V0Z`;
  const boards = Array.from({length: Math.floor(half / 9) - 1}, (_, i) => 18 * (i + 1) - half);
  const leaf = (way: number) => `M${way * (half - 6)} 0V-88l${-way * 20} -8V-10Z`;
  const frame = `M${-half - 8} 0V-72Q${-half - 8} -130 0 -130` +
    `Q${half + 8} -130 ${half + 8} -72V0h-14` +
    `V-72Q${half - 6} -114 0 -114Q${6 - half} -114 ${6 - half} -72V0Z`;
  return open ? shape(2 * half + 24, 134, WOOD, [STONE, frame],
    [-0.1, leaf(-1), half > 60 ? leaf(1) : '']) :
    shape(2 * half + 8, 124, WOOD, ['#77726d', arch(0)], [0, arch(8)],
      [-0.35, ...boards.map((x) => slab(x, -92, 1.8, 92))],
      ['#3f434d', slab(8 - half, -76, 2 * half - 16, 7), slab(8 - half, -30, 2 * half - 16, 7)],
      [GOLD, round(half > 60 ? 0 : half - 22, -50, 5)]);
}

/** A name with " open" after it is for that state. */
export const OBJECTS: Record<string, Shape> = {
  'thing': shape(44, 38, '#b08f5e', [0, slab(-19, -28, 38, 28, 4)],
    [0.25, slab(-19, -36, 38, 13, 4)], [-0.45, slab(-3, -36, 6, 36)]),
  'torch': {...shape(22, 56, WOOD, [0, 'M-3 0h6l2 -42h-10Z'], ['#4a3b36', slab(-8, -54, 16, 15, 4)],
    [IRON, slab(-7, -39, 14, 4)]), flame: 50},
  'lamp': {...shape(36, 58, '#ffd98a', [IRON, slab(-15, -7, 30, 7, 2), 'M-15 -38L0 -54L15 -38Z'],
    [0.2, slab(-11, -38, 22, 31)], ['#fffbe0', round(0, -21, 4, 7)]), glow: 4},
  'brazier': {...shape(72, 60, '#4d505b', [-0.2, 'M-14 -30L-27 0h7L0 -28L20 0h7L14 -30Z'],
    [0, 'M-32 -48Q-28 -22 0 -22Q28 -22 32 -48Z'], [0.25, round(0, -48, 33, 10)],
    ['#ff7a2b', round(0, -48, 26, 6.5)]), flame: 48, glow: 3.6},
  'hearth': {...shape(130, 112, STONE, [0, slab(-58, -96, 116, 96, 5)],
    [0.2, slab(-64, -108, 128, 18, 4)], ['#2a1c1c', 'M-38 0V-44Q0 -92 38 -44V0Z'],
    [WOOD, slab(-26, -12, 52, 10, 5)]), flame: 10, glow: 4},
  'door': door(50, false),
  'door open': door(50, true),
  'gate': door(130, false),
  'gate open': door(130, true),
  'hatch': shape(30, 130, WOOD, [0.1, slab(-11, -126, 22, 100, 2)], [-0.3, slab(-11, -28, 22, 28)],
    ['#3f434d', slab(-12, -106, 24, 6), slab(-12, -56, 24, 6)]),
  'hatch open': shape(100, 150, WOOD, [0, slab(-44, -142, 62, 54, 2)],
    ['#3f434d', slab(-44, -132, 62, 5), slab(-44, -104, 62, 5)]),
  'chest': chest(WOOD, false),
  'chest open': chest(WOOD, true),
  'case': shape(76, 66, GLASS, [WOOD, slab(-35, -14, 70, 14, 2)], [-0.15, slab(-32, -50, 64, 36)],
    [0.3, slab(-32, -62, 64, 14), 'M-22 -18l14 -26h7l-14 26Z']),
  'well': shape(176, 186, STONE, [-0.15, 'M-64 -52V-16A64 22 0 0 0 64 -16V-52Z'],
    [-0.4, ...[-44, -14, 18, 46].map((x) => slab(x, -34, 2.5, 30)),
      'M-64 -32Q0 6 64 -32Q0 2 -64 -34Z'],
    [0.2, round(0, -52, 66, 26)], ['#1f3a4d', round(0, -52, 48, 16)],
    ['#6d9a4b', round(-44, -30, 14, 7), round(-52, -18, 8, 9), round(34, -31, 10, 4)],
    [WOOD, slab(-60, -140, 10, 92), slab(50, -140, 10, 92), slab(-56, -110, 112, 8, 3)],
    [IRON, 'M-10 -96h20l-3 20h-14Z'], ['#b3553c', 'M-84 -128L-62 -182H62L84 -128Z'],
    ['#8f412f', 'M-77 -146H77l1 3H-78ZM-70 -164H70l1 3H-71Z']),
  'stall': shape(190, 170, '#c8453a', [WOOD, slab(-82, -130, 7, 130), slab(75, -130, 7, 130)],
    ['#7c5433', slab(-84, -38, 168, 38, 2)], ['#b98a55', slab(-88, -58, 176, 22, 3)],
    ['#f3ead3', 'M-92 -120L-76 -166H76L92 -120Z', round(-37, -120, 18, 10),
      round(37, -120, 18, 10)],
    [0, ...[-74, 0, 74].map((x) => `M${x - 18} -120a18 10 0 0 0 36 0L${x * 0.82 + 15} -166h-30Z`)]),
  'bench': shape(136, 70, WOOD, [-0.3, slab(-58, -66, 9, 66), slab(49, -66, 9, 66)],
    [-0.1, slab(-62, -66, 124, 18, 3)], [0.15, slab(-66, -38, 132, 18, 3)]),
  'table': shape(130, 74, WOOD, [-0.3, slab(-54, -40, 10, 40), slab(44, -40, 10, 40)],
    [-0.15, slab(-62, -40, 124, 10, 2)], [0.15, slab(-62, -72, 124, 36, 3)]),
  'barrel': shape(68, 84, WOOD, [0, 'M-25 -70Q-38 -36 -25 -4Q0 4 25 -4Q38 -36 25 -70Z'],
    [IRON, 'M-30 -54Q0 -45 30 -54v6Q0 -39 -30 -48ZM-30 -24Q0 -15 30 -24v6Q0 -9 -30 -18Z'],
    [0.25, round(0, -70, 25, 10)]),
  'basket': shape(60, 54, '#c79d5a', [-0.2, 'M-24 -24Q0 -80 24 -24h-5Q0 -70 -19 -24Z'],
    [0, 'M-27 -26L-20 0H20L27 -26Z'], [-0.3, slab(-24, -17, 48, 2), slab(-22, -9, 44, 2)],
    [-0.5, round(0, -26, 27, 6)]),
  'winch': shape(100, 84, '#8a5a3c', [WOOD, 'M-38 0l10 -56h8l8 56ZM12 0l8 -56h8l10 56Z'],
    [IRON, slab(-30, -62, 60, 26, 6)], [0, round(32, -50, 14, 30)], [-0.4, round(32, -50, 6, 16)]),
  'mirror': shape(64, 140, GLASS, [WOOD, slab(-22, -10, 44, 10, 3), round(0, -72, 29, 64)],
    [0, round(0, -72, 22, 56)], [0.7, 'M-14 -70l20 -38l5 8l-23 44Z']),
  'bell': shape(54, 62, '#d0a747', [-0.4, round(0, -7, 6), slab(-3, -60, 6, 12)],
    [0, 'M-25 -10Q-15 -18 -15 -36Q0 -66 15 -36Q15 -18 25 -10Z']),
  'stone': shape(34, 24, STONE, [0, 'M-15 -4Q-17 -17 -4 -21Q12 -23 15 -8Q12 1 -2 1Q-11 1 -15 -4Z'],
    [0.35, round(-3, -14, 7, 3.5)]),
  'bar': shape(46, 24, IRON, [-0.1, 'M-21 0l5 -13h32l5 13Z'], [0.3, 'M-16 -13l4 -8h24l4 8Z']),
  'crown': shape(52, 44, GOLD, [0, 'M-20 -2L-24 -32L-11 -20L0 -38L11 -20L24 -32L20 -2Q0 4 -20 -2Z',
    round(-23, -33, 3), round(0, -39, 3.5), round(23, -33, 3)], ['#c8453a', round(0, -11, 4.5)],
  [INK, round(-12, -10, 2.5), round(12, -10, 2.5)]),
  'coin': shape(36, 26, GOLD, [-0.3, round(-5, -5, 11, 6), round(5, -11, 11, 7)],
    [0, round(-5, -8, 11, 6)], [0.3, round(5, -15, 11, 6.5)]),
  'key': shape(48, 26, '#d0a747', [0, round(-12, -13, 10), slab(-4, -16, 26, 5),
    slab(10, -12, 4, 8),
    slab(18, -12, 4, 9)], [INK, round(-12, -13, 3.5)]),
  'ring': shape(28, 34, GOLD, [0, round(0, -12, 11)], [INK, round(0, -12, 6)],
    ['#58c2c8', 'M0 -33l6 6l-6 6l-6 -6Z']),
  'apple': shape(32, 36, '#c8453a', [0, round(-4, -13, 10, 12), round(4, -13, 10, 12)],
    [0.5, round(-6, -17, 3, 4)], ['#5aa04c', 'M0 -24Q2 -35 12 -33Q10 -24 0 -24Z']),
  'loaf': shape(52, 28, '#cf9347', [0, 'M-23 -4Q-26 -25 0 -25Q26 -25 23 -4Q0 3 -23 -4Z'],
    [0.6, ...[-13, -3, 7].map((x) => `M${x} -11l4 -10l3 1l-4 10Z`)]),
  'meat': shape(56, 30, '#b5573f', [PAPER, slab(4, -15, 18, 6), round(22, -16, 4),
    round(22, -9, 4)],
    [0, round(-7, -13, 18, 13)], [0.3, round(-10, -17, 8, 4)]),
  'bag': shape(48, 48, '#a06d3e', [-0.4, 'M-17 -26Q0 -66 17 -26h-4Q0 -56 -13 -26Z'],
    [-0.1, slab(-21, -30, 42, 30, 8)], [0.15, 'M-21 -30H21V-18Q0 -6 -21 -18Z'],
    [GOLD, round(0, -14, 3.5)]),
  'sack': shape(44, 46, '#b79a68', [0, 'M-6 -33Q-30 -4 -12 0H12Q30 -4 6 -33L11 -44H-11Z'],
    [LEATHER, slab(-8, -35, 16, 4, 2)]),
  'flask': shape(34, 50, '#6fb7a8', [WOOD, slab(-4, -48, 8, 8, 2)],
    [0, round(0, -15, 15), slab(-5, -42, 10, 18)], [0.6, round(-6, -18, 3, 5)]),
  'cup': shape(44, 34, '#a9adb6', [-0.25, round(13, -15, 8)], [0, slab(-14, -27, 26, 27, 4)],
    [-0.55, round(-1, -27, 13, 4)]),
  'sword': shape(64, 64, STEEL, [0, 'M-13 -21L22 -58L30 -61L28 -52L-8 -15Z'],
    [LEATHER, 'M-26 -5l13 -14l5 4l-13 14Z'],
    [GOLD, 'M-22 -25l4 -4l19 18l-4 4Z', round(-24, -4, 4)]),
  'staff': shape(60, 62, WOOD, [0, 'M-27 -4L14 -54Q28 -64 27 -48L-22 0Z'],
    [-0.35, round(17, -50, 2)]),
  'book': shape(46, 34, '#8d3f4a', [-0.3, slab(-21, -12, 42, 12, 2)],
    [PAPER, slab(-17, -10, 38, 7)],
    [0, slab(-21, -32, 42, 22, 2)], [GOLD, slab(-7, -25, 16, 7)]),
  'cloth': shape(56, 46, '#6d7fa8',
    [0, 'M-9 -44Q0 -36 9 -44L26 -32L20 -22L14 -26V0H-14V-26L-20 -22L-26 -32Z'],
    [-0.3, slab(-14, -14, 28, 4)]),
  'rope': shape(48, 28, '#c4a56c', [-0.2, round(0, -10, 22, 10)], [0.1, round(0, -16, 21, 10)],
    [-0.6, round(0, -16, 11, 4)]),
  'puddle': shape(70, 22, '#5f9fc2', [0, round(-6, -9, 27, 9), round(16, -6, 17, 6)],
    [0.5, round(-12, -11, 8, 2)]),
  'stairs': shape(104, 84, STONE, [-0.65, slab(-48, -80, 96, 80, 3)],
    ...[0, 1, 2].map((i): Shape['parts'][0] =>
      [0.15 - i * 0.25, slab(-42, -21 - i * 20, 84, 17, 2)])),
};
