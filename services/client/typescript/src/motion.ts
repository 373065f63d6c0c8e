import type * as v1 from './protocol.js';

/** In metres from the centre of the Place: east, north and up. */
export interface Position {
  x: number;
  y: number;
  z: number;
}

// The length of the motion that stands for a velocity, as in `Thing.motion`.
const MOVE_MS = 8000;

export function plus(a: v1.Point = {}, b: v1.Point = {}, times = 1): Position {
  return {
    x: (a.x ?? 0) + (b.x ?? 0) * times,
    y: (a.y ?? 0) + (b.y ?? 0) * times,
    z: (a.z ?? 0) + (b.z ?? 0) * times,
  };
}

export function isMoving(motion: v1.Motion): boolean {
  return Number(motion.endMs ?? 0) > Number(motion.startMs ?? 0);
}

/** Where a motion has led by then. Past its end, it goes on along its line. */
export function along(motion: v1.Motion, timeMs: number): Position {
  if (!isMoving(motion)) return plus(motion.to);
  const start = Number(motion.startMs ?? 0);
  const share = Math.max(0, timeMs - start) / (Number(motion.endMs) - start);
  return plus(motion.from, plus(motion.to, motion.from, -1), share);
}

/** The motion that a compact report stands for. */
export function motionOf(move: v1.Moves.Move, timeMs: number): v1.Motion {
  const from = plus({}, move, 1 / 100);
  if (!move.east && !move.north) return {to: from};
  const to = plus(from, {x: move.east, y: move.north}, MOVE_MS / 1000 / 100);
  return {from, to, startMs: String(timeMs), endMs: String(timeMs + MOVE_MS)};
}
