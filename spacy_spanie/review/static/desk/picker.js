/** Selecting a document's words, with the pointer or with the arrow keys. */

import { fill } from "../dom.js";
import { distance } from "../page.js";

/** @import {PageView} from "../page.js" */
/** @import {Box, Place} from "../types.js" */
/** @import {Viewer} from "../viewer.js" */
/** @typedef {Box & {index: number, start: number, end: number, line: number}} Word */

const DRAG_PIXELS = 4;
const BREAKS = ",;:、。；：";

/**
 * @typedef {object} Host
 * @property {() => boolean} canPick
 * @property {(event: MouseEvent) => boolean} follow True if a click was one on another field.
 * @property {(places: Place[] | null) => void} preview
 * @property {(places: Place[], adds: boolean) => void} take
 */

export class Picker {
  /** @type {Word[]} */
  words = [];
  /** @type {{anchor: number, head: number} | null} */
  cursor = null;

  /**
   * @param {Viewer} viewer
   * @param {Promise<number[][]>} rows
   * @param {Host} host
   */
  constructor(viewer, rows, host) {
    this.viewer = viewer;
    this.host = host;
    this.ready = rows.then((all) => {
      this.words = all.map(([start, end, line, page, left, top, right, bottom], index) => {
        return { index, start, end, line, page, left, top, right, bottom };
      });
      viewer.element.classList.add("selectable");
    });
    viewer.scroller.addEventListener("pointerdown", (event) => this.#onPage(event));
    viewer.scroller.addEventListener("pointermove", (event) => event.buttons || this.#hover(event));
    viewer.text.element.addEventListener("pointerdown", () => {
      addEventListener("pointerup", (event) => this.#inText(event), { once: true });
    });
  }

  /**
   * A drag from a word selects as in a text. One from beside the words draws a box.
   * @param {PointerEvent} down
   */
  #onPage(down) {
    const page = this.viewer.pageAt(down);
    if (!page || down.button !== 0) return;
    const from = page.pointOf(down);
    const words = this.#on(page);
    const anchor = this.#wordAt(page, down);
    let picked = anchor ? this.#phraseOf(anchor) : [];
    let isDrag = false;
    const drag = new AbortController();
    const { signal } = drag;
    /** @param {PointerEvent} event */
    const move = (event) => {
      isDrag ||= Math.hypot(event.x - down.x, event.y - down.y) > DRAG_PIXELS;
      if (!isDrag || !this.host.canPick()) return;
      if (anchor && !event.altKey) {
        const over = this.viewer.pageAt(event) ?? page;
        const to = over.pointOf(event);
        const head = least(this.#on(over), (word) => distance(word, to)) ?? anchor;
        picked = this.#between(anchor.index, head.index);
        fill(page.overlay);
      } else {
        const box = boxBetween(page.page.number, from, page.pointOf(event));
        picked = words.filter((word) => isCovered(word, box));
        fill(page.overlay, page.box(box, "band"));
      }
      this.host.preview(placesOf(picked));
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      drag.abort();
      fill(page.overlay);
      const isVoid = event.type === "pointercancel" || (!isDrag && this.host.follow(event));
      this.leave();
      if (isVoid || !picked.length || !this.host.canPick()) return;
      this.host.take(placesOf(picked), event.shiftKey);
    };
    // The field keeps the keyboard.
    addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  }

  /** @param {PointerEvent} event Outline the word that a click would take. */
  #hover(event) {
    this.viewer.element.querySelector(".hover")?.remove();
    const page = this.viewer.pageAt(event);
    const word = page && this.host.canPick() && this.#wordAt(page, event);
    if (page && word)
      fill(page.overlay, page.box(placesOf(this.#phraseOf(word))[0].boxes[0], "hover"));
  }

  /** @type {(page: PageView, event: MouseEvent) => Word | undefined} */
  #wordAt(page, event) {
    const point = page.pointOf(event);
    const word = least(this.#on(page), (each) => distance(each, point));
    return word && distance(word, point) <= (word.bottom - word.top) / 8 ? word : undefined;
  }

  /** @param {PointerEvent} event */
  #inText(event) {
    const range = this.viewer.text.selection();
    if (!range) return;
    const [start, end] = range;
    if (start === end && this.host.follow(event)) return;
    const word = this.words.find((word) => word.start <= start && start < word.end);
    const places =
      start < end ? [{ start, end, boxes: [] }] : placesOf(word ? this.#phraseOf(word) : []);
    if (places.length && this.host.canPick()) this.host.take(places, event.shiftKey);
  }

  /** @param {Place | undefined} place Where the cursor starts. */
  async begin(place) {
    await this.ready;
    if (!this.words.length) return;
    const found = this.words.findIndex((word) => word.end > (place?.start ?? 0));
    this.cursor = { anchor: Math.max(0, found), head: Math.max(0, found) };
    this.#showCursor();
  }

  leave() {
    this.cursor = null;
    this.host.preview(null);
  }

  /**
   * @param {string} chord
   * @returns {boolean} Whether the cursor took the key.
   */
  press(chord) {
    if (!this.cursor || chord.endsWith("Shift")) return false;
    const key = chord.replace("Shift+", "");
    const { anchor, head } = this.cursor;
    const to = this.#step(this.words[head], key);
    if (to) {
      this.cursor = { anchor: key === chord ? to.index : anchor, head: to.index };
      this.#showCursor();
      return true;
    }
    this.leave();
    if (key === "Enter") this.host.take(placesOf(this.#between(anchor, head)), key !== chord);
    return key === "Enter" || key === "Escape";
  }

  /** @type {(word: Word, key: string) => Word | undefined} */
  #step(word, key) {
    const { words } = this;
    /** @type {(other: Word) => Word[]} */
    const lineOf = (other) => words.filter(({ line }) => line === other.line);
    /** @type {(other: Word, line: Word[]) => number} */
    const across = (other, line) => (other.page ? other.left : other.start - line[0].start);
    const own = lineOf(word);
    /** @type {(other: Word | undefined) => Word | undefined} */
    const beside = (other = word) => {
      const line = lineOf(other);
      return least(line, (each) => Math.abs(across(each, line) - across(word, own)));
    };
    /** @type {Record<string, () => Word | undefined>} */
    const moves = {
      ArrowLeft: () => words[word.index - 1],
      ArrowRight: () => words[word.index + 1],
      ArrowUp: () => beside(words[own[0].index - 1]),
      ArrowDown: () => beside(words[own[0].index + own.length]),
      Home: () => own[0],
      End: () => own.at(-1),
      PageUp: () => words.findLast((other) => other.line < word.line - 15) ?? words[0],
      PageDown: () => words.find((other) => other.line > word.line + 15) ?? words.at(-1),
    };
    return key in moves ? (moves[key]() ?? word) : undefined;
  }

  #showCursor() {
    if (!this.cursor) return;
    this.host.preview(placesOf(this.#between(this.cursor.anchor, this.cursor.head)));
    this.viewer.reveal();
  }

  /** @param {PageView} view */
  #on(view) {
    return this.words.filter((word) => word.page === view.page.number);
  }

  /** @param {Word} word In Japanese each character is one, and a click takes all up to a break. */
  #phraseOf(word) {
    const { words } = this;
    /** @type {(a?: Word, b?: Word) => boolean} */
    const areJoined = (a, b) =>
      a !== undefined &&
      a.end === b?.start &&
      ![a, b].some(({ start }) => BREAKS.includes(this.viewer.characters[start]));
    let [first, last] = [word.index, word.index];
    while (areJoined(words[first - 1], words[first])) first--;
    while (areJoined(words[last], words[last + 1])) last++;
    return this.#between(first, last);
  }

  /** @type {(a: number, b: number) => Word[]} */
  #between(a, b) {
    return this.words.slice(Math.min(a, b), Math.max(a, b) + 1);
  }
}

/**
 * A place for each run of neighbouring words, with a box for each of its lines.
 * @param {Word[]} words
 */
function placesOf(words) {
  /** @type {Place[]} */
  const places = [];
  for (const [i, word] of words.entries()) {
    const isNext = words[i - 1]?.index === word.index - 1;
    if (!isNext) places.push({ start: word.start, end: word.end, boxes: [] });
    const place = places[places.length - 1];
    place.end = word.end;
    const box = (isNext && words[i - 1].line === word.line && place.boxes.pop()) || word;
    place.boxes.push({
      page: word.page,
      left: Math.min(box.left, word.left),
      top: Math.min(box.top, word.top),
      right: Math.max(box.right, word.right),
      bottom: Math.max(box.bottom, word.bottom),
    });
  }
  return places;
}

/** @type {(page: number, a: {x: number, y: number}, b: {x: number, y: number}) => Box} */
function boxBetween(page, a, b) {
  const [left, right] = [Math.min(a.x, b.x), Math.max(a.x, b.x)];
  return { page, left, right, top: Math.min(a.y, b.y), bottom: Math.max(a.y, b.y) };
}

/**
 * A thin stroke through a line takes its words, and an edge that grazes the next line does not.
 * @type {(word: Box, box: Box) => boolean}
 */
function isCovered(word, box) {
  /** @type {(low: "left" | "top", high: "right" | "bottom") => boolean} */
  const meets = (low, high) => {
    const margin = Math.min(word.right - word.left, word.bottom - word.top) / 3;
    return box[low] <= word[high] - margin && word[low] + margin <= box[high];
  };
  return meets("left", "right") && meets("top", "bottom");
}

/** @type {(words: Word[], measure: (word: Word) => number) => Word | undefined} */
function least(words, measure) {
  return words.reduce((best, word) => (measure(word) < measure(best) ? word : best), words[0]);
}
