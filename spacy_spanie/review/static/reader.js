/** Looking through documents' records, without changing them: the offline page and the server's. */

import { allMarks, hueOf, marksOf, nameOf, reasons, scoreOf, spell } from "./cells.js";
import { alertOf, button, fill, h, signButton, splitPath } from "./dom.js";
import { t } from "./language.js";
import { Viewer } from "./viewer.js";

/** @import {Field, Item, View} from "./types.js" */

export class Reader {
  element = h("main", { class: "split" });
  chooser = h("select", { id: "chooser", "aria-label": t.document });
  /** @type {{view: View, fields: Field[]}[]} */
  #documents = [];

  /** @param {(index: number, key: string) => void} [onMove] Told of each new place. */
  constructor(onMove = () => {}) {
    this.onMove = onMove;
    this.chooser.onchange = () => this.show(this.chooser.selectedIndex);
    this.controls = h(
      "nav",
      { hidden: true },
      signButton("←", t.previous, () => this.show(this.chooser.selectedIndex - 1)),
      this.chooser,
      signButton("→", t.next, () => this.show(this.chooser.selectedIndex + 1)),
    );
  }

  /**
   * @param {View} view
   * @param {Field[]} fields
   * @returns {number} Its index.
   */
  add(view, fields) {
    const { file, folder } = splitPath(view.name);
    this.chooser.add(new Option([file, summary(view), folder].filter(Boolean).join(" · ")));
    this.controls.hidden = false;
    return this.#documents.push({ view, fields }) - 1;
  }

  /**
   * @param {number} wanted
   * @param {string} [key] The field to go to.
   */
  show(wanted, key = "") {
    const index = Math.max(0, Math.min(this.#documents.length - 1, wanted));
    const { view, fields } = this.#documents[index];
    const viewer = new Viewer(view);
    const marks = allMarks(fields, view.cells);
    /** @type {Map<Item, HTMLElement>} */
    const buttons = new Map();

    /** @param {Item[]} items */
    const light = (items) => {
      for (const [item, node] of buttons) node.classList.toggle("chosen", items.includes(item));
    };
    /** @type {(field: Field, items: Item[]) => void} */
    const jump = (field, items) => {
      light(items);
      viewer.draw(marks, marksOf(field, fields.indexOf(field), items));
      viewer.reveal();
      this.onMove(index, field.key);
    };
    /** @type {(field: Field, item: Item, text: string, kind?: string) => HTMLElement} */
    const line = (field, item, text, kind = "value") => {
      const face = [h("span", {}, text), scoreOf(item)];
      const node = button(face, () => jump(field, [item]), { class: kind });
      buttons.set(item, node);
      return node;
    };
    const sections = (view.error ? [] : fields).map((field, i) => {
      const { items, unread, alternatives, flags, notes } = view.cells[field.key];
      const name = button(nameOf(field), () => jump(field, [...items, ...unread]), {
        class: "name",
        title: field.description || field.key,
      });
      return h(
        "section",
        { class: `field ${flags.length ? "flagged" : ""}`, style: { "--hue": hueOf(i) } },
        h("h2", {}, name, !items.length && h("span", { class: "missing" }, t.notFound)),
        items.map((item) => line(field, item, spell(item.value))),
        unread.map((item) => line(field, item, `“${item.value}”`)),
        reasons(flags, notes),
        flags.length > 0 &&
          alternatives.length > 0 &&
          h(
            "div",
            { class: "offers" },
            h("span", {}, t.alternatives),
            alternatives.map((item) => line(field, item, spell(item.value), "offer")),
          ),
      );
    });
    viewer.scroller.onclick = (event) => {
      const under = viewer.marksAt(event);
      if (!under.length) return;
      light(under.map((mark) => mark.item));
      viewer.draw(marks, under);
      buttons.get(under[0].item)?.scrollIntoView({ block: "nearest" });
    };
    const alerts = view.warnings.map((warning) => alertOf(warning));
    if (view.error) alerts.unshift(alertOf(`${view.name}: ${view.error}`, "error"));
    const panel = h("div", { class: "panel" }, h("div", { class: "fields" }, alerts, sections));
    fill(this.element, panel, viewer.element);
    viewer.draw(marks);
    this.chooser.selectedIndex = index;
    this.chooser.title = view.name;
    this.onMove(index, "");
    const section = sections[fields.findIndex((field) => field.key === key)];
    section?.scrollIntoView({ block: "nearest" });
    section?.querySelector("button")?.click();
  }
}

/** @param {View} view */
function summary(view) {
  if (view.error) return t.unreadable;
  const cells = Object.values(view.cells);
  const flagged = cells.filter((cell) => cell.flags.length).length;
  const parts = [
    cells.every((cell) => !cell.items.length) && t.nothingFound,
    flagged && t.toCheck(flagged),
    view.warnings.length && t.warnings(view.warnings.length),
  ];
  return parts.filter(Boolean).join(", ") || t.noFlags;
}
