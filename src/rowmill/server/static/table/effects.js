// What a correction would do to the other rows, shown while it is typed.
/** @import {Table, Work} from "../state/types.js" */
import { clipped, counted, element } from "../parts/dom.js";
import { tableOf } from "../state/results.js";
import { differences } from "../state/rows.js";

const TYPING_DELAY = 400;
const ROWS_QUOTED = 3;

export class Effects {
  element = element("div", { className: "effects", ariaLive: "polite" });
  #timer = 0;
  #lossShown = "";

  /** @param {Table} table @param {() => Promise<Work>} proposed The work as the form would leave it. */
  constructor(table, proposed) {
    this.table = table;
    this.proposed = proposed;
  }

  /** The form has changed. What is wrong with it is said when it is applied, not while it is half typed. */
  renew() {
    clearTimeout(this.#timer);
    const timer = setTimeout(async () => {
      if (!this.element.isConnected) return;
      const next = await this.proposed()
        .then((work) => tableOf(work))
        .catch(() => undefined);
      if (timer === this.#timer) this.#show(next);
    }, TYPING_DELAY);
    this.#timer = timer;
  }

  /** The proposed work. It fails once if that would remove something of which the user has not been told. */
  async accepted() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const [told, work] = [this.#lossShown, await this.proposed()];
    this.#show(await tableOf(work));
    if (this.#lossShown && this.#lossShown !== told) throw new Error("This removes values. Apply it again to go on.");
    return work;
  }

  /** @param {Table | undefined} next */
  #show(next) {
    this.#lossShown = "";
    if (!next) return this.element.replaceChildren();
    const { changed, removed, emptied } = differences(this.table, next);
    const losses = emptied.map((name) => `empty “${name}” in every row`);
    if (removed) losses.push(`remove ${counted(removed, "row")}`);
    this.#lossShown = losses.join(" and ");
    const quoted = changed.slice(0, ROWS_QUOTED).map((row) => element("li", {}, clipped(row.join(" | "), 120)));
    this.element.replaceChildren(
      element("p", {}, `This would change ${counted(changed.length, "row")} of ${next.rows.length}.`),
      element("ul", {}, ...quoted),
      ...(losses.length ? [element("p", { className: "problem-ahead" }, `It would ${this.#lossShown}.`)] : []),
    );
  }
}
