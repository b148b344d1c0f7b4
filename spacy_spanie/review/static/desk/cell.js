/** One field of the open document: its values as inputs, its flags and its alternatives. */

import { hueOf, nameOf, reasons, scoreOf, spell } from "../cells.js";
import { button, fill, h, signButton } from "../dom.js";
import { t } from "../language.js";
import { kbd } from "./keys.js";

/** @import {Field, Item} from "../types.js" */
/** @import {DeskCell, Reading, Spelling} from "./types.js" */
/** @typedef {{input: HTMLTextAreaElement, item: Item | null}} Line */

/**
 * @typedef {object} Host
 * @property {(key: string, spelling: Spelling) => Promise<Reading>} read
 * @property {(cell: CellEditor, make: () => Promise<Item[] | null>) => Promise<unknown>} save
 *   `make` runs when the earlier edits are saved. It gives null if there is nothing to save.
 * @property {(cell: CellEditor, items?: Item[]) => void} show
 * @property {(cell: CellEditor) => void} accept
 * @property {() => boolean} isLocked
 */

export class CellEditor {
  /** @type {Line[]} */
  lines = [];
  /** @type {Item[]} What Alt and a digit take. */
  offers = [];
  /** @type {Item[] | null} This window's values, where another's were saved first. */
  mine = null;
  /** @type {Reading | null} What the draft spells. */
  reading = null;
  /** The draft was to be saved, but does not spell what the field takes. */
  isRefused = false;
  #index = 0;
  /** The draft that is being saved. */
  #sent = "";
  /** @type {Promise<void> | null} */
  #saving = null;
  #head = h("h2");
  #values = h("div");
  #notes = h("div", { "aria-live": "polite" });

  /**
   * @param {Field} field
   * @param {number} index
   * @param {DeskCell} cell
   * @param {Host} host
   */
  constructor(field, index, cell, host) {
    this.field = field;
    this.cell = cell;
    this.host = host;
    this.element = h(
      "section",
      { class: "field", "data-field": field.key, style: { "--hue": hueOf(index) } },
      this.#head,
      this.#values,
      this.#notes,
    );
    this.element.onmousedown = (event) => {
      if (event.target instanceof HTMLTextAreaElement) return;
      event.preventDefault(); // an input keeps the keyboard, so no button moves in mid-click
    };
    const claim = () => this.element.contains(document.activeElement) || this.focus();
    this.element.addEventListener("click", claim, { capture: true });
    this.revert();
  }

  get isDirty() {
    return this.lines.some(({ input, item }) => input.value.trim() !== textOf(item));
  }

  get needsLook() {
    const isOpen = !this.cell.checked && !this.#saving && this.cell.flags.length > 0;
    return isOpen || this.isRefused || this.mine !== null;
  }

  /** @param {DeskCell} cell What is being typed stays. */
  update(cell) {
    const isSame = JSON.stringify(cell.items) === JSON.stringify(this.cell.items);
    this.cell = cell;
    if (this.isDirty ? this.#sent === this.#draft() : !isSame) this.revert();
    else this.#draw();
  }

  /** Show the cell as it is stored. */
  revert() {
    this.#setLines(this.cell.items.map((item) => this.#line(item)));
  }

  /** @param {number} [index] Of a value. Negative ones count from the end. */
  focus(index = this.#index) {
    const { input } = this.lines.at(index) ?? this.lines[this.lines.length - 1];
    input.focus({ preventScroll: true });
    input.select();
  }

  /**
   * @param {number} step
   * @returns {boolean} Whether this field has a value there.
   */
  move(step) {
    if (!this.lines[this.#index + step]) return false;
    this.focus(this.#index + step);
    return true;
  }

  /** Save the cell as it stands, which says that a person has checked it. */
  commit() {
    if (this.isDirty && this.#sent === this.#draft()) return this.#saving;
    const typed = this.lines.map(({ input, item }) => ({ text: input.value.trim(), item }));
    const { isDirty } = this;
    return this.#save(async () => {
      if (!isDirty) return this.cell.checked ? null : this.cell.items;
      const items = [];
      for (const { text, item } of typed.filter(({ text }) => text)) {
        const isKept = item && text === textOf(item);
        const read = isKept ? [item] : this.#settle(await this.host.read(this.field.key, { text }));
        if (!read) return null;
        items.push(...read);
      }
      return items;
    });
  }

  /**
   * @param {number[][]} ranges Selected words. They replace the value that has the focus.
   * @param {boolean} adds Unless they are to be another value.
   */
  async takeWords(ranges, adds) {
    if (adds) this.add();
    else this.focus();
    const [index, put] = [this.#index, this.#putter()];
    await this.#save(async () => {
      const reading = await this.host.read(this.field.key, { ranges });
      const items = this.#settle(reading);
      // An earlier selection may have been saved only by now.
      if (items) return adds && this.field.many ? [...this.cell.items, ...items] : put(items);
      (this.lines[index] ?? this.lines[0]).input.value = reading.text;
      return null;
    });
    if (adds && this.element.contains(document.activeElement) && !this.isDirty) this.focus(-1);
  }

  /** @param {Item} item */
  take(item) {
    this.#replace(this.#putter()([item]));
  }

  remove() {
    this.#replace(this.#putter()([]));
  }

  markAbsent() {
    this.#replace([]);
  }

  add() {
    if (this.field.many && this.lines[this.lines.length - 1].input.value) {
      this.lines.push(this.#line(null));
      this.#values.append(this.#row(this.lines[this.lines.length - 1]));
    }
    this.focus(-1);
  }

  /** @param {Item[] | null} mine */
  setConflict(mine) {
    this.mine = mine;
    this.revert();
  }

  /** @param {() => Promise<Item[] | null>} make */
  #save(make) {
    this.#sent = this.#draft();
    const saving = this.host.save(this, make).then(() => {
      if (this.#saving === saving) [this.#saving, this.#sent] = [null, ""];
    });
    this.#saving = saving;
    return saving;
  }

  /** @param {Item[]} items */
  #replace(items) {
    this.mine = null;
    this.#save(async () => items);
  }

  /** @returns {(items: Item[]) => Item[]} The cell's values, with these for the focused one. */
  #putter() {
    const [index, kept] = [this.#index, this.lines.map(({ item }) => item)];
    return (items) => kept.flatMap((item, i) => (i === index ? items : (item ?? [])));
  }

  /** @param {Reading} reading */
  #isUsable({ items, is_ambiguous }) {
    return !is_ambiguous && (items.length === 1 || (items.length > 1 && this.field.many));
  }

  /** @param {Reading} reading Its values, or else null, and the reason shown. */
  #settle(reading) {
    if (this.#isUsable(reading)) return reading.items;
    this.reading = reading;
    this.isRefused = true;
    this.#draw();
    return null;
  }

  #draft() {
    return JSON.stringify(this.lines.map(({ input }) => input.value));
  }

  /** @param {Line[]} lines */
  #setLines(lines) {
    const hadFocus = this.element.contains(document.activeElement);
    this.lines = lines.length ? lines : [this.#line(null)];
    this.reading = null;
    this.isRefused = false;
    fill(
      this.#values,
      this.lines.map((line) => this.#row(line)),
    );
    this.#index = Math.min(this.#index, this.lines.length - 1);
    this.#draw();
    if (hadFocus) this.focus();
  }

  /** @param {Item | null} item */
  #line(item) {
    const settings = { rows: 1, spellcheck: "false", "aria-label": nameOf(this.field) };
    const input = h("textarea", settings, textOf(item));
    const line = { input, item };
    input.onfocus = () => {
      this.#index = this.lines.indexOf(line);
      this.host.show(this, item ? [item] : undefined);
    };
    input.oninput = () => this.#preview(line);
    input.onblur = () => {
      const isLeft = this.lines.includes(line) && document.hasFocus();
      if (isLeft && this.isDirty && !this.isRefused) this.commit();
    };
    return line;
  }

  /** @param {Line} line */
  #row(line) {
    const remove = signButton("×", t.remove, () => {
      this.focus(this.lines.indexOf(line));
      this.remove();
    });
    remove.tabIndex = -1;
    return h("div", { class: "line" }, line.input, line.item && [scoreOf(line.item), remove]);
  }

  /** @param {Line} line Show at once what is being typed, as a value and on the page. */
  async #preview({ input, item }) {
    const text = input.value.trim();
    const isNew = text && text !== textOf(item);
    this.isRefused = false;
    const reading = isNew ? await this.host.read(this.field.key, { text }) : null;
    if (!input.isConnected || input.value.trim() !== text) return;
    this.reading = reading;
    this.#draw();
    if (input === document.activeElement) this.host.show(this, reading?.items);
  }

  #draw() {
    const { field, cell, reading, element } = this;
    const flags = cell.flags.filter((flag) => flag !== "untaught"); // a blank says as much
    element.classList.toggle("flagged", !cell.checked && flags.length > 0);
    element.classList.toggle("checked", cell.checked);
    element.classList.toggle("refused", this.isRefused);
    for (const { input } of this.lines) {
      input.readOnly = this.host.isLocked();
      input.placeholder = cell.checked && !cell.items.length ? t.absent : t.blank;
      input.ariaInvalid = `${this.isRefused}`;
    }
    fill(
      this.#head,
      h("span", { class: "name", title: field.description || field.key }, nameOf(field)),
      cell.checked && h("span", { class: "tick" }, `✓ ${t.checked}`),
    );
    const isUsable = reading && this.#isUsable(reading);
    this.offers = isUsable ? [] : (reading?.items ?? cell.alternatives);
    fill(
      this.#notes,
      reading && this.#meaning(reading),
      this.mine && this.#conflict(this.mine),
      reasons(flags, cell.notes),
      cell.earlier.length > 0 && h("p", { class: "reason" }, t.entered(cell.earlier.join("; "))),
      !this.host.isLocked() && [...this.#offers(), this.#actions()],
    );
  }

  /** @param {Reading} reading */
  #meaning(reading) {
    if (!this.#isUsable(reading)) {
      const { type } = this.field;
      const why = reading.items.length ? t.several : t.notA(t.types[type], t.examples[type]);
      return h("p", { class: "meaning wrong" }, why);
    }
    const isPlaced = reading.items.every((item) => item.places.length);
    const where = this.field.type !== "choice" && ` · ${isPlaced ? t.onPage : t.notOnPage}`;
    const values = `→ ${reading.items.map(textOf).join("; ")}`;
    return h("p", { class: "meaning" }, values, h("span", { class: "muted" }, where));
  }

  /** @param {Item[]} mine */
  #conflict(mine) {
    return h(
      "div",
      { class: "conflict", role: "alert" },
      h("p", {}, t.conflict(mine.map(textOf).join("; ") || t.absent)),
      button(t.useMine, () => this.#replace(mine)),
      button(t.keepTheirs, () => this.setConflict(null)),
    );
  }

  #offers() {
    const offers = this.offers.map((item, i) => {
      const face = [i < 9 && kbd(`Alt+${i + 1}`)[0], h("span", {}, textOf(item))];
      return button(
        [...face, item.score > 0 && item.score < 1 && scoreOf(item)],
        () => this.take(item),
        {
          class: "offer",
          tabindex: i < 9 && -1,
          onmouseenter: () => this.host.show(this, [item]),
        },
      );
    });
    return offers.length ? [h("div", { class: "offers" }, offers)] : [];
  }

  #actions() {
    /** @type {(name: string, keys: string, act: () => unknown) => HTMLElement} */
    const action = (name, keys, act) => button(name, act, { tabindex: -1, title: keys });
    return h(
      "div",
      { class: "actions" },
      action(`${t.accept} ↵`, "Enter", () => this.host.accept(this)),
      this.field.many && action(t.add, "Shift+Enter", () => this.add()),
      action(t.markAbsent, "Alt+0", () => this.markAbsent()),
    );
  }
}

/** @param {Item | null} item */
function textOf(item) {
  return item ? spell(item.value).trim() : "";
}
