// Everything on the page is made here, from nodes and text. Nothing is ever parsed as markup.
export type Child = Node | string | false | undefined;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as Type;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {}, ...children: Child[]) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export function button(label: Child | Child[], onclick: () => void, className = '') {
  return element('button', {type: 'button', className, onclick}, ...[label].flat());
}

/** Replaces the children. If one of their controls had the focus, its successor gets it. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const index = controlsOf(parent).findIndex((each) => each === document.activeElement);
  const label = document.activeElement?.textContent;
  parent.replaceChildren(...present(children));
  if (index < 0) return;
  const controls = controlsOf(parent);
  const alike = [controls[index], ...controls].find((each) => each?.textContent === label);
  (alike ?? controls[Math.min(index, controls.length - 1)])?.focus();
}

/** Opens a window. It takes no focus, or another player could choose what a key does. */
export function show(id: string, ...children: Child[]): void {
  fill(byId(id), ...children);
  byId(id).hidden = false;
}

export function hide(id: string): void {
  if (byId(id).contains(document.activeElement)) byId('view').focus();
  byId(id).hidden = true;
}

export function controlsOf(parent: HTMLElement): HTMLElement[] {
  return [...parent.querySelectorAll<HTMLElement>('button:enabled, input, select')];
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^(?!http)./u, (first) => first.toUpperCase())
    .replace(/([^.!?])$/u, '$1.');
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => !!child);
}
