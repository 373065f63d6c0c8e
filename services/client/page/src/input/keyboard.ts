import type {Steering} from './steering.js';

/** By where the keys are, so that any layout has them under one hand. East, then north. */
const WAYS = new Map([
  ['KeyW', [0, 1]], ['KeyA', [-1, 0]], ['KeyS', [0, -1]], ['KeyD', [1, 0]],
  ['ArrowUp', [0, 1]], ['ArrowLeft', [-1, 0]], ['ArrowDown', [0, -1]], ['ArrowRight', [1, 0]],
]);

/** `shortcuts` are by what a key types, in lower case. */
export function listenToKeys(steering: Steering, shortcuts: Map<string, () => void>): void {
  const down = new Set<string>();
  const steer = (running: boolean) => {
    const [east, north] = [0, 1].map(
      (axis) => Math.sign([...down].reduce((sum, code) => sum + (WAYS.get(code)?.[axis] ?? 0), 0)));
    if (!east && !north) return steering.release();
    const heading = (Math.atan2(east, north) * 180 / Math.PI + 360) % 360;
    steering.hold(heading, running ? 'run' : undefined);
  };

  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey ||
      target.closest('dialog, select, input:not([type=radio])') ||
      (target.matches('button') && event.key === 'Enter') ||
      (target.matches('input, [tabindex="0"]') && event.key.startsWith('Arrow'));
    if (taken) return;
    const shortcut = shortcuts.get(event.key.toLowerCase());
    if (WAYS.has(event.code)) {
      down.add(event.code);
    } else if (shortcut && !event.repeat) {
      shortcut();
    } else if (event.key !== 'Shift') {
      return;
    }
    event.preventDefault();
    if (down.size > 0) steer(event.shiftKey);
  });
  addEventListener('keyup', (event) => {
    if (down.delete(event.code) || down.size > 0) steer(event.shiftKey);
  });
  // No key is reported as released once the window has lost the focus.
  addEventListener('blur', () => {
    down.clear();
    steering.release();
  });
}
