// The toolbar, and the one panel that it opens at a time.
import type {Player} from 'umwelt-client';
import {byId, controlsOf, fill} from '../dom.js';
import type {Child} from '../dom.js';

export interface Panel {
  /** It is drawn again when this changes. */
  state(): string;
  render(): Child[];
}

export class Panels {
  private readonly node = byId('panel');
  private open?: string;
  private drawn?: string;
  private due = false;

  /** Each panel has a button in the toolbar, whose id is "open-" and its name. */
  constructor(player: Player, private readonly panels: Record<string, Panel>) {
    for (const name of Object.keys(panels)) {
      byId(`open-${name}`).addEventListener('click', () => this.toggle(name));
    }
    byId('close-panel').addEventListener('click', () => this.toggle(undefined));
    player.on('percept', () => {
      if (this.due || !this.open) return;
      this.due = true;
      requestAnimationFrame(() => this.draw());
    });
  }

  toggle(name: string | undefined): void {
    this.open = name === this.open ? undefined : name;
    this.drawn = undefined;
    for (const each of Object.keys(this.panels)) {
      byId(`open-${each}`).setAttribute('aria-expanded', String(each === this.open));
    }
    this.node.hidden = !this.open;
    if (!this.open) return byId('view').focus();
    byId('panel-title').textContent = byId(`open-${this.open}`).textContent;
    this.draw();
    (controlsOf(byId('panel-body'))[0] ?? byId('close-panel')).focus();
  }

  private draw(): void {
    this.due = false;
    const panel = this.panels[this.open ?? ''];
    const state = panel?.state();
    if (state === this.drawn || !panel) return;
    this.drawn = state;
    fill(byId('panel-body'), ...panel.render());
  }
}
