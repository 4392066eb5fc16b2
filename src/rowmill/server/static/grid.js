// The table. Only the rows in view are in the document, so a long one stays quick.
import { $, button, element } from "./dom.js";

export const DOUBTFUL_BELOW = 0.5;
const ROW_PIXELS = 30;
const SPARE_ROWS = 15;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-15, 0], PageDown: [15, 0] };

const scroller = $("scroller");
const { tHead: head, tBodies: [body] } = $("table");
let view = null;
let drawnFrom = -1;
let current = [0, 0];

// `next` holds the table, its column names, the rows and columns to show, and what to do on each action.
export function showGrid(next) {
  view = next;
  $("empty").hidden = Boolean(view);
  $("table").ariaRowCount = view ? view.rows.length + 1 : 0;
  head.replaceChildren(...(view ? [element("tr", {}, element("th", { ariaLabel: "Row" }), ...view.columns.map(heading))] : []));
  if (view) current = [Math.min(current[0], view.rows.length - 1), Math.min(current[1], view.columns.length - 1)].map((n) => Math.max(0, n));
  draw(true);
}

function heading(column) {
  const name = view.names[column];
  const input = element("input", { value: name, ariaLabel: `Name of column ${column + 1}` });
  input.onchange = () => view.rename(column, input.value);
  return element("th", {}, input, button("×", () => view.hide(column), { ariaLabel: `Hide ${name}`, title: "Hide" }));
}

function draw(force) {
  if (!view) return body.replaceChildren();
  const inView = Math.min(Math.floor(scroller.scrollTop / ROW_PIXELS), view.rows.length);
  const first = Math.max(0, inView - (inView % SPARE_ROWS) - SPARE_ROWS);
  if (first === drawnFrom && !force) return;
  const stop = Math.min(view.rows.length, first + Math.ceil(innerHeight / ROW_PIXELS) + 3 * SPARE_ROWS);
  const hadFocus = body.contains(document.activeElement);
  drawnFrom = first;
  const rows = view.rows.slice(first, stop).map((row, at) => line(row, first + at));
  body.replaceChildren(spacer(first), ...rows, spacer(view.rows.length - stop));
  const cell = cellAt(current) ?? body.querySelector("[data-at]");
  if (cell) cell.tabIndex = 0;
  if (hadFocus) cellAt(current)?.focus({ preventScroll: true });
}

function spacer(rows) {
  const made = element("tr", { className: "spacer", ariaHidden: "true" }, element("td"));
  made.style.height = `${rows * ROW_PIXELS}px`;
  return made;
}

function line(row, place) {
  const doubtful = view.table.row_scores[row] < DOUBTFUL_BELOW;
  const label = `${row + 1}${doubtful ? " ?" : ""}`;
  const margin = view.correct
    ? button(`✎ ${label}`, () => view.correct(row), { ariaLabel: `Correct row ${row + 1}${doubtful ? ", doubtful" : ""}`, tabIndex: -1 })
    : label;
  const cells = view.columns.map((column, at) => {
    const text = [view.table.rows[row][column] ?? ""].flat().join("; ");
    const cell = element("td", { tabIndex: -1, title: text, dir: "auto" }, text);
    cell.dataset.at = [place, at];
    cell.onmouseenter = () => view.point(view.table.origins[row][column]);
    cell.onfocus = () => ((current = [place, at]), cell.onmouseenter());
    cell.ondblclick = () => view.correct?.(row);
    return cell;
  });
  return element("tr", { className: doubtful ? "doubtful" : "", ariaRowIndex: place + 2 }, element("td", {}, margin), ...cells);
}

const cellAt = (at) => body.querySelector(`[data-at="${at}"]`);

body.onkeydown = (event) => {
  if (event.key === "Enter" && event.target.dataset.at) view.correct?.(view.rows[current[0]]);
  else if (STEPS[event.key]) {
    const sizes = [view.rows.length, view.columns.length];
    const next = cellAt(current.map((at, axis) => Math.max(0, Math.min(sizes[axis] - 1, at + STEPS[event.key][axis]))));
    if (next) {
      [event.target.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    }
  } else return;
  event.preventDefault();
};
body.onmouseleave = () => view?.point(null);
scroller.onscroll = () => draw(false);
