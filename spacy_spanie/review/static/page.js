/** One page's image, with boxes over it. */

import { fill, h } from "./dom.js";
import { t } from "./language.js";

/** @import {Box, Mark, Page} from "./types.js" */

export class PageView {
  #layer = h("div", { class: "layer" });
  #quarters = 0;
  /** @type {{box: Box, mark: Mark, lane: number}[]} */
  #drawn = [];

  /**
   * @param {Page} page
   * @param {number} total
   */
  constructor(page, total) {
    this.page = page;
    const caption = t.page(page.number, total);
    // Only an image that must be fetched is lazy. An embedded one would stay blank after a jump.
    const loading = page.src?.startsWith("data:") || page.number === 1 ? "eager" : "lazy";
    const image = h("img", { alt: caption, loading, src: page.src, draggable: "false" });
    image.onerror = () => image.replaceWith(h("p", { class: "left-out" }, t.noImage));
    /** Holds what is being selected. */
    this.overlay = h("div", { class: "layer" });
    this.frame = h("div", { class: "page" }, h("div", {}, image, this.#layer, this.overlay));
    this.element = h("figure", {}, h("figcaption", {}, caption), this.frame);
    this.turn(0);
  }

  /** @param {number} quarters Clockwise. */
  turn(quarters) {
    this.#quarters = quarters;
    const ratio = (this.page.width / this.page.height) ** (quarters % 2 ? -1 : 1);
    this.element.style.setProperty("--ratio", `${ratio}`);
    this.element.style.setProperty("--swap", `${quarters % 2 ? ratio : 1}`);
    this.element.style.setProperty("--turn", `${90 * quarters}deg`);
  }

  /**
   * Each box gets a lane for its underline, below those of the other fields that it overlaps.
   * @param {[Box, Mark][]} boxes
   * @param {[Box, Mark][]} chosen
   */
  draw(boxes, chosen) {
    this.#drawn = [];
    for (const [box, mark] of boxes) {
      const taken = this.#drawn.filter((it) => it.mark.key !== mark.key && overlap(it.box, box));
      let lane = 0;
      while (taken.some((other) => other.lane === lane)) lane++;
      this.#drawn.push({ box, mark, lane });
    }
    fill(
      this.#layer,
      this.#drawn.map(({ box, mark, lane }) =>
        this.box(box, "box", { "--hue": mark.hue, "--lane": lane }, mark.name),
      ),
      chosen.map(([box, mark]) => this.box(box, "box chosen", { "--hue": mark.hue })),
    );
  }

  /**
   * @param {Box} box
   * @param {string} kind
   * @param {object} [style]
   * @param {string} [title]
   */
  box(box, kind, style = {}, title = undefined) {
    const { width, height } = this.page;
    const place = {
      left: `${(100 * box.left) / width}%`,
      top: `${(100 * box.top) / height}%`,
      width: `${(100 * (box.right - box.left)) / width}%`,
      height: `${(100 * (box.bottom - box.top)) / height}%`,
    };
    return h("div", { class: kind, title, style: { ...style, ...place } });
  }

  /**
   * Where the pointer is, in the page's own points.
   * @param {MouseEvent} event
   */
  pointOf(event) {
    const frame = this.frame.getBoundingClientRect();
    let x = (event.clientX - frame.left) / frame.width;
    let y = (event.clientY - frame.top) / frame.height;
    for (let i = 0; i < this.#quarters; i++) [x, y] = [y, 1 - x];
    return { x: x * this.page.width, y: y * this.page.height };
  }

  /** @param {MouseEvent} event */
  marksAt(event) {
    const point = this.pointOf(event);
    return this.#drawn.filter(({ box }) => distance(box, point) === 0).map(({ mark }) => mark);
  }
}

/**
 * @param {Box} box
 * @param {{x: number, y: number}} point
 */
export function distance(box, { x, y }) {
  const across = Math.max(box.left - x, x - box.right, 0);
  return Math.hypot(across, Math.max(box.top - y, y - box.bottom, 0));
}

/** @type {(a: Box, b: Box) => boolean} */
function overlap(a, b) {
  const middle = (b.top + b.bottom) / 2;
  return a.top < middle && middle < a.bottom && a.left < b.right - 1 && b.left < a.right - 1;
}
