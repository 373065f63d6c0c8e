// Signs in, and joins the view and the controls to the player.
import {Client} from 'umwelt-client';
import type {Player, UmweltError, v1} from 'umwelt-client';
import {drawAsPeople} from './art/catalogue.js';
import {Pictures} from './art/pictures.js';
import {button, byId, element, messageOf} from './dom.js';
import {Game} from './game.js';
import {listenToKeys} from './input/keyboard.js';
import {listenToPointer} from './input/pointer.js';
import {Steering} from './input/steering.js';
import {Session} from './session.js';
import {Account} from './ui/account.js';
import {CommandLine} from './ui/command_line.js';
import {showGate, showSignIn} from './ui/gate.js';
import {showNumbers, showPlace} from './ui/heading.js';
import {showInvitations} from './ui/invitations.js';
import {journalPanel} from './ui/journal.js';
import {Log} from './ui/log.js';
import {Menu} from './ui/menu.js';
import {Panels} from './ui/panels.js';
import {inventoryPanel, nearbyPanel} from './ui/things.js';
import {showConversations, showTrades} from './ui/windows.js';
import {View} from './view/view.js';

// A person who is told to wait would rather know than watch a form hang.
const PATIENCE_MS = 5000;
const FIRST_HINT = 'Walk with W A S D, or tap the ground. Tap a thing to use it. ? shows the rest.';

function showWorld({world = 'Umwelt', credits = '', playableKinds = []}: v1.DescribeResponse) {
  document.title = byId('world').textContent = world;
  byId('credits').textContent = credits;
  drawAsPeople(playableKinds);
}

function showStatus(player: Player): void {
  const status = (text: string) => {
    byId('status').textContent = text;
  };
  player.on('welcome', ({name = ''}) => {
    byId('who').textContent = name;
    status('');
  });
  player.on('interrupted', (cause) => status(`${messageOf(cause)} Trying again\u2026`));
  player.on('notice', ({paused, message}) => status(paused ? message || 'Paused\u2026' : ''));
  player.on('ended', () => status(''));
}

function explainEnd(error: UmweltError, session: Session, world: v1.DescribeResponse): void {
  if (error.code === 'UNAUTHENTICATED' && session.character) {
    // It may be only that character that is gone.
    session.restart({character: undefined});
  } else if (error.code === 'UNAUTHENTICATED' || !session.token) {
    showSignIn(session, world, messageOf(error));
  } else {
    showGate('Disconnected', element('p', {}, messageOf(error)),
      button('Play here', () => session.restart(), 'primary'),
      button('Sign in as somebody else', () => showSignIn(session, world)));
  }
}

function play(session: Session, world: v1.DescribeResponse): void {
  const player = session.play();
  const log = new Log();
  const game = new Game(player, world, log);
  const pictures = new Pictures();
  const view = new View(byId('view'), player, pictures);
  const steering = new Steering(game, () => view.wake());
  const menu = new Menu(game, view, steering);
  const line = new CommandLine(game, log);
  const account = new Account(session, game);
  const panels = new Panels(player, {inventory: inventoryPanel(game, menu),
    nearby: nearbyPanel(game, menu), journal: journalPanel(player)});
  const help = () => byId<HTMLDialogElement>('help').showModal();

  log.follow(player);
  showStatus(player);
  for (const show of [showPlace, showNumbers, showConversations, showTrades, showInvitations]) {
    show(game);
  }
  // The world may have been reloaded. If the call fails, the last description will do.
  player.on('welcome', () => session.client.describe().then((described) => {
    game.world = described;
    showWorld(described);
    line.addChannels();
  }, () => undefined));
  player.on('ended',
    (error) => error && !account.closing && explainEnd(error, session, game.world));
  player.ready().then(() => log.add(FIRST_HINT, 'notice'), () => undefined);
  pictures.list().catch((error) => log.add(messageOf(error), 'refusal'));

  byId('open-account').addEventListener('click', () => account.open());
  byId('open-help').addEventListener('click', help);
  // After a click, keys are for the game again, and Enter does not press that button.
  addEventListener('click', ({detail, target}) => {
    if (detail > 0 && (target as Element).closest('#exits, #channels')) view.canvas.focus();
  });
  listenToPointer(view, game, steering, menu);
  listenToKeys(steering, new Map([
    ['enter', () => line.focus()],
    ['/', () => line.focus('')],
    ['t', () => line.focus('say ')],
    ['e', () => menu.openNearest()],
    ['c', () => steering.choose(steering.pace === 'sneak' ? 'walk' : 'sneak')],
    ['i', () => panels.toggle('inventory')],
    ['n', () => panels.toggle('nearby')],
    ['j', () => panels.toggle('journal')],
    ['escape', () => menu.close() || panels.toggle(undefined)],
    ['+', () => view.zoomBy(1.2)],
    ['-', () => view.zoomBy(1 / 1.2)],
    ['?', help],
  ]));
}

async function main(): Promise<void> {
  const session = new Session(
    new Client(new URL('.', location.href).href, {patienceMs: PATIENCE_MS}));
  const world = await session.client.describe();
  showWorld(world);
  const guestMayEnter = session.guest && (session.hasDevice || !world.registrationClosed);
  if (session.token || guestMayEnter) play(session, world);
  else showSignIn(session, world);
}

main().catch((error) => showGate('The game cannot start', element('p', {}, messageOf(error)),
  button('Try again', () => location.reload(), 'primary')));
