/** From 0 to below 1, and always the same for the same whole numbers. */
export function noise(a: number, b = 0, c = 0): number {
  let bits = Math.imul(a + 0x9e37, 0x27d4eb2d) ^ Math.imul(b + 0x79b9, 0x165667b1) ^
    Math.imul(c + 0x7f4a, 0x2545f491);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function noiseOf(text: string, salt = 0): number {
  return noise([...text].reduce((sum, each) => sum * 31 + each.charCodeAt(0) | 0, 0), salt);
}

export function pick<Item>(items: readonly Item[], chance: number): Item {
  return items[Math.floor(chance * items.length)];
}
