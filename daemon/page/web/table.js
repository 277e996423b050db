/* Tables that can be refreshed under the pointer and the focus. */

import { get } from "./api.js";
import { box, button, h, update } from "./dom.js";

const PAGE_ROWS = 50;

/**
 * @template Row
 * @typedef {[title: string, cell: (row: Row) => import("./dom.js").Child, kind?: "number" | "prose"]} Column
 */

/** @template Row */
export class Table {
  /**
   * @param {Column<Row>[]} columns
   * @param {(row: Row) => string | number} keyOf
   * @param {HTMLElement} whenEmpty
   */
  constructor(columns, keyOf, whenEmpty) {
    this.columns = columns;
    this.keyOf = keyOf;
    this.whenEmpty = whenEmpty;
    /** @type {Map<string | number, HTMLTableRowElement>} */
    this.lines = new Map();
    this.body = h("tbody");
    const titles = columns.map(([title, , className = ""]) => h("th", { scope: "col", className }, title));
    this.scroller = box("scroller", h("table", {}, h("thead", {}, h("tr", {}, ...titles)), this.body));
    this.scroller.hidden = whenEmpty.hidden = true;
    this.element = box("stack", this.scroller, whenEmpty);
  }

  /** @param {Row[]} rows */
  show(rows) {
    const keys = new Set(rows.map(this.keyOf));
    for (const [key, line] of this.lines) {
      if (!keys.has(key)) {
        line.remove();
        this.lines.delete(key);
      }
    }
    rows.forEach((row, place) => {
      const line = this.lines.get(this.keyOf(row)) || h("tr");
      this.lines.set(this.keyOf(row), line);
      update(line, ...this.columns.map(([, cell, className = ""]) => h("td", { className }, cell(row))));
      if (this.body.children[place] !== line) this.body.insertBefore(line, this.body.children[place]);
    });
    this.scroller.hidden = !rows.length;
    this.whenEmpty.hidden = rows.length > 0;
    return this;
  }
}

/**
 * A collection of the API, a page at a time.
 * @template Row
 */
export class Listing {
  /**
   * @param {import("./visit.js").Visit} visit
   * @param {string} target Its last segment names the collection.
   * @param {import("./api.js").Query} query
   * @param {Table<Row>} table
   */
  constructor(visit, target, query, table) {
    /** @type {string[]} The `after` of each page up to this one. */
    this.trail = [];
    this.query = query;
    let next = "";
    this.refresh = visit.task(async () => {
      const page = await get(target, { ...this.query, limit: PAGE_ROWS, after: this.trail.slice(-1)[0] });
      table.show(page[target.slice(target.lastIndexOf("/") + 1)]);
      next = page.next;
      back.disabled = !this.trail.length;
      on.disabled = next === undefined;
      turner.hidden = back.disabled && on.disabled;
    });
    const turn = (/** @type {string[]} */ trail) => {
      this.trail = trail;
      on.disabled = true;
      this.refresh();
    };
    const back = button("Previous page", () => turn(this.trail.slice(0, -1)));
    const on = button("Next page", () => turn([...this.trail, next]));
    const turner = h("div", { className: "row", hidden: true }, back, on);
    this.element = box("stack", table.element, turner);
  }

  /** @param {import("./api.js").Query} filter */
  narrow(filter) {
    this.query = { ...this.query, ...filter };
    this.trail = [];
    this.refresh();
  }
}
