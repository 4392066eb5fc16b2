// Correcting a row. It becomes an example of the recipe or, under a wrapper, one more record to learn from.
/** @import {Edit, Table} from "../state/types.js" */
import { ask } from "../parts/dialog.js";
import { clipped, element } from "../parts/dom.js";
import { exampleOf, ownTable, teach, withExample } from "../source/lessons.js";
import { isOwn } from "../source/pointing.js";
import { foreignColumns, hiddenBy, nameAfter, parted, targetsOf } from "../state/edits.js";
import { settled, tableOf } from "../state/results.js";
import { change, work } from "../state/store.js";
import { rowWith } from "../state/texts.js";
import { recipeOf, sourcesInUse, withOptions } from "../state/work.js";
import { RowForm } from "./row-form.js";

const LEAD = "Type the values as you want them, from the source's own words. The other rows will follow.";
const ACTION = "Apply to all rows";

/** @param {number} row @param {string} [column] The one to start at. */
export async function correct(row, column) {
  const table = await settled();
  if (!table.rows[row]) return;
  const { form, lost, apply } = await (recipeOf(work).wrapper ? byWrapper : byExample)(table, row);
  if (document.querySelector("dialog[open]")) return;
  const warnings = lost.map((text) =>
    element("p", { className: "warning" }, `The correction “${text}” is not in this source, so applying drops it.`),
  );
  ask({ title: `Correct row ${row + 1}`, lead: LEAD, body: [form.element, ...warnings], action: ACTION, apply });
  form.focus(form.columns.findIndex(({ name }) => name === column));
}

/** @param {Table} table @param {number} row */
async function byExample(table, row) {
  const { edits = [], examples = [], fields } = recipeOf(work);
  const foreign = foreignColumns(table.recipe, sourcesInUse(work).length > 1);
  const { absorbed, kept } = parted(edits, foreign);
  const whole = kept.length ? await tableOf(withOptions(work, { edits: absorbed })) : table;
  const found = examples.map((example) => rowWith(whole.rows, Object.values(example)));
  const earlier = [...new Set(found)].filter((other) => other >= 0 && other !== row);
  const columns = whole.columns.flatMap((name, at) => {
    const values = [row, ...earlier].map((one) => whole.rows[one][at] ?? "");
    return foreign.includes(name) ? [] : { name, was: name, values, note: noteOn(name, kept) };
  });
  const titles = earlier.map((other) => `row ${other + 1}`);
  const form = new RowForm(columns, titles, false);
  const lost = examples.filter((_, at) => found[at] < 0).map((one) => clipped(Object.values(one).join(" ").trim()));

  /** @param {() => boolean} isWanted */
  async function apply(isWanted) {
    const names = form.columns.map(({ name }) => name);
    const twice = names.find((name, at) => !name || names.indexOf(name) < at);
    if (twice !== undefined)
      throw new Error(twice ? `Two columns are called “${twice}”.` : "Each column needs a name.");
    const [own, ...others] = form.rows;
    const now = (/** @type {string} */ name) =>
      foreign.includes(name) || !whole.columns.includes(name)
        ? name
        : form.columns.find(({ was }) => was === name)?.name;
    const next = withOptions(work, {
      examples: [...others, own].map((values) => Object.fromEntries(names.map((name, at) => [name, values[at]]))),
      // JavaScript puts keys such as "2024" first, so then `fields` has to say the order.
      fields: fields || names.some((name) => /^\d+$/.test(name)) ? names : undefined,
      edits: kept.map((edit) =>
        edit.edit === "order" ? { ...edit, columns: edit.columns.flatMap((name) => now(name) ?? []) } : edit,
      ),
    });
    await tableOf(next);
    if (isWanted()) change(next);
  }
  return { form, lost, apply };
}

/** What later edits do to a column, which must then keep its name. @param {string} name @param {Edit[]} kept */
function noteOn(name, kept) {
  if (hiddenBy(kept).includes(nameAfter(name, kept))) return "hidden";
  const edit = kept.find((one) => one.edit !== "order" && targetsOf(one).includes(name));
  if (edit?.edit === "rename") return `shown as ${nameAfter(name, kept)}`;
  return edit && (edit.edit === "merge" ? "merged afterwards" : "split afterwards");
}

/** @param {Table} table @param {number} row */
async function byWrapper(table, row) {
  const own = isOwn(table, row) ? await ownTable() : undefined;
  const at = table.rows.slice(0, row).filter((_, other) => isOwn(table, other)).length;
  if (!own?.rows[at]) throw new Error("This row is from another page. Open that page to correct it.");
  const edits = recipeOf(work).edits ?? [];
  const columns = own.columns.map((name, place) => ({
    name: nameAfter(name, edits),
    values: [own.rows[at][place] ?? ""],
  }));
  const form = new RowForm(columns, [], true);

  /** @param {() => boolean} isWanted */
  const apply = (isWanted) => {
    const [place, example] = exampleOf(own, at);
    const typed = form.rows[0].flatMap((value, column) =>
      value && value === own.rows[at][column] ? [] : [[own.columns[column], value]],
    );
    return teach(withExample(place, { ...example, ...Object.fromEntries(typed) }), isWanted);
  };
  return { form, lost: /** @type {string[]} */ ([]), apply };
}
