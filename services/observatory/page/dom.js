// Making elements. A string only ever becomes a text node or an attribute's value, never markup.

/**
 * @typedef {Node | string | number | false | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 * @typedef {Record<string, string | number | undefined>} Attributes
 *   A name that begins with "--" is a CSS variable. "data-key" tells `fill` which element is which.
 */

const SVG_TAGS = new Set(['svg', 'g', 'path', 'rect', 'circle', 'line', 'polygon', 'text']);

/**
 * @param {Child[]} children
 * @returns {Node[]}
 */
function nodesOf(children) {
  return children.flat(2).flatMap((child) => {
    if (child === false || child === undefined) return [];
    return [child instanceof Node ? child : document.createTextNode(String(child))];
  });
}

/**
 * @param {string} selector A tag and its classes: "div.card.wide".
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.has(tag) ?
    document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith('--')) {
      element.style.setProperty(name, String(value));
    } else {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute('data-key') : null;
}

/**
 * @param {Node} old
 * @param {Node} fresh Of the same tag.
 */
function patch(old, fresh) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const model = /** @type {typeof old} */ (fresh);
  for (const name of new Set([...old.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    // Whether a <details> is open is up to the user.
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) {
      old.removeAttribute(name);
    } else if (name === 'style') {
      old.style.cssText = value;  // The content policy forbids the attribute.
    } else {
      old.setAttribute(name, value);
    }
  }
  fill(old, [...model.childNodes]);
}

/**
 * Gives `parent` these children by patching its existing ones, so that focus, scrolling, a
 * selection and a click that has begun all survive a refresh.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const keyed = new Map([...parent.children].map((child) => [keyOf(child), child]));
  /** @type {ChildNode | null} */
  let next = parent.firstChild;
  for (const fresh of nodesOf(children)) {
    const key = keyOf(fresh);
    const match = key !== null ? keyed.get(key) : next && keyOf(next) === null && next;
    const old = match && match.nodeName === fresh.nodeName ? match : undefined;
    keyed.delete(key);
    if (old) patch(old, fresh);
    if (next && old === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(old || fresh, next);
    }
  }
  while (next) {
    const spare = next;
    next = next.nextSibling;
    spare.remove();
  }
}

/** @param {string} id Of an element in index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id Of a group of radio buttons. */
export function checkedValue(id) {
  return /** @type {HTMLInputElement} */ (byId(id).querySelector(':checked')).value;
}

/**
 * The address of a view: "#place/inn/7".
 * @param {string} view
 * @param {...string} args
 */
export function hrefTo(view, ...args) {
  return '#' + [view, ...args].map(encodeURIComponent).join('/');
}

/**
 * @param {string} id "0" for an unknown creature.
 * @param {string} name
 */
export function creatureLink(id, name) {
  const text = name || 'somebody';
  return id === '0' ? text : h('a', {href: hrefTo('creature', id)}, text);
}
