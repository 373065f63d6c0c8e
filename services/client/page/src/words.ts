// Reading things and scripts' data.
import {Handle} from 'umwelt-client';
import type {Plain, v1} from 'umwelt-client';

export function attribute(thing: v1.Thing, name: string): string | number | undefined {
  const found = thing.attributes?.find((each) => each.name === name);
  return found?.text ?? found?.number;
}

export function impression(thing: v1.Thing, medium: string): v1.Impression | undefined {
  return thing.impressions?.find((each) => each.medium === medium);
}

const STRENGTHS: v1.Strength[] = ['STRENGTH_EXCEPTIONALLY_WEAK', 'STRENGTH_VERY_WEAK',
  'STRENGTH_WEAK', 'STRENGTH_LOW', 'STRENGTH_MEDIUM', 'STRENGTH_HIGH', 'STRENGTH_STRONG',
  'STRENGTH_VERY_STRONG', 'STRENGTH_EXCEPTIONALLY_STRONG'];

/** In powers of ten, from -4 to 4. Ordinary speech, and daylight to an adapted eye, are 0. */
export function level({strength = STRENGTHS[0]}: v1.Impression = {}): number {
  return Math.max(STRENGTHS.indexOf(strength), 0) - 4;
}

export function nameOf(thing: v1.Thing): string {
  if (thing.name) return thing.name;
  if (!thing.noun) return thing.impressions?.find((each) => each.what)?.what ?? 'something';
  return counted([...thing.adjectives ?? [], thing.noun].join(' '), Number(thing.count ?? 1));
}

export function counted(name: string, count: number): string {
  return count > 1 ? `${name} \u00d7${count.toLocaleString()}` : name;
}

/** "max_health" as "Max health". */
export function title(key: string): string {
  return key.replace(/[_-]/g, ' ').replace(/^./u, (first) => first.toUpperCase());
}

/** A world may have changed the library, so nothing relies on the shape of its data. */
export function fields(value: Plain | undefined): Record<string, Plain | undefined> {
  if (value instanceof Map) return Object.fromEntries(value);
  const record = value && typeof value === 'object' && !(value instanceof Handle);
  return record && !Array.isArray(value) ? value : {};
}

export function items(value: Plain | undefined): Plain[] {
  return Array.isArray(value) ? value : [];
}

export function handleOf(value: Plain | undefined): string {
  return value instanceof Handle ? value.id : '';
}
