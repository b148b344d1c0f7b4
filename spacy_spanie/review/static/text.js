/** A document's text, with an underline for each field over it. */

import { fill, h } from "./dom.js";

/** @import {Mark} from "./types.js" */

export class TextView {
  element = h("div", { class: "text" });
  /** @type {WeakMap<Element, Mark[]>} */
  #marks = new WeakMap();

  /**
   * The text is cut wherever a mark starts or ends.
   * @param {string[]} characters
   * @param {Mark[]} marks
   * @param {Mark[]} chosen
   */
  draw(characters, marks, chosen) {
    const waiting = [...marks, ...chosen].sort((a, b) => b.start - a.start);
    const edges = waiting.flatMap((mark) => [mark.start, mark.end]);
    const cuts = [...new Set([0, characters.length, ...edges])].sort((a, b) => a - b);
    /** @type {Mark[]} */
    let over = [];
    const nodes = cuts.slice(0, -1).map((start, i) => {
      over = over.filter((mark) => mark.end > start);
      while (waiting.at(-1)?.start === start) over.push(/** @type {Mark} */ (waiting.pop()));
      const text = new Text(characters.slice(start, cuts[i + 1]).join(""));
      const fields = over.filter((mark) => !chosen.includes(mark));
      if (!over.length) return text;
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
    fill(this.element, nodes);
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
