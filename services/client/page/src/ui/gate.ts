// What covers the game when nobody is playing: why not, and the ways in.
import type {v1} from 'umwelt-client';
import {button, byId, element, fill} from '../dom.js';
import type {Child} from '../dom.js';
import type {Session} from '../session.js';
import {choiceField, field, fold, form, passwordField} from './form.js';

export function showGate(heading: string, ...children: Child[]): void {
  const gate = byId<HTMLDialogElement>('gate');
  for (const other of document.querySelectorAll('dialog')) if (other !== gate) other.close();
  fill(byId('status'));
  fill(gate, element('h2', {}, heading), ...children);
  // Escape would only uncover a game that has ended.
  gate.onclose = () => gate.showModal();
  if (!gate.open) gate.showModal();
}

export function showSignIn(session: Session, world: v1.DescribeResponse, why = ''): void {
  const {client} = session;
  const enter = ({token}: {token?: string}) =>
    session.restart({token, guest: false, character: undefined});
  const name = () => field('Name', 'name', {autocomplete: 'username'});
  showGate(world.world ?? 'Umwelt', why && element('p', {}, why),
    form('Sign in', async (values) => enter(await client.login(values)),
      name(), passwordField('Password', 'password', false)),
    !world.registrationClosed && fold('Make an account',
      form('Register', async (values) => enter(await client.register(values)), name(),
        passwordField('Password', 'password', true),
        choiceField('Kind', 'kind', world.playableKinds ?? []))),
    (session.hasDevice || !world.registrationClosed) && button('Play as a guest',
      () => session.restart({token: undefined, guest: true, character: undefined})));
}
