/** A document's text, with an underline for each field over it. */

import { fill, h } from "./dom.js";

/** @import {Mark} from "./types.js" */

const BLOCK = 4000; // characters, and then the rest of the line

export class TextView {
  element = h("div", { class: "text" });
  /** @type {WeakMap<Element, Mark[]>} */
  #marks = new WeakMap();
  /** @type {{start: number, end: number, element: HTMLElement, isPlain: boolean}[]} */
  #blocks = [];

  /** @param {string[]} characters */
  constructor(characters) {
    this.characters = characters;
    for (let start = 0, end = 0; start < characters.length; start = end) {
      end = characters.indexOf("\n", start + BLOCK) + 1 || characters.length;
      this.#blocks.push({ start, end, element: h("div"), isPlain: false });
    }
    this.element.append(...this.#blocks.map(({ element }) => element));
  }

  /**
   * A long text is quick too, since only the blocks that have or had marks are drawn again.
   * @param {Mark[]} marks
   * @param {Mark[]} chosen
   */
  draw(marks, chosen) {
    for (const block of this.#blocks) {
      const { start, end } = block;
      const own = [...marks, ...chosen].filter((mark) => mark.start < end && start < mark.end);
      if (own.length || !block.isPlain) fill(block.element, this.#pieces(start, end, own, chosen));
      block.isPlain = !own.length;
      block.element.className = block.isPlain ? "plain" : "";
    }
  }

  /**
   * The text is cut wherever a mark starts or ends.
   * @type {(from: number, to: number, marks: Mark[], chosen: Mark[]) => Node[]}
   */
  #pieces(from, to, marks, chosen) {
    const edges = marks.flatMap(({ start, end }) => [Math.max(start, from), Math.min(end, to)]);
    const cuts = [...new Set([from, to, ...edges])].sort((a, b) => a - b);
    return cuts.slice(0, -1).map((start, i) => {
      const text = new Text(this.characters.slice(start, cuts[i + 1]).join(""));
      const over = marks.filter((mark) => mark.start <= start && start < mark.end);
      if (!over.length) return text;
      const fields = over.filter((mark) => !chosen.includes(mark));
      const underlined = [...new Set(fields.map((mark) => mark.hue))].reduce(
        (inner, hue, lane) => h("span", { style: { "--hue": hue, "--lane": lane } }, inner),
        /** @type {Node} */ (text),
      );
      const title = [...new Set(over.map((mark) => mark.name))].join(", ");
      const settings = { class: fields.length < over.length && "chosen", title };
      const piece = h("mark", { ...settings, style: { "--hue": over.at(-1)?.hue } }, underlined);
      this.#marks.set(piece, fields);
      return piece;
    });
  }

  /** @param {Element} element */
  marksAt(element) {
    return this.#marks.get(element.closest("mark") ?? element) ?? [];
  }

  /**
   * The characters that the browser's selection covers.
   * @returns {[number, number] | null}
   */
  selection() {
    const selection = getSelection();
    if (!selection?.rangeCount) return null;
    const range = selection.getRangeAt(0);
    if (!this.element.contains(range.startContainer)) return null;
    /** @type {(node: Node, offset: number) => number} */
    const offsetOf = (node, offset) => {
      const before = new Range();
      before.selectNodeContents(this.element);
      if (this.element.contains(node)) before.setEnd(node, offset);
      return [...before.toString()].length;
    };
    return [
      offsetOf(range.startContainer, range.startOffset),
      offsetOf(range.endContainer, range.endOffset),
    ];
  }
}
