/** A document's pages, or its text, with the fields marked on them. Every review page has one. */

import { button, fill, h, signButton } from "./dom.js";
import { t } from "./language.js";
import { PageView } from "./page.js";
import { TextView } from "./text.js";

/** @import {Box, Mark, View} from "./types.js" */

const ZOOM_STEP = 1.25;

export class Viewer {
  /** @type {Map<number, PageView>} */
  pages = new Map();
  showsText = false;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Mark[]} */
  #chosen = [];
  #zoom = 1;
  #quarters = 0;
  #sheets = h("div");
  #tools = h("div", { class: "tools" });

  /** @param {View} view */
  constructor(view) {
    this.characters = [...view.text];
    this.text = new TextView(this.characters);
    this.scroller = h("div", { class: "scroller", tabindex: -1 });
    this.element = h("section", { class: "viewer" }, this.scroller, this.#tools);
    let leftOut = 0;
    for (const [i, page] of view.pages.entries()) {
      if (page.src) {
        const drawn = new PageView(page, view.pages.length);
        this.pages.set(page.number, drawn);
        this.#sheets.append(drawn.element);
        leftOut = 0;
        continue;
      }
      leftOut ||= page.number;
      if (view.pages[i + 1]?.src !== null) {
        this.#sheets.append(h("p", { class: "left-out" }, t.notDrawn(leftOut, page.number)));
      }
    }
    this.#show(!this.pages.size);
  }

  /**
   * @param {Mark[]} marks
   * @param {Mark[]} [chosen] These stand out.
   */
  draw(marks, chosen = []) {
    this.#marks = marks;
    this.#chosen = chosen.map((mark) => ({ ...mark }));
    if (this.showsText) return this.text.draw(marks, this.#chosen);
    const [plain, bold] = [byPage(marks), byPage(chosen)];
    for (const [number, page] of this.pages) {
      page.draw(plain.get(number) ?? [], bold.get(number) ?? []);
    }
  }

  /** Scroll to the first chosen mark, unless it is in sight. One on no drawn page is in the text. */
  reveal() {
    const boxes = this.#chosen.flatMap((mark) => mark.boxes);
    if (this.#chosen.length && !this.showsText && !boxes.some((box) => this.pages.has(box.page))) {
      this.#show(true);
    }
    const frame = this.scroller.getBoundingClientRect();
    const chosen = [...this.scroller.querySelectorAll(".chosen")];
    const isInSight = chosen.some((element) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      const fitsAcross = left >= frame.left && right <= frame.right;
      return fitsAcross && top >= frame.top + 16 && bottom <= frame.bottom - 56;
    });
    if (!isInSight) chosen[0]?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  /** @param {Event} event */
  pageAt(event) {
    const frame = /** @type {Element} */ (event.target).closest(".page");
    return frame ? [...this.pages.values()].find((page) => page.frame === frame) : undefined;
  }

  /** @param {MouseEvent} event */
  marksAt(event) {
    const target = /** @type {Element} */ (event.target);
    return this.pageAt(event)?.marksAt(event) ?? this.text.marksAt(target);
  }

  /** @param {boolean} showsText */
  #show(showsText) {
    this.showsText = showsText;
    fill(this.scroller, showsText ? this.characters.length > 0 && this.text.element : this.#sheets);
    this.draw(this.#marks, this.#chosen);
    const swap = () => {
      this.#show(!showsText);
      this.#tools.querySelector("button")?.focus();
      if (!showsText || this.#chosen.some((mark) => this.pages.has(mark.boxes[0]?.page))) {
        this.reveal();
      }
    };
    fill(
      this.#tools,
      this.pages.size > 0 && button(showsText ? t.pages : t.text, swap, { class: "quiet" }),
      signButton("−", t.zoomOut, () => this.#zoomBy(1 / ZOOM_STEP)),
      signButton("+", t.zoomIn, () => this.#zoomBy(ZOOM_STEP)),
      !showsText && signButton("↻", t.rotate, () => this.#turn()),
    );
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    const { scroller } = this;
    const middle = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
    this.#zoom = Math.min(4, Math.max(0.4, this.#zoom * factor));
    scroller.style.setProperty("--zoom", `${this.#zoom}`);
    scroller.scrollTop = middle * scroller.scrollHeight - scroller.clientHeight / 2;
    scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
  }

  #turn() {
    this.#quarters = (this.#quarters + 1) % 4;
    for (const page of this.pages.values()) page.turn(this.#quarters);
  }
}

/** @param {Mark[]} marks */
function byPage(marks) {
  const pairs = marks.flatMap((mark) =>
    mark.boxes.map((box) => /** @type {[Box, Mark]} */ ([box, mark])),
  );
  return Map.groupBy(pairs, ([box]) => box.page);
}
