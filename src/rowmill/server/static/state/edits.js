// A recipe's edits. Each names columns as the edits before it left them. The hidings stay last, so that a hidden
// column keeps its name, and showing it again upsets no other edit.
/** @import {Edit, Recipe} from "./types.js" */

/** The columns that an edit reads. @param {Edit} edit */
export const targetsOf = (edit) => ("columns" in edit ? edit.columns : [edit.column]);

/** @param {Edit[]} edits */
export const hiddenBy = (edits) => edits.flatMap((edit) => (edit.edit === "hide" ? edit.column : []));

/** @param {Edit[]} edits @param {Edit} added @returns {Edit[]} */
export function withEdit(edits, added) {
  if (added.edit === "hide") return [...edits, added];
  const end = edits.findLastIndex((edit) => edit.edit !== "hide") + 1;
  const last = edits[end - 1];
  const replacing = (/** @type {Edit[]} */ ...made) => edits.toSpliced(end - 1, 1, ...made);
  if (last?.edit === "order" && added.edit === "order") return replacing(added);
  if (last?.edit === "rename" && added.edit === "rename" && last.to === added.column) {
    return last.column === added.to ? replacing() : replacing({ ...last, to: added.to });
  }
  return edits.toSpliced(end, 0, added);
}

/** The edits but one. Those after it forget the columns that it made. @param {Edit[]} edits @param {number} place */
export function withoutEdit(edits, place) {
  const gone = edits[place];
  let later = edits.slice(place + 1);
  if (gone.edit === "rename") later = later.map((edit) => reworded(edit, gone.to, gone.column));
  if (gone.edit === "merge" && gone.to) later = later.map((edit) => reworded(edit, gone.to ?? "", gone.columns[0]));
  return [...edits.slice(0, place), ...later];
}

/** @param {Edit} edit @param {string} old @param {string} name @returns {Edit} */
function reworded(edit, old, name) {
  const swap = (/** @type {string} */ one) => (one === old ? name : one);
  return "columns" in edit ? { ...edit, columns: edit.columns.map(swap) } : { ...edit, column: swap(edit.column) };
}

/** What a column is called after the edits. @param {string} name @param {Edit[]} edits */
export const nameAfter = (name, edits) =>
  edits.reduce((now, edit) => (edit.edit === "rename" && edit.column === now ? edit.to : now), name);

/** The edits that can still be made when the table starts with these columns. @param {Edit[]} edits @param {string[]} columns */
export function stillPossible(edits, columns) {
  const names = new Set(columns);
  return edits.flatMap((edit) => {
    const known = targetsOf(edit).filter((name) => names.has(name));
    if (edit.edit === "order") return known.length ? { ...edit, columns: known } : [];
    if (known.length < targetsOf(edit).length) return [];
    for (const name of known) names.delete(name);
    if (edit.edit === "rename") names.add(edit.to);
    if (edit.edit === "merge") names.add(edit.to || known[0]);
    if (edit.edit === "split") for (const name of edit.into ?? []) names.add(name);
    return edit;
  });
}

/**
 * Parts the edits for a correction. An example shows a row with its columns renamed, cut and ordered, so it takes
 * the place of those edits: they are `absorbed`. It cannot show a merger, a hidden column, or the `foreign` columns
 * that come from other pages, so those edits are `kept`, to follow it.
 * @param {Edit[]} edits @param {string[]} foreign
 */
export function parted(edits, foreign) {
  const [absorbed, kept] = /** @type {Edit[][]} */ ([[], []]);
  const outside = new Set(foreign);
  for (const edit of edits) {
    const isOutside = targetsOf(edit).some((name) => outside.has(name));
    if (isOutside && edit.edit === "rename") outside.add(edit.to);
    const isLate = kept.some((one) => one.edit === "merge" || one.edit === "order");
    (isOutside || isLate || edit.edit === "merge" || edit.edit === "hide" ? kept : absorbed).push(edit);
  }
  return { absorbed, kept };
}

/** The columns of a finished table's recipe that no example can show. @param {Recipe} recipe @param {boolean} isStacked */
export function foreignColumns({ learned = {}, column }, isStacked) {
  const names = (/** @type {{name: string}[]} */ columns = []) => columns.map(({ name }) => name);
  const own = names(learned.columns);
  const parts = names(learned.parts).map((name) => (own.includes(`${column}_${name}`) ? `${column}_${name}` : name));
  const added = [...names(learned.details), ...(isStacked ? ["source"] : [])];
  const others = column ? own.filter((name) => !parts.includes(name)) : [];
  return [...others, ...added.map((name) => (own.includes(name) ? `${name}_2` : name))];
}
