// The state of the page. A change makes a new state, so that undoing one is going back to the last.
import { base64, call, post } from "./api.js";
import { correctRow } from "./correct.js";
import { $, ask, button, download, element } from "./dom.js";
import { DOUBTFUL_BELOW, showGrid } from "./grid.js";
import { command, program } from "./recipes.js";
import { lightTable, linesOf, pointInList, pointInPage, showSource } from "./source.js";

const TYPING_PAUSE = 250;
const MOST_UNDONE = 50;
const MARKUP = /^\s*<(!doctype|!--|html|head|body|div|ul|ol|dl|table|section|article|main|p|h[1-6])[\s>]/i;
const COLUMN_CHOICES = { names: {}, hidden: [] };
const BLANK = { text: "", count: null, multiline: false, examples: [], pages: [], page: 0, candidate: 0, lessons: [], wrapper: null, table: null, ...COLUMN_CHOICES };

let state = BLANK;
let latest = 0;
const past = [];

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const namesOf = () => state.table.columns.map((name, at) => state.names[at] || name);
const visibleColumns = () => [...state.table.columns.keys()].filter((at) => !state.hidden.includes(at));
const sourceOf = (page) => ({ html: page.text, url: page.url });

async function guarded(work) {
  $("error").hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign($("error"), { hidden: false, textContent: error.message });
    $("status").textContent = "";
  }
}

function commit(next) {
  past.push(state);
  past.splice(0, past.length - MOST_UNDONE);
  state = next;
  return render();
}

// Work out the table of a changed state. Of several requests under way, only the last counts.
const recompute = (changes) =>
  guarded(async () => {
    const ticket = ++latest;
    const next = { ...state, ...changes };
    $("status").textContent = "Working…";
    Object.assign(next, await (next.pages.length ? pageTable(next) : listTable(next)));
    if (next.table?.columns.length !== state.table?.columns.length) Object.assign(next, COLUMN_CHOICES);
    if (ticket === latest) await commit(next);
  });

async function listTable({ text, count, examples, multiline }) {
  return { table: text.trim() ? await call("split", { text, columns: count, examples, multiline }) : null };
}

async function pageTable({ pages, page, candidate, lessons }) {
  const taught = pages.map((one, at) => ({ ...sourceOf(one), examples: lessons[at] ?? [] })).filter((one) => one.examples.length);
  if (!taught.length) return { table: pages[page].tables[candidate] ?? null, wrapper: null };
  const { wrapper, notes } = await call("learn", { pages: taught });
  const table = await call("extract", { ...sourceOf(pages[page]), wrapper });
  return { table: { ...table, notes: [...notes, ...table.notes] }, wrapper };
}

async function open(source, name) {
  $("status").textContent = "Working…";
  const found = await call("source", source);
  if (!found.nodes) return recompute({ ...BLANK, text: ($("text").value = found.text, $("text").value) });
  const page = { ...found, name, ...(await call("read", sourceOf(found))) };
  // With a wrapper in hand, a new page is one to try it on.
  return recompute(state.wrapper ? { pages: [...state.pages, page], page: state.pages.length } : { ...BLANK, pages: [page] });
}

const openFile = (file, name = file.name) => guarded(async () => open({ base64: await base64(file) }, name));

async function teach(value) {
  const known = [...new Set(state.lessons.flat().flatMap((record) => Object.keys(record ?? {})))];
  $("names").replaceChildren(...known.map((name) => element("option", { value: name })));
  [$("value").value, $("name").value] = [value, ""];
  const answer = ask($("naming"));
  $(value ? "name" : "value").focus();
  if (!(await answer)) return;
  const name = $("name").value.trim();
  const records = (state.lessons[state.page] ?? []).map((record) => ({ ...record }));
  // On a page of many records, a second value under one name starts a second record.
  const open = records.find((record) => !(name in record)) ?? (state.wrapper?.records.length ? null : records[0]);
  if (open) open[name] = $("value").value;
  else records.push({ [name]: $("value").value });
  await recompute({ lessons: Object.assign([...state.lessons], { [state.page]: records }), ...COLUMN_CHOICES });
}

function forget(name) {
  const without = (record) => Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
  const lessons = Array.from(state.lessons, (records) => (records ?? []).map(without).filter((record) => Object.keys(record).length));
  recompute({ lessons, ...COLUMN_CHOICES });
}

async function correct(row) {
  const origins = state.table.origins[row];
  if (!origins.some(Boolean)) return;
  const cells = await correctRow(linesOf(state.text)[origins.find(Boolean)[0]], origins);
  if (!cells) return;
  const spelling = (example) => example.join("").replace(/[^\p{L}\p{N}]/gu, "");
  const others = state.examples.filter((other) => other.length === cells.length && spelling(other) !== spelling(cells));
  await recompute({ examples: [...others, cells], count: null });
}

const choices = (labels, chosen, choose) =>
  labels.map((label, at) => button(label, () => choose(at), { ariaPressed: String(at === chosen) }));

async function renderPage(page) {
  $("pages").hidden = state.pages.length < 2;
  $("pages").replaceChildren(...choices(state.pages.map((one) => one.name), state.page, (at) => recompute({ page: at, candidate: 0 })));
  $("candidates").hidden = !page || Boolean(state.wrapper) || !page.tables.length;
  const labels = (page?.tables ?? []).map((table, at) => `${at + 1}. ${(table.title ?? "Table").slice(0, 24)} · ${counted(table.rows.length, "row")}`);
  $("candidates").replaceChildren(...choices(labels, state.candidate, (at) => recompute({ candidate: at, ...COLUMN_CHOICES })));
  $("teaching").hidden = !page;
  $("save-wrapper").hidden = !state.wrapper;
  $("hint").textContent = state.wrapper ? "Click more values, or open another page to try it." : "Click a value in the page to name it.";
  const fields = (state.wrapper?.fields ?? []).map(({ name }) => button(`${name} ×`, () => forget(name), { ariaLabel: `Remove ${name}` }));
  $("fields").replaceChildren(...fields);
  await showSource(page, teach);
  if (page) lightTable(state.table);
}

async function render() {
  const { table } = state;
  const page = state.pages[state.page];
  $("count").value = state.count ?? "";
  $("multiline").checked = state.multiline;
  $("undo").disabled = !past.length;
  $("unhide").hidden = !state.hidden.length;
  for (const control of document.querySelectorAll(".list-only")) control.hidden = Boolean(page);
  for (const control of $("exports").querySelectorAll("button")) control.disabled = !table;
  await renderPage(page);
  if (!table) {
    $("status").textContent = page ? "No table was found. Click a value in the page to teach one." : "";
    return showGrid(null);
  }
  const rows = [...table.rows.keys()];
  const doubtful = rows.filter((row) => table.row_scores[row] < DOUBTFUL_BELOW).length;
  if ($("doubtful").checked) rows.sort((one, other) => table.row_scores[one] - table.row_scores[other]);
  const lines = linesOf(state.text);
  showGrid({
    table, rows, names: namesOf(), columns: visibleColumns(),
    point: page ? pointInPage : (origin) => pointInList(lines, origin),
    correct: page || state.multiline ? null : correct,
    rename: (at, name) => commit({ ...state, names: { ...state.names, [at]: name } }),
    hide: (at) => commit({ ...state, hidden: [...state.hidden, at] }),
  });
  const sizes = `${counted(rows.length, "row")}, ${counted(table.columns.length, "column")}`;
  $("status").textContent = [sizes, ...(doubtful ? [counted(doubtful, "doubtful row")] : []), ...table.notes].join(" · ");
}

function exported(format) {
  const [columns, names] = [visibleColumns(), namesOf()];
  const body = { columns: columns.map((at) => names[at]), rows: state.table.rows.map((row) => columns.map((at) => row[at])) };
  return post(`export?format=${format}&spreadsheet=true`, body);
}

async function textToCopy(what) {
  if (what === "sheet") return (await exported("tsv")).text();
  if (what === "command") return command(state, namesOf());
  const lines = linesOf(state.text);
  const listed = state.multiline ? lines : state.table.origins.map((row) => lines[row.find(Boolean)?.[0]] ?? "");
  return program(state, namesOf(), listed);
}

let typing;
$("text").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const text = $("text").value;
    if (MARKUP.test(text)) return guarded(() => open({ html: text }, "page.html"));
    recompute({ text, examples: state.examples.filter((row) => row.every((cell) => text.includes(cell ?? ""))) });
  }, TYPING_PAUSE);
};
$("count").onchange = () => recompute({ count: Number($("count").value) || null, examples: [] });
$("multiline").onchange = () => recompute({ multiline: $("multiline").checked, examples: [] });
$("doubtful").onchange = render;
$("unhide").onclick = () => commit({ ...state, hidden: [] });
$("undo").onclick = () => {
  [state, latest] = [past.pop(), latest + 1];
  $("text").value = state.text;
  guarded(render);
};
$("clear").onclick = () => {
  $("text").value = "";
  recompute(BLANK).then(() => $("text").focus());
};
$("choose").onclick = () => $("file").click();
$("file").onchange = () => $("file").files[0] && openFile($("file").files[0]).then(() => ($("file").value = ""));
$("open").onsubmit = (event) => {
  event.preventDefault();
  guarded(() => open({ url: $("url").value }, $("url").value));
};
$("type-value").onclick = () => teach("");
$("save-wrapper").onclick = () => download(new Blob([JSON.stringify(state.wrapper, null, 2)]), "wrapper.json");

document.onclick = ({ target: { dataset } }) => {
  if (dataset.sample) guarded(async () => openFile(await (await fetch(`/static/samples/${dataset.sample}`)).blob(), dataset.sample));
  if (dataset.download) guarded(async () => download(await (await exported(dataset.download)).blob(), `table.${dataset.download}`));
  if (dataset.copy) {
    guarded(async () => {
      await navigator.clipboard.writeText(await textToCopy(dataset.copy));
      $("status").textContent = "Copied.";
    });
  }
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.ondragleave();
  openFile(event.dataTransfer.files[0]);
};
render();
