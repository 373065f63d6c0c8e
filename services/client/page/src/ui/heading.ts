// Where the character is, the ways out, and its own numbers.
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

/** A number with another called `max_` and its name is a bar. */
export function showNumbers({player}: Game): void {
  player.on('percept', ({known}) => {
    if (!known) return;
    const all = fields(player.scene.known);
    const numbers = Object.entries(all).filter(([name, value]) =>
      typeof value === 'number' && !(name.startsWith('max_') && name.slice(4) in all));
    fill(byId('numbers'), ...numbers.slice(0, MAX_NUMBERS).map(([name, value]) => {
      const max = all[`max_${name}`];
      const amount = Number(value).toLocaleString(undefined, {maximumFractionDigits: 1});
      const bounded = typeof max === 'number';
      return element('label', {}, element('span', {}, title(name)),
        element('b', {}, bounded ? `${amount} / ${max}` : amount),
        bounded && element('progress', {max, value: Number(value)}));
    }));
  });
}
