// The open sources.
import { $, button, element, find, redraw } from "../parts/dom.js";
import { shown } from "../state/results.js";
import { change, work } from "../state/store.js";
import {
  currentSource,
  freeName,
  isBlank,
  learningOf,
  PASTED,
  planId,
  pruned,
  recipeOf,
  withClosed,
  withOptions,
  withSource,
} from "../state/work.js";
import { open } from "./intake.js";

const together = find("together", HTMLInputElement);

const revealCurrent = () =>
  $("tabs").querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });

export function drawTabs() {
  const source = currentSource(work);
  const tabs = work.sources.map(({ id, name }) => ({ id, name, isCurrent: id === source.id }));
  const isNew = redraw($("tabs"), tabs, () => tabs.map(tab));
  if (isNew) revealCurrent();
  $("together-label").hidden = work.sources.length < 2;
  together.checked = Boolean(work.together);
  $("as-plain").hidden = !source.plain;
  $("unopened").hidden = source.text !== undefined || Boolean(shown.opened);
  $("unopened").textContent =
    shown.isPending && !shown.openingError ? `Opening ${source.name}…` : `${source.name} is not open.`;
  $("new-text").hidden = isBlank(source);
}

/** @param {{id: string, name: string, isCurrent: boolean}} source */
function tab({ id, name, isCurrent }) {
  return element(
    "span",
    { className: isCurrent ? "tab current" : "tab" },
    button(name, () => choose(id), { title: name, ariaPressed: String(isCurrent) }),
    button("×", () => change(withClosed(work, id)), { ariaLabel: `Close ${name}`, className: "icon" }),
  );
}

/** Another source under the same plan does not hold its examples, so it needs what was learned from them. @param {string} id */
function choose(id) {
  const isShared = work.sources.some((one) => one.id === id && id !== work.current && one.plan === planId(work));
  const learned = !shown.isPending && !work.together && recipeOf(work).examples && shown.table?.recipe;
  change({ ...(isShared && learned ? withOptions(work, learningOf(learned)) : work), current: id }, "aside");
}

export function readAsPlain() {
  const { plain } = currentSource(work);
  change(withSource(work, { text: plain, name: freeName({}, work.sources), blob: undefined, plain: undefined }));
}

export function startTabs() {
  new ResizeObserver(revealCurrent).observe($("tabs"));
  together.onchange = () => change(pruned({ ...work, together: together.checked ? planId(work) : null }));
  $("as-plain").onclick = readAsPlain;
  $("new-text").onclick = () => {
    open([{ name: PASTED, text: "" }]);
    $("text").focus();
  };
}
