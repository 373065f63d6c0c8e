// The mouse and fingers on the view: a tap picks, and a drag is a stick.
import {byId} from '../dom.js';
import type {Game} from '../game.js';
import type {Menu} from '../ui/menu.js';
import type {Spot} from '../view/floor.js';
import type {View} from '../view/view.js';
import type {Steering} from './steering.js';

const DRAG_POINTS = 12;
const STICK_POINTS = 44;
const RUN_POINTS = 90;
const HEADING_STEP = 5;
const WHEEL_STEP = 100;

export function listenToPointer(view: View, game: Game, steering: Steering, menu: Menu): void {
  const {canvas} = view;
  const stick = byId('stick');
  let press: {id: number, from: Spot, dragged: boolean} | undefined;
  let wheel = 0;

  const tap = (point: Spot) => {
    const {x, y} = view.camera.fromPoints(point);
    const thing = view.thingAt(point);
    const exit = view.exitAt(point);
    if (menu.answer({x, y: -y}, thing)) return;
    if (exit) game.send({verb: 'go', words: exit.direction});
    else if (thing) menu.open(thing, point);
    else if (!menu.close()) steering.walkTo({x, y: -y});
  };

  const drag = (from: Spot, east: number, south: number) => {
    const reach = Math.hypot(east, south);
    const heading = Math.round(Math.atan2(east, -south) * 180 / Math.PI / HEADING_STEP);
    steering.hold((heading * HEADING_STEP + 360) % 360, reach > RUN_POINTS ? 'run' : undefined);
    const share = Math.min(1, STICK_POINTS / reach);
    stick.hidden = false;
    stick.style.translate = `${from.x}px ${from.y}px`;
    stick.style.setProperty('--knob', `${east * share}px ${south * share}px`);
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (press) return;
    press = {id: event.pointerId, from: event, dragged: false};
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', (event) => {
    if (press?.id === event.pointerId) {
      const [east, south] = [event.x - press.from.x, event.y - press.from.y];
      press.dragged ||= Math.hypot(east, south) > DRAG_POINTS;
      if (press.dragged) drag(press.from, east, south);
    } else if (!menu.isOpen) {
      const thing = view.thingAt(event);
      view.mark(thing?.handle);
      canvas.style.cursor = thing || view.exitAt(event) ? 'pointer' : '';
    }
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(type, (event) => {
      if (press?.id !== event.pointerId) return;
      if (press.dragged) steering.release();
      else if (type === 'pointerup') tap(event);
      press = undefined;
      stick.hidden = true;
    });
  }
  // Or the click that a browser makes of a tap would land on the menu that the tap has opened.
  canvas.addEventListener('touchend', (event) => event.cancelable && event.preventDefault());
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    wheel += event.deltaY;
    if (Math.abs(wheel) < WHEEL_STEP) return;
    view.zoomBy(wheel < 0 ? 1.2 : 1 / 1.2);
    wheel = 0;
  }, {passive: true});
}
