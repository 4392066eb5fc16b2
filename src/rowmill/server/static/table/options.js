// The options above the table: fields by name, types, long form, and the choice among a source's tables.
/** @import {Summary} from "../state/types.js" */
import { $, button, clipped, counted, element, find, namesIn, redraw } from "../parts/dom.js";
import { telling, toast } from "../parts/toast.js";
import { nameAfter, stillPossible } from "../state/edits.js";
import { shown } from "../state/results.js";
import { changeOptions, undo, work } from "../state/store.js";
import { recipeOf } from "../state/work.js";
import { askLayout } from "./layout.js";
import { askFollowing, askReading } from "./reading.js";

const [fields, types] = [find("fields", HTMLInputElement), find("types", HTMLInputElement)];
const long = find("long", HTMLInputElement);
let drawnFields = "";

export function drawOptions() {
  const recipe = recipeOf(work);
  const asked = recipe.fields?.join(", ") ?? "";
  if (asked !== drawnFields || !fields.matches(":focus")) fields.value = asked;
  drawnFields = asked;
  types.checked = Boolean(recipe.types);
  long.checked = Boolean(recipe.long);
  $("follow").hidden = !shown.opened?.nodes && !recipe.follow && !recipe.details;
  const tables = shown.tables.length > 1 ? shown.tables : [];
  const number = recipe.wrapper ? null : (shown.table?.number ?? recipe.table);
  $("tables").hidden = !tables.length;
  redraw($("tables"), [tables, number], () => tables.map((table) => choice(table, table.number === number)));
}

/** A table is known by its title and its first value. @param {Summary} table @param {boolean} isChosen */
function choice({ number, title, columns, length, first }, isChosen) {
  const name = clipped(title ?? first ?? `Table ${number}`, 28);
  const made = button(element("b", {}, name), () => isChosen || choose(number), {
    ariaPressed: String(isChosen),
    title: columns.join(", "),
  });
  made.append(
    element(
      "small",
      {},
      `${counted(length, "row")} × ${columns.length}${title && first ? ` · ${clipped(first, 20)}` : ""}`,
    ),
  );
  return made;
}

/** @param {number} table */
function choose(table) {
  const { examples, edits, wrapper, column } = recipeOf(work);
  const gone = { examples: undefined, edits: undefined, wrapper: undefined, column: undefined, match: undefined };
  changeOptions({ ...gone, table, fields: examples ? undefined : recipeOf(work).fields });
  if (examples || edits || wrapper || column)
    toast("The steps on the other table's columns were dropped.", ["Undo", undo]);
}

/** Corrections and edits stay, as far as their columns do. */
function askFields() {
  const { examples = [], edits = [], fields: old = [] } = recipeOf(work);
  const columns = shown.table?.recipe.learned?.columns?.map(({ name }) => name) ?? old;
  // A column that was renamed is asked for by the name that it shows.
  const names = [
    ...new Set(namesIn(fields.value).map((name) => columns.find((one) => nameAfter(one, edits) === name) ?? name)),
  ];
  const within = examples.map((example) => {
    const pairs = Array.isArray(example) ? example.map((value, at) => [columns[at], value]) : Object.entries(example);
    return Object.fromEntries(pairs.filter(([name]) => !names.length || names.includes(name ?? "")));
  });
  const left = within.filter((example) => Object.values(example).some(Boolean));
  const kept = stillPossible(edits, names.length ? names : Object.keys(left[0] ?? {}));
  changeOptions({ fields: names, examples: left, edits: kept });
  const lost = edits.length - kept.length + examples.length - left.length;
  if (lost) toast(`Dropped ${counted(lost, "step")} on columns that are gone.`, ["Undo", undo]);
}

export function startOptions() {
  fields.onchange = askFields;
  types.onchange = () => changeOptions({ types: types.checked });
  long.onchange = () => changeOptions({ long: long.checked });
  $("layout").onclick = () => telling(askLayout);
  $("reading").onclick = askReading;
  $("follow").onclick = askFollowing;
}
