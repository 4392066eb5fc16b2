// The recipe in words. Each step can be taken out by itself.
/** @import {Edit, Recipe} from "../state/types.js" */
import { $, button, clipped, counted, element, redraw } from "../parts/dom.js";
import { toast } from "../parts/toast.js";
import { withoutEdit } from "../state/edits.js";
import { change, changeOptions, undo, work } from "../state/store.js";
import { hasSteps, planOf, readingOf, recipeOf, withNewPlan } from "../state/work.js";

/** @param {Edit} edit */
function inWords(edit) {
  switch (edit.edit) {
    case "rename":
      return `${edit.column} → ${edit.to}`;
    case "hide":
      return `Hide ${edit.column}`;
    case "order":
      return "Reorder";
    case "split":
      return `Split ${edit.column}`;
    case "merge":
      return `Merge ${edit.columns.join(" + ")}`;
  }
}

/** Each step's words, and the change that takes it out. @param {Recipe} recipe @returns {[string, Recipe][]} */
function stepsOf(recipe) {
  const { roles, examples = [], edits = [], details, follow, header_row: header } = recipe;
  /** @type {[keyof Recipe, string][]} */
  const options = [
    ["encoding", `Encoding ${recipe.encoding}`],
    ["pages", `Pages ${recipe.pages}`],
    ["sheet", `Sheet ${recipe.sheet}`],
    ["render", "Run scripts"],
    ["header_row", header ? "Header line" : "No header line"],
    ["roles", `Roles of ${counted(roles?.length ?? 0, "line")}`],
    ["match", `Table with “${recipe.match}”`],
    ["column", `Only split ${recipe.column}`],
    ["follow", counted(follow ?? 0, "next page")],
    ["details", Array.isArray(details) ? `Details: ${details.join(", ")}` : "Details"],
  ];
  /** @type {[string, Recipe][]} */
  const steps = options.filter(([name]) => name in recipe).map(([name, words]) => [words, { [name]: undefined }]);
  if (recipe.wrapper)
    steps.push([planOf(work).lessons ? "Picked fields" : "Wrapper", { wrapper: undefined, edits: undefined }]);
  if (recipe.learned && (planOf(work).isLoaded || !examples.length))
    steps.push(["Saved columns", { learned: undefined }]);
  examples.forEach((example, at) => {
    const words = `Correct “${clipped(Object.values(example).find(Boolean) ?? "", 22)}”`;
    steps.push([words, { examples: examples.toSpliced(at, 1) }]);
  });
  for (const [at, edit] of edits.entries()) steps.push([inWords(edit), { edits: withoutEdit(edits, at) }]);
  return steps;
}

export function startAfresh() {
  change(withNewPlan(work, { recipe: readingOf(recipeOf(work)) }));
  toast("Started afresh.", ["Undo", undo]);
}

export function drawSteps() {
  const steps = hasSteps(work) ? stepsOf(recipeOf(work)) : [];
  const offered = hasSteps(work) ? undefined : planOf(work).offered;
  $("steps").hidden = !steps.length && !offered;
  $("offered").hidden = !offered;
  $("offered").textContent = `Use ${offered?.words}`;
  $("offered").onclick = () => offered && change(withNewPlan(work, { recipe: offered.recipe }));
  const chip = (/** @type {[string, Recipe]} */ [words, removal]) =>
    element(
      "span",
      { className: "chip", title: words },
      clipped(words),
      button("×", () => changeOptions(removal), { className: "icon", ariaLabel: `Take out: ${words}` }),
    );
  const list = $("step-list");
  if (redraw(list, steps, () => steps.map(chip))) list.scrollLeft = list.scrollWidth;
}
