// Every way out: files, the clipboard, the recipe and the wrapper. Each repeats the request that made the table.
import { ask } from "../parts/dialog.js";
import { $, element, find, sentence } from "../parts/dom.js";
import { copy, download, downloadJson } from "../parts/files.js";
import { withMenu } from "../parts/menu.js";
import { telling, toast } from "../parts/toast.js";
import { call, post, requestOf } from "../state/api.js";
import { settled, shown } from "../state/results.js";
import { forget, work } from "../state/store.js";
import { currentSource, hasSteps, PASTED, planOf, recipeOf, sourcesInUse } from "../state/work.js";
import { startAfresh } from "./steps.js";

const FORMATS = [
  ["CSV, verbatim", "Every cell exactly as shown", "csv", "csv"],
  [
    "CSV, safe for a spreadsheet",
    "An apostrophe goes before a cell such as =1+1, +44 20 or @ann",
    "csv&spreadsheet=true",
    "csv",
  ],
  ["Excel", "Cells as shown, and none is a formula", "xlsx", "xlsx"],
  ["JSON", "", "records", "json"],
  ["JSON Lines", "", "jsonl", "jsonl"],
  ["TSV", "", "tsv", "tsv"],
  ["Markdown", "", "md", "md"],
  ["HTML", "", "html", "html"],
  ["Parquet", "", "parquet", "parquet"],
];
const FILES_OFFERED = 4;

/** The request for the work as it is now, once its table is on the screen. */
async function request() {
  await settled();
  return requestOf(work);
}

/** A download is named after its source, but never just as that is. @param {string} kind */
function fileName(kind) {
  const { name } = currentSource(work);
  const stem = name
    .replace(/\.\w{1,5}$/, "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 60);
  return sourcesInUse(work).length > 1 || name.startsWith(PASTED) ? kind : `${stem}-${kind}`;
}

/** @param {string} format @param {string} suffix */
async function save(format, suffix) {
  const reply = await post(`tabulate?format=${format}`, await request());
  download(await reply.blob(), fileName(`table.${suffix}`));
}

/** Where the clipboard cannot be written, the text is shown to be copied by hand. @param {Promise<string>} text */
async function copied(text) {
  if (await copy(text)) return true;
  const area = element("textarea", { value: await text, readOnly: true, rows: 12, ariaLabel: "Text to copy" });
  ask({ title: "Copy this", body: [area], action: "Done", apply() {} });
  area.select();
  return false;
}

async function copyCells() {
  const text = request().then(async (body) => (await post("tabulate?format=tsv&spreadsheet=true", body)).text());
  if (!(await copied(text))) return;
  const isGuarded = /(^|\t|\n)"?'\s*[=+\-@]/.test(await text);
  toast(`Copied.${isGuarded ? " Cells that a spreadsheet would take for formulas start with an apostrophe." : ""}`);
}

/** @param {"command" | "python"} kind */
async function copyCode(kind) {
  /** @type {Promise<{command: string, python: string, files: string[], recipe: object}>} */
  const reply = request().then((body) => call("code", body));
  await copied(reply.then((code) => code[kind]));
  const { files, recipe } = await reply;
  // The user has the files that they opened, but not what they pasted or typed.
  /** @type {[string, () => void][]} */
  const offers = sourcesInUse(work).flatMap(({ name, text, blob, plain }) =>
    files.includes(name) && (text !== undefined || plain !== undefined)
      ? [
          [
            `Download ${name}`,
            () => download(blob ?? new Blob([text ?? ""], { type: "application/octet-stream" }), name),
          ],
        ]
      : [],
  );
  if (files.includes("recipe.json")) offers.push(["Download recipe.json", () => downloadJson(recipe, "recipe.json")]);
  const named = files.length > FILES_OFFERED ? `the ${files.length} files` : files.join(", ");
  const where = files.length ? ` Run it in the folder of ${named}.` : "";
  toast(`Copied.${where}${planOf(work).stopAt ? " It goes on past where you stopped." : ""}`, ...offers);
}

async function saveWrapper() {
  const { wrapper, notes } = await call("wrapper", {
    ...(await request()),
    ...(await requestOf(work, [currentSource(work)])),
  });
  downloadJson(wrapper, fileName("wrapper.json"));
  if (notes.length) toast(notes.map(sentence).join(" "));
}

function askToForget() {
  const lead =
    "This closes every source, and removes your work and its history from this browser. It cannot be undone.";
  ask({ title: "Forget everything?", lead, body: [], action: "Forget it all", apply: forget });
}

const hasNoTable = () => !sourcesInUse(work).length || Boolean(shown.error);

export function drawExports() {
  for (const id of ["csv", "download", "copy"]) find(id, HTMLButtonElement).disabled = hasNoTable();
}

export function startExports() {
  $("csv").onclick = () => telling(() => save("csv", "csv"));
  withMenu($("download"), () =>
    FORMATS.map(([label, hint, format, suffix]) => ({ label, hint, act: () => save(format, suffix) })),
  );
  withMenu($("copy"), () => [
    { label: "Cells", hint: "To paste into a spreadsheet", act: copyCells },
    { label: "Command", hint: "Gives this table in a shell", act: () => copyCode("command") },
    { label: "Python", hint: "Gives this table in a program", act: () => copyCode("python") },
  ]);
  withMenu($("recipe"), () => [
    {
      label: "Save the recipe",
      hint: "All the steps, to run again on a like source",
      isOff: hasNoTable(),
      act: async () => downloadJson((await settled()).recipe, fileName("recipe.json")),
    },
    {
      label: "Save a wrapper",
      hint: "The rules for pages of this template",
      isOff: hasNoTable() || !(shown.opened?.nodes || recipeOf(work).wrapper),
      act: saveWrapper,
    },
    { label: "Open a recipe or wrapper…", act: () => $("recipe-file").click() },
    { label: "Start afresh", hint: "Keep the source, and drop the steps", isOff: !hasSteps(work), act: startAfresh },
    { label: "Forget everything…", act: askToForget },
  ]);
}
