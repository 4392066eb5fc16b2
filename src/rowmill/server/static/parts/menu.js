// A menu beside the button that opened it.
import { button, element } from "./dom.js";
import { telling } from "./toast.js";

/** @typedef {{label: string, act: () => unknown, hint?: string, isOff?: boolean}} Item */

const MARGIN = 6;

/** @param {HTMLElement} anchor @param {Item[]} items */
export function openMenu(anchor, items) {
  const menu = element("div", { className: "menu", role: "menu", popover: "auto" });
  const entries = items.map(({ label, act, hint, isOff }) => {
    const choose = () => {
      menu.hidePopover();
      anchor.focus();
      void telling(act);
    };
    const entry = button(element("span", {}, label), choose, { role: "menuitem", disabled: Boolean(isOff) });
    if (hint) entry.append(element("small", {}, hint));
    return entry;
  });
  const usable = entries.filter((entry) => !entry.disabled);
  menu.append(...entries);
  menu.onkeydown = (event) => {
    const at = usable.findIndex((entry) => entry.matches(":focus"));
    const next = { ArrowDown: (at + 1) % usable.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") menu.hidePopover();
    if (next === undefined) return;
    event.preventDefault();
    usable.at(next)?.focus();
  };
  menu.addEventListener("toggle", () => {
    anchor.ariaExpanded = String(menu.matches(":popover-open"));
    if (anchor.ariaExpanded === "false") menu.remove();
  });
  // Outside an open dialog nothing can be pressed.
  (anchor.closest("dialog") ?? document.body).append(menu);
  anchor.focus();
  menu.showPopover();
  place(menu, anchor.getBoundingClientRect());
  usable[0]?.focus();
}

/** Below the button if it fits there, and always on the screen. @param {HTMLElement} menu @param {DOMRect} by */
function place(menu, by) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const top = by.bottom + height + MARGIN < innerHeight ? by.bottom + MARGIN : by.top - height - MARGIN;
  menu.style.top = `${Math.max(MARGIN, top)}px`;
  menu.style.left = `${Math.max(MARGIN, Math.min(by.left, innerWidth - width - MARGIN))}px`;
}

/** @param {HTMLElement} anchor @param {() => Item[]} items */
export function withMenu(anchor, items) {
  anchor.ariaHasPopup = "menu";
  anchor.onclick = () => openMenu(anchor, items());
  return anchor;
}
