// What was picked on pages, and the wrapper that is learned from it.
/** @import {Cell, Lessons, Origin, Pick, PickedRecord, Table} from "../state/types.js" */
import { sentence } from "../parts/dom.js";
import { toast } from "../parts/toast.js";
import { call } from "../state/api.js";
import { stillPossible } from "../state/edits.js";
import { shown, tableOf } from "../state/results.js";
import { change, work } from "../state/store.js";
import { planOf, readingOf, recipeOf, withOptions, withPlan, withSiteSharing } from "../state/work.js";
import { elementAt, piecesOf } from "./preview.js";

/** @returns {Lessons} */
export const lessons = () => planOf(work).lessons ?? { many: null, pages: [] };

export const ownExamples = () => lessons().pages.find(({ source }) => source === work.current)?.examples ?? [];

/** @param {Lessons} all */
export const fieldsOf = (all) => [...new Set(all.pages.flatMap(({ examples }) => examples.flatMap(Object.keys)))];

/** What the wrapper finds on the page in view, before any edit. */
export async function ownTable() {
  const { wrapper } = recipeOf(work);
  if (!wrapper) return undefined;
  const recipe = { ...readingOf(recipeOf(work)), wrapper };
  return tableOf({ ...withPlan(work, { recipe, stopAt: undefined }), together: null, sources: ownSource() }).catch(
    () => undefined,
  );
}

const ownSource = () =>
  work.sources.filter(({ id }) => id === work.current).map((one) => ({ ...one, plan: work.together ?? one.plan }));

/** A cell as the elements that it came from. @param {Cell} cell @param {Origin} origin @returns {Pick | Pick[] | undefined} */
export function asPicked(cell, origin) {
  const picks = piecesOf(origin).map(([path, attribute]) => ({
    path: String(path),
    attribute: attribute ? String(attribute) : null,
  }));
  if (!cell) return undefined;
  return picks.length > 1 ? picks : picks.length ? { ...picks[0], text: cell } : cell;
}

/** The row whose cells stand nearest to an element of the preview. @param {Table} table @param {Element} element */
export function nearestRow(table, element) {
  const rows = table.origins.map((row) => row.flatMap(piecesOf).flatMap(elementAt));
  for (let around = /** @type {Element | null} */ (element); around; around = around.parentElement) {
    const holder = around;
    const counts = rows.map((cells) => cells.filter((cell) => holder.contains(cell)).length);
    const inside = counts.flatMap((count, row) => (count ? row : []));
    if (inside.length === 1) return inside[0];
    // Records that are not each in an element of their own: the last one that starts before it.
    const isBefore = (/** @type {Element} */ cell) => cell === element || cell.compareDocumentPosition(element) & 4;
    if (inside.length) return inside.findLast((row) => rows[row].some(isBefore)) ?? inside[0];
  }
  return -1;
}

/**
 * The example that a row is, and its place among the page's. A row that is none yet becomes one, with the cells that
 * it has, so that values picked in two records never make one example.
 * @param {Table | undefined} table @param {number} row @returns {[number, PickedRecord]}
 */
export function exampleOf(table, row) {
  const examples = ownExamples();
  if (!table || row < 0) return [0, examples[0] ?? {}];
  const cells = table.columns.map((name, at) => [name, asPicked(table.rows[row][at], table.origins[row][at])]);
  const found = Object.fromEntries(cells.filter(([, picked]) => picked));
  const paths = table.origins[row].flatMap(piecesOf).map(([path]) => `${path} `);
  const isHere = (/** @type {Pick | null} */ pick) =>
    typeof pick === "string"
      ? table.rows[row].includes(pick)
      : !pick || paths.some((path) => path.startsWith(`${pick.path} `) || `${pick.path} `.startsWith(path));
  const place = table.rows.length === 1 ? 0 : examples.findIndex((one) => Object.values(one).flat().every(isHere));
  return [place < 0 ? examples.length : place, { ...found, ...examples[place] }];
}

/** The lessons with an example of the page in view put in. @param {number} place @param {PickedRecord} example @returns {Lessons} */
export function withExample(place, example) {
  const { many, pages } = lessons();
  const page = { source: work.current, html: shown.opened?.text ?? "", url: shown.opened?.url ?? null };
  const own = { ...page, examples: ownExamples().toSpliced(place, 1, example) };
  const at = pages.findIndex(({ source }) => source === work.current);
  return { many, pages: pages.toSpliced(at < 0 ? pages.length : at, 1, own) };
}

/** The lessons with each example changed. One that is left with no value goes. @param {(example: PickedRecord) => PickedRecord} changed @returns {Lessons} */
export function withEach(changed) {
  const pages = lessons().pages.map((page) => ({
    ...page,
    examples: page.examples.map(changed).filter((example) => Object.values(example).some(Boolean)),
  }));
  return { ...lessons(), pages: pages.filter(({ examples }) => examples.length) };
}

/** Learn the wrapper and take the step. If it cannot be learned, nothing changes. @param {Lessons} next @param {() => boolean} [isWanted] */
export async function teach(next, isWanted = () => true) {
  const before = work;
  const pages = next.pages.map(({ html, url, examples }) => ({ html: html.toWellFormed(), url, examples }));
  const learned = pages.length ? await call("learn", { pages, many: next.many }) : { notes: [] };
  if (!isWanted()) return;
  if (work !== before) throw new Error("The work changed meanwhile, so that step was not taken.");
  const { wrapper, edits = [] } = recipeOf(work);
  const others = { table: undefined, match: undefined, column: undefined, fields: undefined, examples: undefined };
  const kept = wrapper ? stillPossible(edits, fieldsOf(next)) : [];
  const taught = withOptions(work, { ...others, wrapper: learned.wrapper, edits: kept });
  change(withPlan(learned.wrapper ? withSiteSharing(taught) : taught, { lessons: pages.length ? next : undefined }));
  if (learned.notes.length) toast(learned.notes.map(sentence).join(" "));
}
