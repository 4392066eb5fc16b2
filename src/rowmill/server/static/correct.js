// The dialog in which one row is corrected. Offsets are in code points, as the API gives them.
import { $, ask, button, element } from "./dom.js";

const WORD = /[\p{L}\p{N}\p{M}]/u;
const NOT_OF_A_VALUE = /[\s,;:|/()[\]{}"“”«»–—-]/;

// Resolves to the row's new cells, or to null if the user cancels.
export async function correctRow(line, origins) {
  const marks = [...line];
  const cells = origins.map((origin) => origin && origin.slice(1));
  const text = (start, end) => marks.slice(start, end).join("");

  // The runs of separators inside a cell, at which it could be split.
  function gaps([start, end]) {
    const found = [];
    for (let at = start + 1; at < end; at++) {
      if (!WORD.test(marks[at - 1]) || WORD.test(marks[at])) continue;
      let [left, right] = [at, at];
      while (right < end && !WORD.test(marks[right])) right++;
      if (right === end) break;
      if ([...text(left, right)].some((mark) => NOT_OF_A_VALUE.test(mark))) {
        while (!NOT_OF_A_VALUE.test(marks[left])) left++;
        while (!NOT_OF_A_VALUE.test(marks[right - 1])) right--;
      }
      found.push([left, right]);
    }
    return found;
  }

  function merged(one, other) {
    if (!one || !other) return one ?? other;
    const inner = text(one[0], other[1]);
    const closes = inner.split("(").length > inner.split(")").length && marks[other[1]] === ")";
    return [one[0], other[1] + closes];
  }

  const change = (at, removed, ...added) => () => {
    const place = [...$("cells").querySelectorAll("button")].indexOf(document.activeElement);
    cells.splice(at, removed, ...added);
    draw();
    const buttons = $("cells").querySelectorAll("button");
    buttons[Math.min(place, buttons.length - 1)]?.focus();
  };

  function chip(cell, at) {
    if (!cell) return element("span", { className: "cell" }, element("i", {}, "empty"));
    let from = cell[0];
    const parts = gaps(cell).flatMap(([left, right]) => {
      const word = text(from, left);
      from = right;
      const split = change(at, 1, [cell[0], left], [right, cell[1]]);
      return [word, button(text(left, right), split, { ariaLabel: `Split after ${word}`, title: "Split here" })];
    });
    return element("span", { className: "cell" }, ...parts, text(from, cell[1]));
  }

  function draw() {
    const add = (at) => button("+", change(at, 0, null), { ariaLabel: `Add an empty cell ${at + 1}`, title: "Add an empty cell" });
    const parts = cells.flatMap((cell, at) => {
      const merge = change(at - 1, 2, merged(cells[at - 1], cell));
      const bar = at ? [button("┃", merge, { ariaLabel: `Merge cells ${at} and ${at + 1}`, title: "Merge" })] : [];
      return [...bar, add(at), chip(cell, at)];
    });
    $("cells").replaceChildren(...parts, add(cells.length));
  }

  draw();
  return (await ask($("correct"))) ? cells.map((cell) => cell && text(...cell)) : null;
}
