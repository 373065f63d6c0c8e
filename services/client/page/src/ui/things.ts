// The panels that list things: those that are carried, and those around.
import type {v1} from 'umwelt-client';
import {button, element} from '../dom.js';
import type {Game} from '../game.js';
import {attribute, impression, nameOf} from '../words.js';
import {iconOf} from './icon.js';
import type {Menu} from './menu.js';
import type {Panel} from './panels.js';

const MAX_ROWS = 200;

function remarkOn(thing: v1.Thing): string {
  const medium = impression(thing, 'light') ? undefined : thing.impressions?.[0]?.medium;
  return [thing.holding === 'HOLDING_WORN' && 'worn', attribute(thing, 'state'),
    attribute(thing, 'flame'), medium && `by ${medium}`].filter(Boolean).join(', ');
}

function thingsPanel(game: Game, menu: Menu, empty: string,
  isOutermost: (thing: v1.Thing) => boolean): Panel {
  const {scene} = game.player;
  const rowsOf = (outermost: v1.Thing[]) => {
    const rows: {thing: v1.Thing, depth: number}[] = [];
    const add = (thing: v1.Thing, depth: number) => {
      if (rows.length >= MAX_ROWS) return;
      rows.push({thing, depth});
      for (const each of scene.things.values()) {
        if (each.holder === thing.handle && !each.self) add(each, depth + 1);
      }
    };
    for (const thing of outermost) add(thing, 0);
    return rows;
  };
  const outermost = () => [...scene.things.values()].filter(isOutermost);

  return {
    // Not distances, or rows would change places under the pointer.
    state: () => JSON.stringify([...scene.things.values()].map(
      (thing) => [thing.handle, thing.holder, nameOf(thing), remarkOn(thing)])),
    render() {
      const rows = rowsOf(
        outermost().sort((a, b) => game.distanceTo(a.handle) - game.distanceTo(b.handle) || 0));
      if (rows.length === 0) return [element('p', {className: 'faint'}, empty)];
      return rows.map(({thing, depth}) => {
        const row: HTMLElement = button(
          [iconOf(thing), element('bdi', {}, nameOf(thing)), element('small', {}, remarkOn(thing))],
          () => {
            const {left, bottom} = row.getBoundingClientRect();
            menu.open(thing, {x: left + 24, y: bottom + 20}, row);
          }, 'thing');
        row.style.setProperty('--depth', String(Math.min(depth, 5)));
        return row;
      });
    },
  };
}

export function inventoryPanel(game: Game, menu: Menu): Panel {
  return thingsPanel(game, menu, 'You carry nothing.',
    ({holder}) => holder !== undefined && holder === game.player.scene.character?.handle);
}

export function nearbyPanel(game: Game, menu: Menu): Panel {
  return thingsPanel(game, menu, 'You perceive nothing here.',
    ({holder, self}) => !holder && !self);
}
