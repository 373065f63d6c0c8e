// The windows for the library's trades and conversations.
import {fromData} from 'umwelt-client';
import type {Plain} from 'umwelt-client';
import {button, byId, controlsOf, element, hide, show} from '../dom.js';
import type {Child} from '../dom.js';
import type {Game} from '../game.js';
import {counted, fields, handleOf, items, nameOf} from '../words.js';
import {iconOf} from './icon.js';

const MAX_OFFERABLE = 40;
const CONFIRMED = ' \u2713';

function headingFor({player}: Game, party: Plain | undefined, lead = ''): Child {
  const thing = player.scene.things.get(handleOf(party)) ?? {};
  return element('h2', {}, iconOf(thing), lead, element('bdi', {}, nameOf(thing)));
}

export function showConversations(game: Game): void {
  byId('conversation').addEventListener('keydown',
    ({key}) => key === 'Escape' && hide('conversation'));
  game.player.on('percept', ({view}) => view?.arrived && hide('conversation'));
  game.player.on('result', ({verb, data, code}) => {
    if (verb !== 'talk' && verb !== 'answer') return;
    const {with: speaker, says, choices} = fields(fromData(data));
    if (code === 'no_choice') return;
    if (!says) return hide('conversation');
    const answers = items(choices).map((choice, i) =>
      button(String(choice), () => game.send({verb: 'answer', words: String(i + 1)})));
    const opening = byId('conversation').hidden;
    show('conversation', headingFor(game, speaker), element('blockquote', {}, String(says)),
      ...answers, button('Leave', () => hide('conversation'), 'quiet'));
    // Only the player's own command opens it.
    if (opening && !document.activeElement?.matches('input')) {
      controlsOf(byId('conversation'))[0].focus();
    }
  });
}

export function showTrades(game: Game): void {
  const {player} = game;
  let trade: ReturnType<typeof fields> | undefined;

  const side = (heading: string, goods: Plain | undefined, confirmed: Plain | undefined) =>
    element('section', {className: confirmed ? 'side confirmed' : 'side'},
      element('h3', {}, heading, !!confirmed && CONFIRMED),
      ...items(goods).map(fields).map(({kind, count}) => {
        const noun = String(kind).replace(/-/g, ' ');
        return element('p', {className: 'thing'}, iconOf({noun}), counted(noun, Number(count)));
      }));

  const draw = () => {
    if (!trade) return hide('trade');
    const own = player.scene.character?.handle;
    const carried = [...player.scene.things.values()].filter(({holder}) => holder === own);
    const node = byId('trade');
    const meaning = () =>
      [document.activeElement?.textContent, node.querySelector('.side + .side')?.textContent]
        .join().replace(CONFIRMED, '');
    const meant = meaning();
    show('trade', headingFor(game, trade.with, 'Trade with\u00a0'),
      element('div', {className: 'sides'}, side('You give', trade.mine, trade.confirmed),
        side('You get', trade.theirs, trade.they_confirmed)),
      element('div', {className: 'row'}, ...carried.slice(0, MAX_OFFERABLE).map((thing) => button(
        [iconOf(thing), 'Offer\u00a0', element('bdi', {}, nameOf(thing))],
        () => game.send({verb: 'trade-offer', object: {handle: thing.handle}}), 'thing'))),
      element('div', {className: 'row end'},
        button('Cancel', () => game.send({verb: 'trade-cancel'})),
        button(trade.confirmed ? 'Waiting for them' : 'Confirm',
          () => game.send({verb: 'trade-confirm'}), 'primary')));
    // A button does not keep the focus if it has become another, or their offer has changed.
    if (node.contains(document.activeElement) && meaning() !== meant) node.focus();
  };

  // Notes are not sent again, and the trade may have begun, changed or ended meanwhile.
  player.on('welcome', () => game.hasVerb('trade-show') && game.send({verb: 'trade-show'},
    () => true));
  player.on('percept', ({note, view, appeared, changed}) => {
    if (note?.name === 'trade') trade = fields(fromData(note.data));
    if (note?.name === 'trade_ended') trade = undefined;
    const belongings = view?.last || appeared?.holder || changed?.holder;
    if (note?.name?.startsWith('trade') || (trade && belongings)) draw();
  });
  player.on('result', ({code}) => {
    if (code !== 'not_trading') return;
    trade = undefined;
    draw();
  });
}
