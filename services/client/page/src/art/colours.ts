/** Those that the server names in `colour`, and that builders use as adjectives. */
export const NAMED_COLOURS = new Map([
  ['white', '#f1ede2'], ['red', '#c8453a'], ['yellow', '#ecc94b'], ['orange', '#e58a35'],
  ['blue', '#4a78c2'], ['purple', '#8a5bb5'], ['green', '#58a055'], ['brown', '#8a5f3a'],
  ['black', '#3a3740'], ['grey', '#95979f'], ['gray', '#95979f'], ['ginger', '#dc8a3e'],
  ['gold', '#e8bb45'], ['brass', '#d0a747'], ['silver', '#cfd5de'], ['iron', '#858b96'],
]);

function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/** Colours are "#rrggbb" throughout. */
export function mix(from: string, to: string, share: number): string {
  const goal = channels(to);
  return '#' + channels(from).map((value, i) =>
    Math.round(value + (goal[i] - value) * share).toString(16).padStart(2, '0')).join('');
}

/** Lighter and warmer above zero, darker and colder below. */
export function shade(colour: string, by: number): string {
  return mix(colour, by > 0 ? '#fff6dc' : '#14122b', Math.abs(by));
}

export function faded(colour: string, alpha: number): string {
  return `rgba(${channels(colour).join()},${alpha})`;
}
