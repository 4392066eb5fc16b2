// The checks beside the row count. A failed one leads to the rows that it suspects.
import { $, clipped, sentence, showPane } from "../parts/dom.js";
import { withMenu } from "../parts/menu.js";
import { shown } from "../state/results.js";
import { leadWith } from "./grid.js";

const LISTED = 12;
const LONGEST_MESSAGE = 200;

export function drawChecks() {
  const { checks = [], verdict = "" } = shown.table ?? {};
  $("checks").hidden = !checks.length;
  $("checks").textContent = verdict || "Checks pass";
  $("checks").classList.toggle(
    "failed",
    checks.some(({ passed }) => !passed),
  );
}

function items() {
  const failedFirst = shown.table?.checks.toSorted((one, other) => Number(one.passed) - Number(other.passed)) ?? [];
  return failedFirst.slice(0, LISTED).map(({ passed, message, rows }) => ({
    label: `${passed ? "✓" : "✗"} ${clipped(sentence(message), LONGEST_MESSAGE)}`,
    hint: passed ? undefined : rows.length ? "Show its rows" : "It suspects no row in particular",
    act() {
      showPane("table");
      if (rows.length) leadWith(rows);
    },
  }));
}

export const startChecks = () => withMenu($("checks"), items);
