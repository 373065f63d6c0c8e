// The verbs for one thing. It then asks for whatever else the chosen verb needs.
import type {v1} from 'umwelt-client';
import {actionsFor} from '../actions.js';
import type {Action, Slot} from '../actions.js';
import {button, byId, controlsOf, element, fill} from '../dom.js';
import type {Child} from '../dom.js';
import type {Game} from '../game.js';
import type {Steering} from '../input/steering.js';
import type {Spot} from '../view/floor.js';
import type {View} from '../view/view.js';
import {nameOf} from '../words.js';
import {iconOf} from './icon.js';

const MAX_CHOICES = 40;
const AHEAD_METRES = 6;

export class Menu {
  private readonly node = byId('menu');
  private thing: v1.Thing = {};
  private point: Spot = {x: 0, y: 0};
  private opener?: HTMLElement;
  /** Takes a tap on the view as the answer to a question, if it is one. */
  private onTap?: (position: v1.Point, thing?: v1.Thing) => void;

  constructor(private readonly game: Game, private readonly view: View,
    private readonly steering: Steering) {
    game.player.on('percept', () => {
      const {scene} = game.player;
      if (scene.complete && !scene.things.has(this.thing.handle ?? '')) this.close();
    });
    this.node.addEventListener('keydown', (event) => {
      const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
      if (event.key === 'Escape' && this.close()) event.preventDefault();
      if (!step) return;
      event.preventDefault();
      const controls = controlsOf(this.node);
      const at = controls.indexOf(document.activeElement as HTMLElement);
      controls[(at + step + controls.length) % controls.length].focus();
    });
  }

  get isOpen(): boolean {
    return !this.node.hidden;
  }

  open(thing: v1.Thing, point?: Spot, opener?: HTMLElement): void {
    const {scene} = this.game.player;
    this.thing = scene.things.get(thing.handle ?? '') ?? thing;
    this.point = point ?? this.view.pointOf(scene.outermost(thing.handle ?? '')?.handle) ??
      {x: innerWidth / 2, y: innerHeight / 2};
    this.opener = opener;
    this.view.mark(thing.handle);
    const {likely, rest} = actionsFor(this.thing, scene, this.game.world.verbs ?? []);
    const choices = (actions: Action[]) => actions.map((action) => button(action.label, () =>
      this.ask(action, {verb: action.verb, [action.slots[0]]: {handle: thing.handle}}, 1)));
    const inside = [...scene.things.values()].filter(({holder}) => holder === thing.handle)
      .slice(0, MAX_CHOICES).map((each) => this.choice(each, () => this.open(each, point, opener)));
    this.show(nameOf(thing), ...choices(likely), ...inside,
      button('More\u2026', () => this.show(nameOf(thing), ...choices(rest)), 'quiet'));
  }

  openNearest(): void {
    const [nearest] = this.byDistance().filter(({self, holder}) => !self && !holder);
    if (nearest) this.open(nearest);
  }

  /** Returns whether it was open. */
  close(): boolean {
    if (!this.isOpen) return false;
    this.node.hidden = true;
    this.onTap = undefined;
    this.view.mark(undefined);
    (this.opener?.isConnected ? this.opener : this.view.canvas).focus();
    return true;
  }

  /** Returns whether a tap on the view was wanted. */
  answer(position: v1.Point, thing?: v1.Thing): boolean {
    const {onTap} = this;
    onTap?.(position, thing);
    return onTap !== undefined;
  }

  private ask(action: Action, order: v1.Order, index: number): void {
    const slot: Slot | undefined = action.slots[index];
    const next = (value: unknown) => this.ask(action, {...order, [slot]: value}, index + 1);
    if (!slot) {
      const {handle = ''} = order.target ?? order.object ?? {};
      this.close();
      this.game.sendFromNear(order, handle, this.steering.pace);
    } else if (slot === 'words') {
      const input = element('input', {ariaLabel: action.label, autocomplete: 'off'});
      this.show(action.label, element('form', {onsubmit: (event) => {
        event.preventDefault();
        next(input.value);
      }}, input));
    } else if (slot === 'position') {
      this.show(action.label, element('p', {}, 'Pick a spot on the ground.'),
        button('Straight ahead', () => next(this.ahead())));
      this.onTap = next;
    } else {
      const others = this.byDistance()
        .filter(({self, handle}) => !self && handle !== this.thing.handle).slice(0, MAX_CHOICES);
      this.show(action.label,
        ...others.map((each) => this.choice(each, () => next({handle: each.handle}))));
      this.onTap = (_, thing) => thing ? next({handle: thing.handle}) : this.close();
    }
  }

  private choice(thing: v1.Thing, onclick: () => void): HTMLElement {
    return button([iconOf(thing), element('bdi', {}, nameOf(thing))], onclick, 'thing');
  }

  private byDistance(): v1.Thing[] {
    return [...this.game.player.scene.things.values()]
      .map((thing) => ({thing, metres: Math.min(this.game.distanceTo(thing.handle), 1e9)}))
      .sort((a, b) => a.metres - b.metres).map(({thing}) => thing);
  }

  private ahead(): v1.Point {
    const {player} = this.game;
    const own = player.scene.character?.handle ?? '';
    const {x = 0, y = 0} = player.position(own) ?? {};
    const heading = player.scene.facing(own) * Math.PI / 180;
    return {x: x + Math.sin(heading) * AHEAD_METRES, y: y + Math.cos(heading) * AHEAD_METRES};
  }

  private show(heading: string, ...children: Child[]): void {
    const {node, point} = this;
    this.onTap = undefined;
    fill(node, element('h2', {}, iconOf(this.thing), element('bdi', {}, heading)), ...children);
    node.hidden = false;
    const within = (at: number, room: number) => `${Math.max(8, Math.min(at, room - 8))}px`;
    node.style.left = within(point.x + 12, innerWidth - node.offsetWidth);
    node.style.top = within(point.y - 20, innerHeight - node.offsetHeight);
    controlsOf(node)[0]?.focus();
  }
}
