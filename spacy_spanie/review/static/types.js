/**
 * The shapes that review/view.py and the desk's API send. Offsets count code points.
 *
 * @typedef {string | number} Value
 * @typedef {{page: number, left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{start: number, end: number, boxes: Box[]}} Place
 * @typedef {{value: Value, score: number, places: Place[]}} Item
 * @typedef {{number: number, width: number, height: number, src: string | null}} Page
 *
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} type
 * @property {string} description
 * @property {boolean} many
 * @property {boolean} required
 * @property {string | null} not_before
 * @property {string[]} choices
 *
 * @typedef {object} Schema
 * @property {Field[]} fields
 * @property {string | null} date_order
 * @property {string | null} decimal_mark
 * @property {string | null} currency
 *
 * @typedef {object} Cell
 * @property {Item[]} items
 * @property {Item[]} alternatives
 * @property {Item[]} unread Spans that spell no value of the field's type, as their text.
 * @property {string[]} flags
 * @property {string[]} notes The warnings about this field.
 *
 * @typedef {object} View
 * @property {string} name
 * @property {string | null} error
 * @property {string[]} warnings
 * @property {string} text
 * @property {Page[]} pages
 * @property {Record<string, Cell>} cells
 *
 * @typedef {Place & {key: string, item: Item, hue: number, name: string}} Mark
 */

export {};
