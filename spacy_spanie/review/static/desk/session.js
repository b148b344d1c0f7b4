/** The edits to one open document. They are saved in turn, and none is sent over another's. */

import { h, messageOf } from "../dom.js";
import { t } from "../language.js";
import { insist, Refusal } from "./api.js";
import { notify } from "./notices.js";

/** @import {Item} from "../types.js" */
/** @import {DeskView, Reading, Spelling, Standing} from "./types.js" */

export class Session {
  indicator = h("span", { class: "saving", role: "status" });
  pending = 0;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #hasFailed = false;
  /** @type {Map<string, Promise<Reading>>} So that what was shown while typing is saved at once. */
  #readings = new Map();

  /** @param {DeskView} view */
  constructor(view) {
    this.view = view;
    this.path = `documents/${view.id}`;
  }

  /** Resolves when every edit so far is over. */
  settled() {
    return this.#turn;
  }

  /** @param {() => Promise<boolean>} edit It runs after the earlier ones. False if it saved nothing. */
  inTurn(edit) {
    if (!this.pending++) this.#hasFailed = false;
    this.#say(t.saving);
    this.#turn = this.#turn.then(async () => {
      try {
        if (!(await edit())) this.#hasFailed = true;
      } catch (error) {
        this.#hasFailed = true;
        notify(`${t.notSaved}: ${this.view.name}: ${messageOf(error)}`);
      }
      if (!--this.pending) this.#say(this.#hasFailed ? t.notSaved : t.saved, this.#hasFailed);
    });
    return this.#turn;
  }

  /** @type {(key: string, spelling: Spelling) => Promise<Reading>} */
  read(key, spelling) {
    const asked = JSON.stringify([key, spelling]);
    const reading = this.#readings.get(asked) ?? this.#send("reading", { key, ...spelling });
    this.#readings.set(asked, reading);
    reading.catch(() => this.#readings.delete(asked));
    return reading;
  }

  /**
   * @param {{key: string, base: number, items: Item[]}[]} cells
   * @param {boolean} approved
   * @returns {Promise<Standing | null>} Null if the document had changed, and nothing was saved.
   */
  save(cells, approved) {
    const entries = cells.map(({ key, base, items }) => {
      const values = items.map(({ value, places }) => {
        return { value, ranges: places.map(({ start, end }) => [start, end]) };
      });
      return [key, { base, values }];
    });
    const edit = { digest: this.view.digest, cells: Object.fromEntries(entries), approved };
    return this.#send("edits", edit).catch(unlessConflict);
  }

  /** @returns {Promise<Standing | null>} */
  undo() {
    return this.#send("undo", { edit: this.view.last_edit }).catch(unlessConflict);
  }

  /** @type {(path: string, body: object) => Promise<any>} */
  #send(path, body) {
    return insist(`${this.path}/${path}`, body, () => this.pending && this.#say(t.retrying, true));
  }

  /** @param {string} text */
  #say(text, isBad = false) {
    this.indicator.textContent = text;
    this.indicator.classList.toggle("wrong", isBad);
  }
}

/** @param {unknown} error */
function unlessConflict(error) {
  if (error instanceof Refusal && error.status === 409) return null;
  throw error;
}
