// Where the character is, the ways out, and its own numbers.
import type {Plain} from 'umwelt-client';
import {button, byId, element, fill} from '../dom.js';
import type {Game} from '../game.js';
import {fields, title} from '../words.js';

const MAX_NUMBERS = 6;

export function showPlace(game: Game): void {
  game.player.on('percept', ({view, surroundings}) => {
    if (!view?.first && !surroundings) return;
    const {name = 'Darkness', description = '', exits = []} = game.player.scene.place;
    byId('place').textContent = name;
    byId('prose').textContent = description;
    fill(byId('exits'), ...exits.map(({direction}) =>
      button(direction, () => game.send({verb: 'go', words: direction}))));
  });
}

/** Those that fit under the name. One with another called `max_` and its name is a bar. */
export function numbersOf(known: Plain | undefined): {name: string, value: number, max?: number}[] {
  const numbers = new Map(Object.entries(fields(known))
    .filter((entry): entry is [string, number] => typeof entry[1] === 'number'));
  return [...numbers].filter(([name]) => !(name.startsWith('max_') && numbers.has(name.slice(4))))
    .slice(0, MAX_NUMBERS).map(([name, value]) => ({name, value, max: numbers.get(`max_${name}`)}));
}

export function showNumbers({player}: Game): void {
  player.on('percept', ({known}) => {
    if (!known) return;
    fill(byId('numbers'), ...numbersOf(player.scene.known).map(({name, value, max}) => {
      const amount = value.toLocaleString(undefined, {maximumFractionDigits: 1});
      const bounded = max !== undefined;
      return element('label', {}, element('span', {}, title(name)),
        element('b', {}, bounded ? `${amount} / ${max}` : amount),
        bounded && element('progress', {max, value}));
    }));
  });
}
