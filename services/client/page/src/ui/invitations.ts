// The library's invitations, one at a time, so that a later one cannot change what Accept means.
import {fromData} from 'umwelt-client';
import type {v1} from 'umwelt-client';
import {button, element, hide, show} from '../dom.js';
import type {Game} from '../game.js';
import {fields, handleOf, nameOf} from '../words.js';

// Any more are only in the log, which says what to type.
const MAX_WAITING = 8;

interface Invitation {
  /** Of those with the same key, only the latest can be accepted. */
  key: string;
  words: string;
  /** Absent once it cannot be accepted. */
  order?: v1.Order;
}

function invitationOf({name, data}: v1.Note, game: Game): Invitation | undefined {
  const {with: party, by, name: friend, title} = fields(fromData(data));
  const handle = handleOf(party);
  switch (name) {
    case 'trade_request':
      return {key: `trade ${handle}`, order: {verb: 'trade', target: {handle}},
        words: `A trade with ${nameOf(game.player.scene.things.get(handle) ?? {})}?`};
    case 'party_invitation':
      return {key: 'party', words: `Join the party of ${by}?`,
        order: {verb: 'party-accept', words: String(by)}};
    case 'guild_invitation':
      return {key: 'guild', words: `${by} invites you to ${title}.`,
        order: {verb: 'guild-accept', words: String(by)}};
    case 'friend_request':
      return {key: `friend ${friend}`, words: `Be friends with ${friend}?`,
        order: {verb: 'friend', words: String(friend)}};
    default:
      return undefined;
  }
}

export function showInvitations(game: Game): void {
  /** The first is showing. */
  let queue: Invitation[] = [];

  const draw = () => {
    // So that the focus does not pass from one invitation's button to the next one's.
    hide('invitation');
    if (queue.length === 0) return;
    const [{words, order}] = queue;
    const accept = element('button', {className: 'primary', disabled: !order}, 'Accept');
    accept.addEventListener('click', ({detail}) => {
      // The second half of a double click was meant for the one before.
      if (detail > 1 || !order) return;
      remove(queue[0]);
      game.send(order);
    });
    show('invitation', element('p', {}, words), button('No', () => remove(queue[0])), accept);
  };

  const remove = (gone: Invitation | undefined) => {
    const showing = gone === queue[0];
    queue = queue.filter((each) => each !== gone);
    if (showing) draw();
  };

  const add = (invitation: Invitation) => {
    const earlier = queue.find(({key, order}) => order && key === invitation.key);
    if (earlier?.words === invitation.words) return;
    if (earlier && earlier === queue[0]) {
      // It stays in its place, since a click may be on its way.
      earlier.order = undefined;
      draw();
    } else if (earlier) {
      remove(earlier);
    }
    if (queue.length < MAX_WAITING && queue.push(invitation) === 1) draw();
  };

  game.player.on('percept', ({note}) => {
    if (note?.name === 'trade') {
      const begun = `trade ${handleOf(fields(fromData(note.data)).with)}`;
      remove(queue.find(({key}) => key === begun));
    }
    const invitation = note && invitationOf(note, game);
    if (invitation) add(invitation);
  });
}
