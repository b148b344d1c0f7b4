/** What every page shows of a field: its name, colour, scores, flags and marks. */

import { h } from "./dom.js";
import { t } from "./language.js";

/** @import {Cell, Field, Item, Mark} from "./types.js" */

/**
 * Steps of the golden angle keep neighbouring fields' colours apart.
 * @param {number} index
 */
export function hueOf(index) {
  return Math.round(215 + index * 137.5) % 360;
}

/** @param {Field} field */
export function nameOf(field) {
  return field.label || field.key;
}

/** @param {import("./types.js").Value} value */
export function spell(value) {
  return `${value}`.replace(/^(\d{4}-\d\d-\d\d)T(?=\d\d:\d\d)/, "$1 ");
}

/** @param {Item} item */
export function scoreOf(item) {
  return h("span", { class: "score", title: t.score }, `${Math.floor(100 * item.score)}%`);
}

/**
 * @param {string[]} flags
 * @param {string[]} notes
 */
export function reasons(flags, notes) {
  return [
    ...flags.map((flag) => h("p", { class: "reason" }, t.flags[flag]?.[1] ?? flag)),
    ...notes.map((note) => h("p", { class: "reason muted" }, note)),
  ];
}

/**
 * @param {Field} field
 * @param {number} index
 * @param {Item[]} items
 * @returns {Mark[]}
 */
export function marksOf(field, index, items) {
  const shared = { key: field.key, hue: hueOf(index), name: nameOf(field) };
  return items.flatMap((item) => item.places.map((place) => ({ ...place, ...shared, item })));
}

/**
 * @param {Field[]} fields
 * @param {Record<string, Cell>} cells
 */
export function allMarks(fields, cells) {
  return fields.flatMap((field, index) => {
    const cell = cells[field.key];
    return cell ? marksOf(field, index, [...cell.items, ...cell.unread]) : [];
  });
}
