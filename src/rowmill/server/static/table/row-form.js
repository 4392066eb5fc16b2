// The form in which a row is typed as it should be. Rows that were corrected before are in it too, since all
// examples have the same columns: a column that is added or dropped here changes them in plain view.
/** @import {Cell} from "../state/types.js" */
import { input } from "../parts/dialog.js";
import { button, clipped, element } from "../parts/dom.js";
import { withMenu } from "../parts/menu.js";

const CUTS_OFFERED = 8;

/** @typedef {{name: string, was?: string, values: string[], note?: string}} Column `values` has this row's first. */

export class RowForm {
  element = element("div", { className: "row-form" });
  onchange = () => {};
  #isReshaped = false;

  /** @param {Column[]} columns @param {string[]} earlier The titles of the other rows. @param {boolean} isFixed Whether only values can change. */
  constructor(columns, earlier, isFixed) {
    this.columns = columns;
    this.earlier = earlier;
    this.isFixed = isFixed;
    this.element.oninput = () => this.onchange();
    this.#draw();
  }

  /** @returns {Cell[][]} */
  get rows() {
    return this.columns[0].values.map((_, row) => this.columns.map(({ values }) => values[row].trim() || null));
  }

  /** @param {number} at */
  focus(at) {
    const value = this.element.querySelectorAll("input.value")[Math.max(0, at)];
    if (value instanceof HTMLElement) value.focus();
  }

  #draw() {
    const others = this.earlier.map((title, row) => {
      const lines = this.columns.flatMap((column) => [
        element("span", {}, column.name),
        this.#value(column, row + 1, ` in ${title}`),
      ]);
      const summary = element("summary", {}, `Corrected before: ${title}`);
      return element(
        "details",
        { open: this.#isReshaped },
        summary,
        element("div", { className: "lines earlier" }, ...lines),
      );
    });
    const own = element("div", { className: "lines" }, ...this.columns.flatMap((column, at) => this.#line(column, at)));
    const advice =
      this.#isReshaped && others.length ? [element("p", {}, "The columns changed, so check these too.")] : [];
    this.element.replaceChildren(own, ...advice, ...others);
  }

  /** @param {Column} column @param {number} at */
  #line(column, at) {
    const isFixed = this.isFixed || Boolean(column.note);
    const name = input(column.name, {
      ariaLabel: `Name ${at + 1}`,
      required: true,
      readOnly: isFixed,
      tabIndex: isFixed ? -1 : 0,
    });
    name.oninput = () => {
      column.name = name.value.trim();
    };
    const more = button("", () => {}, {
      className: "icon more",
      ariaLabel: `Change column ${at + 1}`,
      hidden: this.isFixed,
    });
    const value = this.#value(column, 0, "");
    const label = element("div", {}, name, ...(column.note ? [element("small", {}, column.note)] : []));
    return [
      label,
      element(
        "div",
        { className: "with-menu" },
        value,
        withMenu(more, () => this.#menu(at)),
      ),
    ];
  }

  /** @param {Column} column @param {number} row @param {string} where */
  #value(column, row, where) {
    const ariaLabel = `Value ${this.columns.indexOf(column) + 1}${where}`;
    const value = input(column.values[row], { className: "value", ariaLabel, placeholder: "empty" });
    value.oninput = () => {
      column.values[row] = value.value;
    };
    return value;
  }

  /** @param {number} at */
  #menu(at) {
    const [column, next] = [this.columns[at], this.columns[at + 1]];
    const words = column.values[0].trim().split(/\s+/);
    const cuts = words.slice(1, CUTS_OFFERED + 1).map((word, before) => ({
      label: `Split before “${clipped(word, 24)}”`,
      act: () => this.#cut(at, before + 1),
    }));
    const join = () => ({
      ...column,
      values: column.values.map((value, row) => `${value} ${next.values[row]}`.trim()),
    });
    return [
      ...cuts,
      { label: "Join with the next", isOff: !next || Boolean(next.note), act: () => this.#put(at, 2, join()) },
      { label: "Add a column after it", act: () => this.#put(at, 1, column, this.#added(column.values.map(() => ""))) },
      {
        label: "Drop this column",
        isOff: this.columns.length < 2 || Boolean(column.note),
        act: () => this.#put(at, 1),
      },
    ];
  }

  /** Each row is cut after as many words. @param {number} at @param {number} count */
  #cut(at, count) {
    const column = this.columns[at];
    const words = column.values.map((value) => value.trim().split(/\s+/));
    const first = words.map((own) => own.slice(0, count).join(" ").replace(/[,;]$/, ""));
    this.#put(at, 1, { ...column, values: first }, this.#added(words.map((own) => own.slice(count).join(" "))));
  }

  /** @param {string[]} values @returns {Column} */
  #added(values) {
    let number = 1;
    while (this.columns.some(({ name }) => name === `new_${number}`)) number++;
    return { name: `new_${number}`, values };
  }

  /** @param {number} at @param {number} count @param {Column[]} made */
  #put(at, count, ...made) {
    this.columns.splice(at, count, ...made);
    this.#isReshaped = true;
    this.#draw();
    this.focus(at + made.length - 1);
    this.onchange();
  }
}
