// The values of a world's scripts, to and from JavaScript's own.
import {UmweltError} from './error.js';
import type * as v1 from './protocol.js';

/** A thing in the scene, within a script's data. `id` is "0" for one that is not perceived. */
export class Handle {
  constructor(readonly id: string) {}
}

/**
 * An integer beyond 2^53 is a bigint. A table is an array, an object, or a Map if it has numbers
 * among its keys. Lua cannot tell an empty object from an empty array: both arrive as an array.
 */
export type Plain = null | boolean | number | bigint | string | Handle | Plain[] |
  Map<string | number, Plain> | {[name: string]: Plain};

// As much as a server takes.
const MAX_DEPTH = 12;

export function fromData(data: v1.Data = {}): Plain {
  if (data.integer !== undefined) {
    return Number.isSafeInteger(Number(data.integer)) ? Number(data.integer) : BigInt(data.integer);
  }
  if (data.handle !== undefined) return new Handle(data.handle);
  if (data.list) return (data.list.items ?? []).map((item) => fromData(item));
  if (data.record) {
    const entries = (data.record.fields ?? []).map(
      (field) => [field.name ?? Number(field.index), fromData(field.value)] as const);
    const named = entries.every(([key]) => typeof key === 'string');
    return named ? Object.fromEntries(entries) : new Map(entries);
  }
  return data.flag ?? data.number ?? data.text ?? null;
}

/** For `Order.data`. Throws INVALID_ARGUMENT for what a script could not be given. */
export function toData(value: Plain): v1.Data {
  return encode(value, 1);
}

function encode(value: Plain, depth: number): v1.Data {
  if (depth > MAX_DEPTH) throw invalid(`the data is nested more than ${MAX_DEPTH} deep`);
  if (value === null || value === undefined) return {};
  if (typeof value === 'boolean') return {flag: value};
  if (typeof value === 'string') return {text: value};
  if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) !== value) throw invalid(`${value} does not fit in 64 bits`);
    return {integer: String(value)};
  }
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw invalid(`data cannot hold ${value}`);
    return Number.isSafeInteger(value) ? {integer: String(value)} : {number: value};
  }
  if (typeof value !== 'object') throw invalid(`data cannot hold a ${typeof value}`);
  if (value instanceof Handle) return {handle: value.id};
  if (Array.isArray(value)) return {list: {items: value.map((item) => encode(item, depth + 1))}};

  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const fields = entries.filter(([, item]) => item !== null && item !== undefined)
    .map(([key, item]) => ({...encodeKey(key), value: encode(item, depth + 1)}));
  return {record: {fields}};
}

function encodeKey(key: string | number): v1.Data.Record.Field {
  if (typeof key === 'string') return {name: key};
  if (!Number.isSafeInteger(key)) throw invalid(`the key ${key} is not a text or a whole number`);
  return {index: String(key)};
}

function invalid(message: string): UmweltError {
  return new UmweltError('INVALID_ARGUMENT', message);
}
