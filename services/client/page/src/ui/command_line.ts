// The line to type in, and the tabs that point it and the log at a channel.
import {button, byId} from '../dom.js';
import type {Game} from '../game.js';
import type {Log} from './log.js';

const MAX_HISTORY = 100;
// A private channel has no `who` by which to find it, until somebody speaks on it.
const LIBRARY_PRIVATE_CHANNEL = 'msg';

export class CommandLine {
  private readonly input = byId<HTMLInputElement>('line');
  private readonly tabs = new Map<string, HTMLButtonElement>();
  private channel = '';
  private history: string[] = [];
  private recalled = 0;

  constructor(private readonly game: Game, private readonly log: Log) {
    this.addTab('');
    this.addChannels();
    this.select('');
    game.player.on('percept', ({chat}) => {
      if (!chat?.channel) return;
      const unread = this.channel !== '' && this.channel !== chat.channel;
      this.addTab(chat.channel).classList.toggle('unread', unread);
    });
    byId('command').addEventListener('submit', (event) => {
      event.preventDefault();
      this.submit();
    });
    this.input.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.input.blur();
      if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      const step = event.key === 'ArrowUp' ? 1 : -1;
      this.recalled = Math.min(Math.max(this.recalled + step, 0), this.history.length);
      this.input.value = this.history[this.history.length - this.recalled] ?? '';
    });
  }

  /** Gives a tab to each of the world's channels that has none. */
  addChannels(): void {
    const {game} = this;
    for (const {name = ''} of game.world.verbs ?? []) {
      if (game.hasVerb(`${name}-who`) || name === LIBRARY_PRIVATE_CHANNEL) this.addTab(name);
    }
  }

  /** With a `start`, the line is a command whichever channel was open. */
  focus(start?: string): void {
    if (start !== undefined) {
      this.select('');
      this.input.value = start;
    }
    this.input.focus();
  }

  private addTab(channel: string): HTMLButtonElement {
    let tab = this.tabs.get(channel);
    if (!tab) {
      tab = button(channel || 'all', () => this.select(channel));
      this.tabs.set(channel, tab);
      byId('channels').append(tab);
    }
    return tab;
  }

  private select(channel: string): void {
    this.channel = channel;
    for (const [each, tab] of this.tabs) tab.setAttribute('aria-pressed', String(each === channel));
    this.tabs.get(channel)?.classList.remove('unread');
    this.log.showOnly(channel);
    this.input.placeholder = channel === LIBRARY_PRIVATE_CHANNEL ? 'A name, and then your words' :
      channel ? `Speak on ${channel}` : 'Type a command, such as "say hello" or "help"';
  }

  private submit(): void {
    const line = this.input.value.trim();
    this.input.value = '';
    this.input.blur();
    this.recalled = 0;
    if (!line) return;
    this.history = [...this.history.slice(1 - MAX_HISTORY), line];
    if (!this.channel) this.log.add(line, 'typed');
    this.game.send(this.channel ? {verb: this.channel, words: line} : line);
  }
}
