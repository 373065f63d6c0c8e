import {element, messageOf} from '../dom.js';
import type {Child} from '../dom.js';

export function field(label: string, name: string, more: Partial<HTMLInputElement> = {}): Child {
  return element('label', {}, label, element('input', {name, required: true, ...more}));
}

export function passwordField(label: string, name: string, fresh: boolean): Child {
  return field(label, name,
    {type: 'password', autocomplete: fresh ? 'new-password' : 'current-password'});
}

/** If the first value is empty, the player has to pick another. */
export function selectField(label: string, name: string, values: string[]): Child {
  return element('label', {}, label, element('select', {name, required: true},
    ...values.map((value) => element('option', {value}, value))));
}

/** Nothing, unless there is a choice. */
export function choiceField(label: string, name: string, values: string[]): Child {
  return values.length > 1 && selectField(label, name, values);
}

/** Waits for `submit`, and shows why it failed. */
export function form(action: string, submit: (values: Record<string, string>) => Promise<void>,
  ...children: Child[]): HTMLFormElement {
  const problem = element('p', {className: 'refusal'});
  problem.setAttribute('role', 'alert');
  const node = element('form', {}, ...children, element('button', {className: 'primary'}, action),
    problem);
  let busy = false;
  node.addEventListener('submit', (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    problem.textContent = '';
    submit(Object.fromEntries(new FormData(node)) as Record<string, string>)
      .catch((error) => problem.append(messageOf(error)))
      .finally(() => {
        busy = false;
      });
  });
  return node;
}

export function fold(summary: string, ...children: Child[]): HTMLElement {
  return element('details', {}, element('summary', {}, summary), ...children);
}
