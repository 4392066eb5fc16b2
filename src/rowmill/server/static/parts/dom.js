// Making and finding elements.

/** @template {Element} T @param {string} id @param {new () => T} kind */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}.`);
  return found;
}

/** @param {string} id */
export const $ = (id) => find(id, HTMLElement);

/**
 * Children that are strings become text nodes, so no user's text is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties] @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string | Node} text @param {(event: MouseEvent) => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fill an element anew only if what it shows has changed, so that a press on it is not lost. The focus stays at its
 * place among the buttons.
 * @param {HTMLElement} parent @param {unknown} what @param {() => (Node | string)[]} children
 */
export function redraw(parent, what, children) {
  const key = JSON.stringify(what);
  if (drawn.get(parent) === key) return false;
  drawn.set(parent, key);
  const buttons = () => [...parent.querySelectorAll("button")];
  const place = buttons().findIndex((one) => one.matches(":focus"));
  parent.replaceChildren(...children());
  if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus();
  return true;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const clipped = (text, most = 40) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** A message of the library, which starts in lower case, as a sentence. A file's name stays as it is. @param {string} text */
export const sentence = (text) =>
  text.replace(/^[a-z](?=[a-z]*[ :])/, (first) => first.toUpperCase()).replace(/(?<=[^.!?])$/, ".");

/** @param {string} text */
export const namesIn = (text) => [...new Set(text.split(",").flatMap((name) => name.trim() || []))];

/** On a narrow screen, which of the two panes is in view. @param {string} pane */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const one of $("panes").querySelectorAll("button")) one.ariaPressed = String(one.value === pane);
}
