import type {Player, v1} from 'umwelt-client';
import {byId, element} from '../dom.js';

const MAX_LINES = 500;
// Far more than a sensory memory holds.
const REMEMBERED_EVENTS = 2048;

export type Tone = 'plain' | 'faint' | 'place' | 'speech' | 'chat' | 'typed' | 'refusal' | 'notice';

/** All that has been perceived, in words. */
export class Log {
  private readonly lines = byId('log');
  private readonly shown = new Set<string>();
  private channel = '';

  follow(player: Player): void {
    player.on('percept', (percept) => this.perceive(percept));
    player.on('notice', ({message}) => this.add(message, 'notice'));
  }

  add(text: string | undefined, tone: Tone, channel = ''): void {
    if (!text) return;
    const line = element('p', {className: tone}, text);
    line.dataset.channel = channel;
    // A refusal answers what was just typed, so it shows whichever channel is open.
    if (tone === 'refusal') line.dataset.channel = this.channel;
    line.hidden = !this.shows(line);
    this.lines.append(line);
    if (this.lines.childElementCount > MAX_LINES) this.lines.firstElementChild?.remove();
  }

  /** Shows only one channel's lines, or with none named, everything. */
  showOnly(channel: string): void {
    this.channel = channel;
    for (const line of this.lines.querySelectorAll('p')) line.hidden = !this.shows(line);
  }

  private shows(line: HTMLElement): boolean {
    return !this.channel || line.dataset.channel === this.channel;
  }

  private perceive(percept: v1.Percept): void {
    const {text = '', view, event, chat, description, note, sensation} = percept;
    if (event && this.isRepeat(percept)) return;
    if (view?.place?.name && text.includes('\n')) {
      const [name, ...rest] = text.split('\n');
      this.add(name, 'place');
      this.add(rest.join('\n'), 'plain');
    } else if (chat) {
      this.add(text, 'chat', chat.channel);
    } else if (note) {
      this.add(text, 'notice');
    } else {
      this.add(text, event?.words ? 'speech' : view || event || description || sensation ? 'plain' :
        'faint');
    }
  }

  /** After a resume, the server recalls events that may have been shown already. */
  private isRepeat({timeMs, event = {}}: v1.Percept): boolean {
    const key = JSON.stringify([timeMs, event.verb, event.words, event.direction]);
    if (event.recalled && this.shown.has(key)) return true;
    if (this.shown.add(key).size > REMEMBERED_EVENTS) {
      this.shown.delete(this.shown.values().next().value);
    }
    return false;
  }
}
