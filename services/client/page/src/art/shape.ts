// A shape is a few filled paths, in centimetres from the spot where it stands. Up is negative.
import {shade} from './colours.js';

/** A colour, or a number: the thing's own colour, shaded by that much. */
export type Paint = string | number;
export type Part = [paint: Paint, ...paths: string[]];

export interface Shape {
  /** It fits within this, centred on its spot and above it. */
  width: number;
  height: number;
  /** Its own colour, unless one is perceived. */
  tint: string;
  parts: Part[];
  /** How high its flame is, when it is lit. */
  flame?: number;
  /** How far it lights, in metres, if it always shines. */
  glow?: number;
}

export const WOOD = '#94683f';
export const IRON = '#6f7683';
export const STEEL = '#c3ccd8';
export const STONE = '#a39d93';
export const GOLD = '#edc04a';
export const LEATHER = '#7a4f2e';
export const INK = '#1c1622';

export function shape(width: number, height: number, tint: string, ...parts: Part[]): Shape {
  return {width, height, tint, parts};
}

export function paintOf(paint: Paint, tint: string): string {
  return typeof paint === 'number' ? shade(tint, paint) : paint;
}

export function round(x: number, y: number, across: number, down = across): string {
  const half = (way: number) => `a${across} ${down} 0 1 0 ${2 * across * way} 0`;
  return `M${x - across} ${y}${half(1)}${half(-1)}Z`;
}

export function slab(x: number, y: number, width: number, height: number, corner = 0): string {
  const turn = (east: number, south: number) =>
    `a${corner} ${corner} 0 0 1 ${corner * east} ${corner * south}`;
  const [across, down] = [width - 2 * corner, height - 2 * corner];
  return `M${x + corner} ${y}h${across}${turn(1, 1)}v${down}${turn(-1, 1)}h${-across}` +
    `${turn(-1, -1)}v${-down}${turn(1, -1)}Z`;
}
