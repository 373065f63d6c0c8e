// Speech over heads. It is text in the document, so the browser wraps it and keeps it apart.
import type {v1} from 'umwelt-client';
import {byId, element} from '../dom.js';
import type {Camera} from './camera.js';
import type {Figures} from './figures.js';
import {spotOf} from './floor.js';
import type {Spot} from './floor.js';

const MAX_BUBBLES = 12;
const EDGE_POINTS = 60;

interface Bubble {
  node: HTMLElement;
  speaker?: string;
  at?: Spot;
}

export class Speech {
  private bubbles: Bubble[] = [];

  add({verb = '', words = '', subject, position}: v1.Event): void {
    const speaker = subject?.handle;
    if (!speaker && !position) return;
    const acted = verb === 'emote' || verb === 'gesture';
    const node = element('p', {className: 'bubble', dir: 'auto'},
      element('span', {}, acted ? `* ${words}` : words));
    node.dataset.verb = acted ? 'emote' : verb;
    const bubble = {node, speaker, at: position && spotOf(position)};
    this.keep((other, i) =>
      (!speaker || other.speaker !== speaker) && i > this.bubbles.length - MAX_BUBBLES);
    this.bubbles.push(bubble);
    byId('speech').append(node);
    const readingMs = Math.min(4000 + 60 * words.length, 12000);
    setTimeout(() => this.keep((other) => other !== bubble), readingMs);
  }

  clear(): void {
    this.keep(() => false);
  }

  place(camera: Camera, figures: Figures): void {
    for (const bubble of this.bubbles) {
      const figure = figures.get(bubble.speaker);
      if (figure) bubble.at = {x: figure.foot.x, y: figure.foot.y - figure.height};
      bubble.node.hidden = !bubble.at;
      const {x, y} = camera.toPoints(bubble.at ?? {x: 0, y: 0});
      // One who is out of the picture is heard from its edge.
      const within = (at: number, size: number) =>
        `${Math.round(Math.min(Math.max(at, EDGE_POINTS), size - EDGE_POINTS))}px`;
      bubble.node.style.left = within(x, innerWidth);
      bubble.node.style.top = within(y, innerHeight);
    }
  }

  private keep(wanted: (bubble: Bubble, index: number) => boolean): void {
    const kept = this.bubbles.filter(wanted);
    for (const bubble of this.bubbles) if (!kept.includes(bubble)) bubble.node.remove();
    this.bubbles = kept;
  }
}
