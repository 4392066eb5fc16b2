// The dialog for the layout: where the records and columns are. It starts from what was guessed.
/** @import {Layout} from "../state/types.js" */
import { ask, field, input, select } from "../parts/dialog.js";
import { element } from "../parts/dom.js";
import { settled, shown, tableOf } from "../state/results.js";
import { change, work } from "../state/store.js";
import { recipeOf, withOptions } from "../state/work.js";
import { pairsIn } from "./reading.js";

/** @typedef {{control: HTMLElement & {value: string}, read: (text: string) => Layout[string]}} Entry */

/** @param {string} value */
const area = (value) => element("textarea", { value, rows: 3, spellcheck: false, placeholder: "Guessed" });

/** @param {unknown} value @param {Entry["read"]} [read] @returns {Entry} */
const line = (value, read = String) => ({ control: input(String(value ?? ""), { placeholder: "Guessed" }), read });

/** @param {unknown} value @returns {Entry} */
const patterns = (value) => ({
  control: area(Array.isArray(value) ? value.join("\n") : ""),
  read: (text) => text.split("\n").filter(Boolean),
});

/** @param {unknown} value @returns {Entry} */
const selectors = (value) => ({
  control: area(
    Object.entries(value ?? {})
      .map((pair) => pair.join(": "))
      .join("\n"),
  ),
  read: (text) => pairsIn(text, "column") ?? {},
});

/** @param {unknown} value @param {[string, string][]} options @returns {Entry} */
const choice = (value, options) => ({
  control: select(String(value ?? ""), [["", "Guessed"], ...options]),
  read: String,
});

/** @param {string} text */
function numberIn(text) {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new Error(`“${text.trim()}” is not a number.`);
  return Number(text);
}

/** Each key with its entry, label and hint. A key of another kind of source is there only if it is set. @param {Layout} layout @param {boolean} isPage */
function entriesOf(layout, isPage) {
  const records = isPage ? "A CSS selector" : "A pattern whose named groups are the columns. In JSON or XML, a path";
  const cuts = line(layout.cuts, (text) => text.split(",").map(numberIn));
  const wraps = choice(layout.wraps, [
    ["all", "All"],
    ["adjacent", "Those next to it"],
    ["indented", "Those indented"],
    ["none", "None"],
  ]);
  /** @type {[string, boolean, Entry, string, string?][]} */
  const all = [
    ["records", true, line(layout.records), "Records", records],
    ["select", isPage, selectors(layout.select), "Columns", "One a line, as name: selector"],
    ["area", !isPage, line(layout.area), "Area", "Such as 40,120,560,700 in a PDF, B5:H40 in a sheet, or lines 12-80"],
    ["cuts", !isPage, cuts, "Cuts", "Where columns part, in points or characters, such as 110,300"],
    ["header_lines", true, line(layout.header_lines, numberIn), "Header lines", "0 for none"],
    [
      "way",
      !isPage,
      choice(layout.way, [
        ["grid", "Columns"],
        ["lines", "A written list"],
      ]),
      "Read it as",
    ],
    ["more_lines", !isPage, patterns(layout.more_lines), "Further lines of a record", "One pattern a line"],
    ["headings", !isPage, patterns(layout.headings), "Lines above a group", "One pattern a line"],
    ["wraps", !isPage, wraps, "Other lines that join the record above"],
    ["body", !isPage, line(layout.body), "Body", "A column for all of a record after its first blank line"],
  ];
  return all.filter(([key, isOffered]) => isOffered || key in layout);
}

export async function askLayout() {
  const { layout = {} } = (await settled().catch(() => undefined))?.recipe ?? recipeOf(work);
  if (document.querySelector("dialog[open]")) return;
  const entries = entriesOf(layout, Boolean(shown.opened?.nodes));
  const typed = () => String(entries.map(([, , { control }]) => JSON.stringify(control.value)));
  const first = typed();
  ask({
    title: "Layout",
    lead: "This is how the table was found. What you leave empty is guessed.",
    body: entries.map(([, , { control }, label, hint]) => field(label, control, hint)),
    action: "Apply",
    async apply(isWanted) {
      if (typed() === first) return;
      const given = entries.flatMap(([key, , { control, read }]) =>
        control.value.trim() ? [[key, read(control.value)]] : [],
      );
      const next = withOptions(work, {
        layout: given.length ? Object.fromEntries(given) : undefined,
        learned: undefined,
      });
      await tableOf(next);
      if (isWanted()) change(next);
    },
  });
}
