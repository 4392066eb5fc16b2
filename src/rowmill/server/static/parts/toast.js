// A passing message, with things to do about it.
import { $, button, element, sentence } from "./dom.js";

const SECONDS = 6;
const SECONDS_WITH_ACTIONS = 20;

const box = $("toast");
let timer = 0;

export const dismiss = () => box.replaceChildren();

/** @param {string} text @param {[string, () => unknown][]} actions */
export function toast(text, ...actions) {
  const buttons = actions.map(([label, act]) =>
    button(label, () => {
      if (actions.length === 1) dismiss();
      act();
    }),
  );
  box.replaceChildren(element("span", {}, text), ...buttons, button("×", dismiss, { ariaLabel: "Dismiss" }));
  clearTimeout(timer);
  timer = setTimeout(dismiss, 1_000 * (actions.length ? SECONDS_WITH_ACTIONS : SECONDS));
}

/** Do something, and tell if it fails. @param {() => unknown} action */
export async function telling(action) {
  try {
    await action();
  } catch (error) {
    toast(sentence(error instanceof Error ? error.message : String(error)));
  }
}
