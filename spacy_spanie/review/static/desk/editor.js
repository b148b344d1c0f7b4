/** One document: its fields beside its pages. */

import { allMarks, marksOf } from "../cells.js";
import { alertOf, button, fill, h, messageOf, signButton, splitPath } from "../dom.js";
import { t } from "../language.js";
import { Viewer } from "../viewer.js";
import { ask, insist } from "./api.js";
import { CellEditor } from "./cell.js";
import { kbd } from "./keys.js";
import { notify, toast } from "./notices.js";
import { Picker } from "./picker.js";
import { addressOf, place, remember } from "./places.js";
import { badge } from "./queue.js";
import { Session } from "./session.js";
import { nextOpen, trailWith } from "./trail.js";

/** @import {Field, Item, Place} from "../types.js" */
/** @import {DeskView, Standing, State} from "./types.js" */

/** @type {{id: number, edit: number} | null} Undo reaches back to it from the next document. */
let lastApproval = null;

export class Editor {
  #notes = h("div", { class: "notices" });
  #status = h("span");
  #position = h("span", { class: "muted position" });
  #hint = h("p", { class: "hint", hidden: true }, t.selecting);
  #approve = button("", () => this.#toggleApproval(), { id: "approve" });
  #undo = button(t.undo, () => this.#takeBack(), { title: "Ctrl+Z" });
  #hasNews = false;
  #isLeaving = false;
  /** @type {Item[] | undefined} */
  #shown;

  /**
   * @param {DeskView} view
   * @param {Field[]} fields
   * @param {() => unknown} reload
   */
  constructor(view, fields, reload) {
    this.view = view;
    this.fields = fields;
    this.reload = reload;
    this.session = new Session(view);
    if (lastApproval?.id === view.id) lastApproval = null; // this screen's own undo has it
    this.viewer = new Viewer(view);
    this.picker = new Picker(this.viewer, insist(`documents/${view.id}/words`), {
      canPick: () => !this.isLocked,
      follow: (event) => this.#follow(event),
      preview: (places) => this.#previewWords(places),
      take: (places, adds) => {
        const ranges = places.map(({ start, end }) => [start, end]);
        this.active.takeWords(ranges, adds);
      },
    });
    /** @type {import("./cell.js").Host} */
    const host = {
      read: (key, spelling) => this.session.read(key, spelling),
      save: (cell, make) => this.#save(cell, make),
      show: (cell, items) => this.#activate(cell, items),
      accept: (cell) => this.#accept(cell),
      isLocked: () => this.isLocked,
    };
    this.cells = fields.map((field, i) => new CellEditor(field, i, view.cells[field.key], host));
    this.active = this.cells[0];
    const list = this.cells.map((cell) => cell.element);
    const panel = h(
      "div",
      { class: "panel" },
      this.#title(),
      this.#notes,
      h("div", { class: "fields" }, list),
      h("footer", {}, this.#undo, this.session.indicator, h("hr"), this.#approve),
    );
    this.viewer.element.append(this.#hint);
    this.element = h("main", { class: "split editor" }, panel, this.viewer.element);
    this.#draw();
  }

  get isLocked() {
    return this.view.status === "approved" || this.view.digest === null;
  }

  async enter() {
    const wanted = this.cells.find(({ field }) => field.key === place().get("field"));
    const first = wanted ?? this.cells.find((cell) => cell.needsLook);
    (first ?? this.active).focus();
    if (!first && !this.isLocked) this.#approve.focus();
    const trail = await trailWith(this.view.id);
    const next = trail.indexOf(this.view.id) + 1;
    this.#position.textContent = `${next} / ${trail.length}`;
    // The desk keeps the images that it drew last, so the next document opens at once.
    await this.viewer.element
      .querySelector("img")
      ?.decode()
      .catch(() => {});
    if (trail[next]) await ask(`documents/${trail[next]}/ahead`).catch(() => {});
  }

  /** @param {State} state Values never change under a person's eyes; they are told, and choose. */
  hear({ revision }) {
    if (this.session.pending || revision === null || revision <= this.view.revision) return;
    const isEmpty = this.cells.every(({ cell }) => !cell.items.length && !cell.checked);
    if (isEmpty && !this.hasUnsaved() && !this.picker.cursor) return void this.reload();
    if (this.#hasNews) return;
    this.#hasNews = true;
    this.#draw();
  }

  hasUnsaved() {
    return this.session.pending > 0 || this.cells.some((cell) => cell.isDirty || cell.mine);
  }

  async leave() {
    this.#isLeaving = true;
    this.#commitDrafts();
    await this.session.settled();
    for (const { lines, mine, isDirty } of this.cells) {
      const lost = mine?.map(({ value }) => value) ?? (isDirty && lines.map((l) => l.input.value));
      if (lost) notify(`${t.notSaved}: ${this.view.name}: ${lost.join("; ")}`);
    }
  }

  /** @type {(chord: string, event: KeyboardEvent) => boolean} */
  press(chord, event) {
    if (this.picker.press(chord)) return true;
    if (event.repeat && chord.endsWith("Enter")) return true; // a held key accepts nothing unseen
    const { active } = this;
    const isInCell = event.target instanceof HTMLTextAreaElement;
    /** @type {Record<string, false | (() => unknown)>} */
    const keys = {
      Enter: (isInCell || event.target === document.body) && (() => this.#accept(active)),
      "Ctrl+Enter": () => this.#toggleApproval(),
      "Shift+Enter": () => this.isLocked || active.add(),
      ArrowDown: () => this.#move(1),
      ArrowUp: () => this.#move(-1),
      "Alt+ArrowDown": () => this.#walk(1),
      "Alt+ArrowUp": () => this.#walk(-1),
      PageDown: () => this.viewer.scroller.scrollBy(0, 0.85 * this.viewer.scroller.clientHeight),
      PageUp: () => this.viewer.scroller.scrollBy(0, -0.85 * this.viewer.scroller.clientHeight),
      "Ctrl+Z": () => (active.isDirty ? active.revert() : this.#takeBack()),
      Escape: () => (active.isDirty ? active.revert() : location.assign(addressOf(0))),
    };
    if (!this.isLocked) {
      keys["Alt+0"] = () => active.markAbsent();
      keys["Alt+R"] = () => active.remove();
      keys["Alt+S"] = () => this.picker.begin((this.#shown ?? active.cell.items)[0]?.places[0]);
      for (const [i, item] of active.offers.entries())
        keys[`Alt+${i + 1}`] = () => active.take(item);
    }
    const act = keys[chord];
    if (act) act();
    return Boolean(act);
  }

  #title() {
    const { file, folder } = splitPath(this.view.name);
    return h(
      "div",
      { class: "title" },
      h("h2", { title: this.view.name }, file, folder && h("span", { class: "muted" }, folder)),
      h("a", { href: addressOf(0), class: "button quiet", title: "Esc" }, `← ${t.queue}`),
      this.#status,
      h("hr"),
      this.#position,
      signButton("↑", t.previous, () => this.#walk(-1)),
      signButton("↓", t.next, () => this.#walk(1)),
    );
  }

  #draw() {
    const { view } = this;
    const isApproved = view.status === "approved";
    const hasChanged = this.cells.some(({ cell }) => cell.flags.includes("file_changed"));
    const open = this.cells.filter(({ cell }) => !cell.checked && cell.flags.length).length;
    fill(
      this.#status,
      badge(view.status),
      open > 0 && h("span", { class: "open" }, t.toCheck(open)),
    );
    fill(
      this.#notes,
      this.#hasNews && alertOf([t.hasNews, button(t.showNews, this.reload)]),
      view.digest === null && alertOf(t.stillReading),
      view.error && alertOf(view.error, "error"),
      view.is_missing && alertOf(t.fileMissing),
      hasChanged && alertOf(t.fileChanged),
      view.warnings.map((warning) => alertOf(warning)),
    );
    fill(this.#approve, isApproved ? t.reopen : t.approve, kbd("Ctrl+↵"));
    this.#approve.className = isApproved ? "" : "primary";
    this.#approve.disabled = view.digest === null;
    this.#undo.disabled = !view.last_edit && !lastApproval;
    this.element.classList.toggle("locked", this.isLocked);
    this.#mark();
  }

  /** @param {Item[] | undefined} items Those to stand out, if not the active cell's own. */
  #mark(items = this.#shown) {
    const { field, cell } = this.active;
    const cells = Object.fromEntries(this.cells.map((each) => [each.field.key, each.cell]));
    const chosen = items ?? [...cell.items, ...cell.unread];
    const marks = marksOf(field, this.fields.indexOf(field), chosen);
    this.viewer.draw(allMarks(this.fields, cells), marks);
  }

  /** @type {(cell: CellEditor, items?: Item[]) => void} */
  #activate(cell, items) {
    this.active.element.classList.remove("active");
    this.active = cell;
    this.#shown = items;
    cell.element.classList.add("active");
    cell.element.scrollIntoView({ block: "nearest" });
    if (!this.#isLeaving) remember({ field: cell.field.key });
    this.#mark();
    this.viewer.reveal();
  }

  /** @param {Place[] | null} places */
  #previewWords(places) {
    this.#hint.hidden = !this.picker.cursor;
    this.#mark(places ? [{ value: "", score: 1, places }] : undefined);
  }

  /** @param {MouseEvent} event A click on another field's mark goes to that field. */
  #follow(event) {
    const keys = this.viewer.marksAt(event).map(({ key }) => key);
    const { field, cell } = this.active;
    const isForActive = event.shiftKey || !cell.items.length || keys.includes(field.key);
    if (isForActive && !this.isLocked) return false;
    const other = this.cells.find((each) => each.field.key === keys[0]);
    other?.focus();
    return other !== undefined;
  }

  /** @param {number} step */
  #move(step) {
    if (!this.active.element.contains(document.activeElement)) return this.active.focus();
    if (this.active.move(step)) return;
    const next = this.cells[this.cells.indexOf(this.active) + step];
    if (next) next.focus(step > 0 ? 0 : -1);
    else if (step > 0) this.#approve.focus();
  }

  /** @param {number} step */
  async #walk(step) {
    const trail = await trailWith(this.view.id);
    const id = trail[trail.indexOf(this.view.id) + step];
    if (id) location.hash = addressOf(id);
  }

  /** @param {CellEditor} cell */
  async #accept(cell) {
    if (this.isLocked) return this.#move(1);
    const saved = cell.commit();
    const at = this.cells.indexOf(cell);
    const others = [...this.cells.slice(at + 1), ...this.cells.slice(0, at)];
    const next = others.find((other) => other.needsLook);
    if (next) next.focus(0);
    else this.#approve.focus();
    await saved;
    if (cell.isRefused || cell.mine) cell.focus();
  }

  #commitDrafts() {
    for (const cell of this.cells) if (cell.isDirty && !cell.isRefused) cell.commit();
  }

  /** @type {import("./cell.js").Host["save"]} */
  #save(cell, make) {
    return this.session.inTurn(async () => {
      const items = await make();
      if (!items) return !cell.isRefused;
      const { key } = cell.field;
      const standing = await this.session.save([{ key, base: cell.cell.version, items }], false);
      if (standing) this.#apply(standing, [cell]);
      else if (await this.#catchUp()) cell.setConflict(items);
      return standing !== null;
    });
  }

  /**
   * Show what people have entered. A newer model's suggestions wait until they are asked for.
   * @param {Standing} standing
   * @param {CellEditor[]} [edited]
   */
  #apply(standing, edited = []) {
    Object.assign(this.view, standing);
    this.#shown = undefined;
    for (const each of this.cells) {
      const cell = standing.cells[each.field.key] ?? each.cell;
      const [now, before] = [cell, each.cell].map(({ items }) => items.map(({ value }) => value));
      const isNews = cell.version === each.cell.version && `${now}` !== `${before}`;
      this.#hasNews ||= isNews && !edited.includes(each);
      each.update(isNews && !edited.includes(each) ? each.cell : cell);
    }
    this.#draw();
  }

  /** After a conflict. False if the file itself has changed, so that the screen starts afresh. */
  async #catchUp() {
    /** @type {DeskView} */
    const view = await insist(this.session.path);
    if (view.digest === this.view.digest) {
      this.#apply(view);
      return true;
    }
    notify(`${t.notSaved}: ${view.name}: ${t.changedElsewhere}`);
    this.reload();
    return false;
  }

  #toggleApproval() {
    if (this.view.digest === null || this.#isLeaving) return;
    const approves = this.view.status !== "approved";
    this.#commitDrafts();
    return this.session.inTurn(async () => {
      if (approves === (this.view.status === "approved")) return true;
      const stuck = this.cells.find((cell) => cell.isRefused || cell.mine);
      stuck?.focus();
      if (stuck) return false;
      const cells = this.cells.map(({ field, cell }) => {
        return { key: field.key, base: cell.version, items: cell.items };
      });
      const standing = await this.session.save(approves ? cells : [], approves);
      if (!standing) {
        if (await this.#catchUp()) notify(`${this.view.name}: ${t.changedElsewhere}`, "");
        return false;
      }
      this.#apply(standing, this.cells);
      if (approves) this.#goOn();
      else this.active.focus();
      return true;
    });
  }

  async #goOn() {
    const { id, name, last_edit } = this.view;
    this.#isLeaving = true;
    lastApproval = { id, edit: last_edit };
    toast(t.approved(splitPath(name).file), button(t.undo, undoApproval));
    location.hash = addressOf(await nextOpen(id));
  }

  #takeBack() {
    if (!this.view.last_edit && !this.session.pending) return undoApproval();
    return this.session.inTurn(async () => {
      const before = this.cells.map(({ cell }) => cell.version);
      const standing = await this.session.undo();
      if (!standing) {
        if (await this.#catchUp()) notify(`${this.view.name}: ${t.changedElsewhere}`, "");
        return false;
      }
      this.#apply(standing);
      (this.cells.find(({ cell }, i) => cell.version !== before[i]) ?? this.active).focus();
      return true;
    });
  }
}

async function undoApproval() {
  if (!lastApproval) return;
  const { id, edit } = lastApproval;
  lastApproval = null;
  await ask(`documents/${id}/undo`, { edit }).catch((error) => notify(messageOf(error)));
  location.hash = addressOf(id);
}
