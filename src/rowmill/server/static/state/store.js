// The one place where the work changes. Every step can be undone, and is kept in the browser.
/** @import {Recipe, Work} from "./types.js" */
import { toast } from "../parts/toast.js";
import { keep, restore } from "./storage.js";
import { blankWork, withOptions } from "./work.js";

const STEPS_REMEMBERED = 200;
const STEPS_STORED = 20;
const TYPING_PAUSE = 1_500; // Milliseconds without a key, after which typing is a new step.

const restored = await restore();
export let work = restored?.work ?? blankWork();
const past = restored?.past ?? [];
const future = restored?.future ?? [];

/** @type {((isTyping: boolean) => void)[]} */
const listeners = [];
let lastTyped = -Infinity;
let unsaved = 0;
let cannotSave = false;

/** @param {(isTyping: boolean) => void} listener */
export const onChange = (listener) => listeners.push(listener);

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/**
 * @param {Work} next
 * @param {"step" | "typing" | "aside"} [kind] A run of typing is one step, and what is done `aside` is none.
 */
export function change(next, kind = "step") {
  if (next === work) return;
  if (kind === "step" || (kind === "typing" && performance.now() - lastTyped > TYPING_PAUSE)) {
    past.push(work);
    past.splice(0, past.length - STEPS_REMEMBERED);
  }
  if (kind !== "aside") future.length = 0;
  become(next, kind === "typing");
}

/** @param {Recipe} changes */
export function changeOptions(changes) {
  const next = withOptions(work, changes);
  if (JSON.stringify(next.plans) !== JSON.stringify(work.plans)) change(next);
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/** Forget the work, its history, and what other windows have stored. */
export function forget() {
  past.length = 0;
  future.length = 0;
  become(blankWork(), false, true);
}

/** @param {Work[]} from @param {Work[]} to */
function travel(from, to) {
  const next = from.pop();
  if (!next) return;
  to.push(work);
  become(next, false);
}

/** @param {Work} next @param {boolean} isTyping */
function become(next, isTyping, isAlone = false) {
  work = next;
  lastTyped = isTyping ? performance.now() : -Infinity;
  void save(isAlone);
  for (const listener of listeners) listener(isTyping);
}

/** @param {boolean} isAlone */
async function save(isAlone) {
  unsaved++;
  try {
    await keep({ work, past: past.slice(-STEPS_STORED), future: future.slice(-STEPS_STORED) }, isAlone);
    cannotSave = false;
  } catch {
    if (!cannotSave) toast("This browser cannot store your work, so a reload would lose it. Save the recipe.");
    cannotSave = true;
  }
  unsaved--;
}

addEventListener("beforeunload", (event) => {
  if (unsaved || cannotSave) event.preventDefault();
});
