/**
 * What the desk's API sends, beyond what every page is sent.
 *
 * @import {Cell, Item, Schema, Value, View} from "../types.js"
 *
 * @typedef {Cell & {checked: boolean, version: number, earlier: Value[]}} DeskCell
 *   `version` numbers the person's entry, and is 0 without one. `earlier` is what they entered
 *   under another type.
 *
 * @typedef {object} Standing The part of a document that an edit changes.
 * @property {Record<string, DeskCell>} cells
 * @property {string} status
 * @property {string | null} digest Of the file's content.
 * @property {number} revision
 * @property {number} last_edit What undo would take back, or 0.
 * @property {boolean} is_missing
 *
 * @typedef {Omit<View, "cells"> & Standing & {id: number}} DeskView
 * @typedef {{text: string} | {ranges: number[][]}} Spelling
 * @typedef {{items: Item[], text: string, is_ambiguous: boolean}} Reading
 *
 * @typedef {object} Row
 * @property {number} id
 * @property {string} name
 * @property {string} status
 * @property {string | null} error
 * @property {number} flagged
 * @property {Record<string, {values: Value[], flags: string[]}>} cells
 *
 * @typedef {object} Training
 * @property {string} stage
 * @property {number} [step]
 * @property {number} [steps]
 * @property {number | null} [seconds_left]
 *
 * @typedef {object} Outcome
 * @property {number} number
 * @property {string} result
 * @property {number} approved How many documents were, at its start.
 * @property {string} [error]
 * @property {number | null} [before]
 * @property {number} [after]
 * @property {number} [held_back]
 *
 * @typedef {object} State
 * @property {string} project
 * @property {string} suffixes
 * @property {Schema | null} schema
 * @property {string} schema_version
 * @property {Record<string, number>} counts By status.
 * @property {string} changes Differs whenever the store has changed.
 * @property {number | null} revision Of the open document.
 * @property {number} refreshing
 * @property {number} needed Approvals, before training can start.
 * @property {Training | null} training
 * @property {Outcome | null} outcome
 * @property {string[]} problems
 *
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => unknown} enter Called once it is on the page.
 * @property {(state: State) => unknown} [hear]
 * @property {(chord: string, event: KeyboardEvent) => boolean} [press] True if it took the key.
 * @property {() => Promise<unknown>} [leave]
 * @property {() => boolean} [hasUnsaved]
 */

export {};
