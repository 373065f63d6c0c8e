// Quests, and whatever else the character knows of itself.
import {Handle} from 'umwelt-client';
import type {Plain, Player} from 'umwelt-client';
import {element} from '../dom.js';
import type {Child} from '../dom.js';
import {fields, nameOf, title} from '../words.js';
import {numbersOf} from './heading.js';
import type {Panel} from './panels.js';

function questOf(data: Plain | undefined): Child {
  const {title: name, text, done, count, needed} = fields(data);
  const counted = Number(needed) > 1;
  return element('article', {className: done ? 'quest done' : 'quest'},
    element('h3', {}, String(name)),
    element('p', {}, done ? 'Done.' : `${text}${counted ? ` (${count} of ${needed})` : ''}`),
    counted && element('progress', {max: Number(needed), value: Number(count) || 0}));
}

export function journalPanel(player: Player): Panel {
  let changes = 0;
  player.on('percept', ({known}) => {
    if (known) changes++;
  });

  const show = (value: Plain | undefined): Child => {
    if (value instanceof Handle) return nameOf(player.scene.things.get(value.id) ?? {});
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (typeof value !== 'object' || !value) return String(value ?? '');
    if (Array.isArray(value)) {
      return element('ul', {}, ...value.map((item) => element('li', {}, show(item))));
    }
    return element('dl', {}, ...Object.entries(fields(value)).flatMap(
      ([name, item]) => [element('dt', {}, title(name)), element('dd', {}, show(item))]));
  };

  return {
    state: () => String(changes),
    render() {
      // A group's key is not for reading.
      const {quests, party, guild, ...rest} = fields(player.scene.known);
      for (const {name, max} of numbersOf(player.scene.known)) {
        delete rest[name];
        if (max !== undefined) delete rest[`max_${name}`];
      }
      const all = Object.values(fields(quests));
      return [
        ...all.map(questOf),
        all.length === 0 && element('p', {className: 'faint'}, 'You have no quests.'),
        show({...rest, ...party ? {in_a_party: true} : {},
          ...guild ? {in_a_guild: true} : {}} as Plain),
      ];
    },
  };
}
