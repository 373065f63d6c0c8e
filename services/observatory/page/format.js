// Formats numbers, times and protocol values for display.

/** @param {number} number Rounded to an integer. */
export function integerText(number) {
  return Math.round(number).toLocaleString('en');
}

/** @param {number} number To three digits. JSON has infinity as a string. */
export function rounded(number) {
  return String(Number(Number(number).toPrecision(3)));
}

/**
 * "1 Place", "1,688 Places".
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${integerText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** @param {string | number} ms Since 1970. */
export function timeOfDay(ms) {
  return new Date(Number(ms)).toTimeString().slice(0, 8);
}

/** @param {string} enumerator "DISTORTION_CUT_SHORT" gives "cut short". */
export function enumLabel(enumerator) {
  return enumerator.toLowerCase().split('_').slice(1).join(' ');
}

/** @param {string} text */
export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {string} text
 * @param {number} most Characters.
 */
export function truncate(text, most) {
  const characters = [...text];
  return characters.length > most ? characters.slice(0, most - 1).join('') + '…' : text;
}

/** @param {import('./types.js').Property} property Empty if it has no value. */
export function valueOf({text, number, integer}) {
  if (integer !== undefined) return integer;
  if (Number.isInteger(number)) return String(number);
  return number === undefined ? text || '' : String(Math.round(number * 1000) / 1000);
}
