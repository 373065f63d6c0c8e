// The windows for the library's trades, conversations and invitations.
import {fromData} from 'umwelt-client';
import type {Plain, v1} from 'umwelt-client';
import {button, byId, controlsOf, element, fill} from '../dom.js';
import type {Child} from '../dom.js';
import type {Game} from '../game.js';
import {counted, fields, handleOf, items, nameOf} from '../words.js';
import {iconOf} from './icon.js';

const MAX_OFFERABLE = 40;

function show(id: string, ...children: Child[]): void {
  const node = byId(id);
  const opening = node.hidden;
  fill(node, ...children);
  node.hidden = false;
  if (opening && !document.activeElement?.matches('input')) controlsOf(node)[0]?.focus();
}

function hide(id: string): void {
  if (byId(id).contains(document.activeElement)) byId('view').focus();
  byId(id).hidden = true;
}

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
    show('conversation', headingFor(game, speaker), element('blockquote', {}, String(says)),
      ...answers, button('Leave', () => hide('conversation'), 'quiet'));
  });
}

export function showTrades(game: Game): void {
  const {player} = game;
  let trade: ReturnType<typeof fields> | undefined;

  const side = (heading: string, goods: Plain | undefined, confirmed: Plain | undefined) =>
    element('section', {className: confirmed ? 'side confirmed' : 'side'},
      element('h3', {}, heading, !!confirmed && ' \u2713'),
      ...items(goods).map(fields).map(({kind, count}) => {
        const noun = String(kind).replace(/-/g, ' ');
        return element('p', {className: 'thing'}, iconOf({noun}), counted(noun, Number(count)));
      }));

  const draw = () => {
    if (!trade) return hide('trade');
    const own = player.scene.character?.handle;
    const carried = [...player.scene.things.values()].filter(({holder}) => holder === own);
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
  };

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

/** The note's words, and the order that accepts it. */
function invitationOf({name, data}: v1.Note, game: Game): [string, v1.Order] | undefined {
  const {with: party, by, name: friend, title} = fields(fromData(data));
  const handle = handleOf(party);
  switch (name) {
    case 'trade_request':
      return [`A trade with ${nameOf(game.player.scene.things.get(handle) ?? {})}?`,
        {verb: 'trade', target: {handle}}];
    case 'party_invitation':
      return [`Join the party of ${by}?`, {verb: 'party-accept'}];
    case 'guild_invitation':
      return [`${by} invites you to ${title}.`, {verb: 'guild-accept'}];
    case 'friend_request':
      return [`Be friends with ${friend}?`, {verb: 'friend', words: String(friend)}];
    default:
      return undefined;
  }
}

export function showInvitations(game: Game): void {
  game.player.on('percept', ({note}) => {
    if (note?.name === 'trade') hide('invitation');
    const [words, order] = (note && invitationOf(note, game)) ?? [];
    if (!order) return;
    // It takes no focus, so that a stranger cannot turn a key that is pressed into a yes.
    fill(byId('invitation'), element('p', {}, words), button('No', () => hide('invitation')),
      button('Accept', () => {
        hide('invitation');
        game.send(order);
      }, 'primary'));
    byId('invitation').hidden = false;
  });
}
