/** The table of documents and their values. */

import { nameOf, spell } from "../cells.js";
import { button, fill, h, select, signButton, splitPath } from "../dom.js";
import { t } from "../language.js";
import { insist } from "./api.js";
import { toast } from "./notices.js";
import { addressOf, addressWith, filters, place, remember } from "./places.js";
import { forgetTrail, nextOpen } from "./trail.js";

/** @import {Field} from "../types.js" */
/** @import {Row, State} from "./types.js" */

const ROWS = 50;

/** @param {string} status */
export function badge(status) {
  return h("span", { class: `badge ${status}` }, t.statuses[status]);
}

export class Queue {
  #tabs = h("div", { class: "tabs" });
  #table = h("div", { class: "table" });
  #pager = h("footer");
  #start = button(t.start, () => this.#begin(), { class: "primary" });
  #asked = 0;
  #shown = "";

  /**
   * @param {State} state
   * @param {Field[]} fields
   * @param {number} from The document that was open last.
   */
  constructor(state, fields, from) {
    this.state = state;
    this.fields = fields;
    this.from = from;
    this.search = h("input", {
      type: "search",
      placeholder: t.search,
      "aria-label": t.search,
      value: place().get("search"),
      oninput: () => this.#filter({ search: this.search.value }),
    });
    /** @type {[string, string][]} */
    const flags = [
      ["", t.anyFlag],
      ["any", t.someFlag],
      ["none", t.noFlag],
    ];
    for (const [code, [name]] of Object.entries(t.flags)) flags.push([code, name]);
    const flag = select(t.flagsName, flags, place().get("flag") ?? "", (flag) =>
      this.#filter({ flag }),
    );
    const bar = h("div", { class: "bar" }, this.#tabs, this.search, flag, h("hr"), this.#start);
    this.element = h("main", { class: "queue" }, bar, this.#table, this.#pager);
  }

  async enter() {
    forgetTrail();
    await this.#load();
    if (document.activeElement !== document.body) return;
    const last = this.element.querySelector(`[data-focus="row ${this.from}"]`);
    (last instanceof HTMLElement ? last : this.#start).focus();
  }

  /** @param {State} state */
  hear(state) {
    const hasChanged = state.changes !== this.state.changes;
    this.state = state;
    // Rows must not move from under the pointer.
    if (hasChanged) this.#load(this.#table.querySelector("tbody:hover") !== null);
  }

  /** @param {string} chord */
  press(chord) {
    const focused = document.activeElement;
    if (chord === "/" && focused !== this.search) {
      this.search.focus();
      return true;
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[chord];
    if (!step || focused instanceof HTMLSelectElement) return false;
    const links = [...this.#table.querySelectorAll("a")];
    links[links.findIndex((link) => link.matches(":focus")) + step]?.focus();
    return true;
  }

  async #begin() {
    const id = await nextOpen();
    if (id) location.hash = addressOf(id);
    else toast(t.allDone);
  }

  /** @param {Record<string, string | number>} changes */
  #filter(changes) {
    remember({ offset: 0, ...changes });
    this.#table.scrollTop = 0;
    return this.#load();
  }

  async #load(keepsOrder = false) {
    const asked = ++this.#asked;
    const offset = Math.max(0, Number(place().get("offset")) || 0);
    /** @type {{rows: Row[], total: number}} */
    const { rows, total } = await insist(`queue?${filters()}&offset=${offset}&limit=${ROWS}`);
    if (asked !== this.#asked) return;
    if (offset && !rows.length) return void this.#filter({});
    if (keepsOrder) {
      const order = [...this.#table.querySelectorAll("tbody tr")].map((row) => row.id);
      /** @type {(row: Row) => number} */
      const rank = (row) => order.indexOf(`row-${row.id}`) + 1 || Infinity;
      rows.sort((a, b) => rank(a) - rank(b));
    }
    const shown = JSON.stringify([rows, total, this.state.counts, location.hash]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const focus = document.activeElement?.getAttribute("data-focus");
    this.#drawTabs();
    this.#drawTable(rows);
    this.#drawPager(offset, rows.length, total);
    const again = focus && this.element.querySelector(`[data-focus="${CSS.escape(focus)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  #drawTabs() {
    const { counts } = this.state;
    const chosen = place().get("status") ?? "";
    const total = Object.values(counts).reduce((sum, n) => sum + n, 0);
    const statuses = Object.keys(t.statuses).filter(
      (status) => counts[status] || [chosen, "review", "approved"].includes(status),
    );
    const tabs = ["", ...statuses].map((status) => {
      const count = h("span", { class: "muted" }, `${status ? (counts[status] ?? 0) : total}`);
      return button([t.statuses[status] ?? t.all, count], () => this.#filter({ status }), {
        "aria-pressed": `${status === chosen}`,
        "data-focus": `tab ${status}`,
      });
    });
    fill(this.#tabs, tabs);
  }

  /** @param {Row[]} rows */
  #drawTable(rows) {
    if (!rows.length) {
      const hasAny = Object.keys(this.state.counts).length > 0;
      return fill(this.#table, h("p", { class: "empty" }, hasAny ? t.noMatch : t.noDocuments));
    }
    const headings = [
      this.#heading(t.document, "name"),
      this.#heading(t.status, "status"),
      this.#heading(t.flagsName, "flagged"),
      ...this.fields.map((field) => this.#heading(nameOf(field), `field:${field.key}`)),
    ];
    const body = rows.map((row) => this.#row(row));
    fill(this.#table, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body)));
  }

  /**
   * Clicks sort up, then down, then by doubt again.
   * @param {string} name
   * @param {string} column
   */
  #heading(name, column) {
    const orders = [column, `-${column}`, ""];
    const now = orders.slice(0, 2).indexOf(place().get("sort") ?? "");
    const sort = () => this.#filter({ sort: orders[now + 1] });
    const settings = { scope: "col", "aria-sort": ["ascending", "descending"][now] };
    return h("th", settings, button(name, sort, { "data-focus": `sort ${column}` }));
  }

  /** @param {Row} row */
  #row(row) {
    const { file, folder } = splitPath(row.name);
    const settings = { href: addressOf(row.id), title: row.name, "data-focus": `row ${row.id}` };
    const link = h("a", settings, file, folder && h("span", { class: "muted" }, folder));
    const cells = this.fields.map((field) => {
      const { values, flags } = row.cells[field.key] ?? { values: [], flags: [] };
      const text = values.map(spell).join("; ");
      const title = [text, ...flags.map((flag) => t.flags[flag]?.[1])].join("\n").trim();
      const isFlagged = flags.some((flag) => flag !== "untaught");
      return h("td", { class: isFlagged && "flagged", title, "data-field": field.key }, text);
    });
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      const target = /** @type {Element} */ (event.target);
      const field = target.getAttribute("data-field") ?? "";
      if (!target.closest("a")) location.hash = addressWith({ document: row.id, field });
    };
    const cause = h("td", { colspan: cells.length, class: "muted", title: row.error }, row.error);
    return h(
      "tr",
      { id: `row-${row.id}`, onclick },
      h("th", { scope: "row" }, link),
      h("td", {}, badge(row.status)),
      h("td", { class: "count" }, row.flagged > 0 && `${row.flagged}`),
      row.status === "error" ? cause : cells,
    );
  }

  /** @type {(offset: number, count: number, total: number) => void} */
  #drawPager(offset, count, total) {
    /** @type {(sign: string, name: string, to: number) => HTMLElement} */
    const step = (sign, name, to) => {
      const node = signButton(sign, name, () => this.#filter({ offset: Math.max(0, to) }));
      node.disabled = to <= -ROWS || to >= total;
      node.dataset.focus = name;
      return node;
    };
    fill(
      this.#pager,
      total > 0 && [
        h("span", { class: "muted" }, t.rows(offset + 1, offset + count, total)),
        step("←", t.previousRows, offset - ROWS),
        step("→", t.nextRows, offset + ROWS),
      ],
    );
  }
}
