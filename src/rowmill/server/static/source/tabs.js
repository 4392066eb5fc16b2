// The open sources.
/** @import {Source} from "../state/types.js" */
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
  const tabs = work.sources.map((one) => ({
    id: one.id,
    name: one.name,
    label: labelOf(one),
    isCurrent: one === source,
  }));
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

/** Pages of one site are told apart by the ends of their addresses. @param {Source} source */
function labelOf({ name, url }) {
  const site = name.split("/")[0];
  const hasFellows = url && work.sources.some((other) => other.name !== name && other.name.split("/")[0] === site);
  return hasFellows ? name.replace(/^[^?#]*\//, "…/") : name;
}

/** @param {{id: string, name: string, label: string, isCurrent: boolean}} source */
function tab({ id, name, label, isCurrent }) {
  return element(
    "span",
    { className: isCurrent ? "tab current" : "tab" },
    button(label, () => choose(id), { title: name, ariaLabel: name, ariaPressed: String(isCurrent) }),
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
