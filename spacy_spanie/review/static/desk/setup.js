/** Naming the fields: the first screen of a new project, and a screen to come back to. */

import { nameOf } from "../cells.js";
import { alertOf, button, fill, h, messageOf, select, signButton } from "../dom.js";
import { language, t } from "../language.js";
import { ask } from "./api.js";
import { addressOf } from "./places.js";

/** @import {Field, Schema} from "../types.js" */
/** @import {State} from "./types.js" */

const LANGUAGES = "en ja de fr es it pt nl sv pl ru tr id zh".split(" ");
const DATED = ["date", "datetime"];

export class Setup {
  #rows = h("div");
  #settings = h("div", { class: "settings" });
  #problem = h("div");
  #lang = language;

  /**
   * @param {State} state
   * @param {() => Promise<unknown>} onSaved
   */
  constructor(state, onSaved) {
    this.isNew = !state.schema;
    this.base = state.schema_version;
    /** @type {Schema} */
    this.schema = structuredClone(state.schema) ?? {
      fields: [newField()],
      date_order: navigator.language === "en-US" ? "MDY" : null,
      decimal_mark: null,
      currency: null,
    };
    const submit = h("button", { class: "primary" }, this.isNew ? t.begin : t.save);
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        await ask("schema", { schema: this.#named(), lang: this.#lang, base: this.base }, "PUT");
        await onSaved();
      } catch (error) {
        fill(this.#problem, alertOf(messageOf(error), "error"));
      }
      submit.disabled = false;
    };
    const cancel = !this.isNew && h("a", { href: addressOf(0), class: "button" }, t.cancel);
    const form = h(
      "form",
      { onsubmit },
      h("h2", {}, this.isNew ? t.welcome : t.fields),
      h("p", { class: "muted" }, this.isNew ? t.welcomeMore : t.fieldsMore),
      this.#rows,
      button(`+ ${t.addField}`, () => this.#add()),
      this.#settings,
      this.#problem,
      h("footer", {}, cancel, submit),
    );
    this.element = h("main", { class: "setup" }, form);
    this.#rows.append(...this.schema.fields.map((field) => this.#row(field)));
    this.#drawSettings();
  }

  enter() {
    this.#rows.querySelector("input")?.focus();
  }

  /** @type {(chord: string, event: KeyboardEvent) => boolean} Enter in the last name adds a field. */
  press(chord, { target }) {
    const last = this.#rows.lastElementChild?.querySelector("input");
    const adds = chord === "Enter" && target === last && Boolean(last?.value);
    if (adds) this.#add();
    return adds;
  }

  /** The schema without its nameless rows. A new field gets its key from the desk. */
  #named() {
    const fields = this.schema.fields.filter((field) => nameOf(field).trim());
    const dated = fields.filter(({ type }) => DATED.includes(type)).map(({ key }) => key);
    const tidied = fields.map((field) => {
      const isOrdered = dated.includes(field.key) && dated.includes(field.not_before ?? "");
      const choices = field.type === "choice" ? field.choices : [];
      return { ...field, choices, not_before: isOrdered ? field.not_before : null };
    });
    return { ...this.schema, fields: tidied };
  }

  #add() {
    const field = newField();
    this.schema.fields.push(field);
    this.#rows.append(this.#row(field));
    this.#rows.lastElementChild?.querySelector("input")?.focus();
  }

  /** @param {Field} field */
  #row(field) {
    const name = textInput(t.name, nameOf(field), (label) => Object.assign(field, { label }));
    const choices = textInput(t.choices, field.choices.join(", "), (text) => {
      field.choices = text.split(/[,、，]/).flatMap((choice) => choice.trim() || []);
    });
    choices.className = "choices";
    /** @param {string} type */
    const setType = (type) => {
      field.type = type;
      choices.hidden = type !== "choice";
      choices.required = type === "choice";
      this.#drawSettings();
    };
    /** @type {(setting: "many" | "required") => HTMLElement} */
    const tick = (setting) => {
      const box = h("input", { type: "checkbox", checked: field[setting] });
      box.onchange = () => Object.assign(field, { [setting]: box.checked });
      return h("label", {}, box, t[setting]);
    };
    const remove = signButton("×", t.removeField, () => {
      this.schema.fields.splice(this.schema.fields.indexOf(field), 1);
      row.remove();
      this.#drawSettings();
    });
    const type = select(t.type, Object.entries(t.types), field.type, setType);
    const row = h(
      "div",
      { class: "row" },
      name,
      type,
      tick("many"),
      tick("required"),
      remove,
      choices,
    );
    setType(field.type);
    return row;
  }

  /** Only those that the fields' types need. */
  #drawSettings() {
    const { schema } = this;
    /** @type {(...types: string[]) => boolean} */
    const has = (...types) => schema.fields.some(({ type }) => types.includes(type));
    /** @type {(name: string, key: "date_order" | "decimal_mark", options: object) => Node} */
    const setting = (name, key, options) => {
      const all = Object.entries({ "": t.unsettled, ...options });
      /** @param {string} value */
      const change = (value) => Object.assign(schema, { [key]: value || null });
      return h("label", {}, name, select(name, all, schema[key] ?? "", change));
    };
    const names = new Intl.DisplayNames(language, { type: "language" });
    /** @type {[string, string][]} */
    const languages = LANGUAGES.map((code) => [code, names.of(code) ?? code]);
    const lang = select(t.documentLanguage, languages, this.#lang, (code) => {
      this.#lang = code;
    });
    const currency = textInput(t.currency, schema.currency ?? "", (code) => {
      schema.currency = code.toUpperCase() || null;
    });
    Object.assign(currency, { placeholder: "USD, EUR, JPY…", pattern: "[A-Za-z]{3}" });
    fill(
      this.#settings,
      this.isNew && h("label", {}, t.documentLanguage, lang),
      has(...DATED) && setting(t.dateOrder, "date_order", t.dateOrders),
      has("money", "number", "percent") && setting(t.decimalMark, "decimal_mark", t.decimalMarks),
      has("money") && h("label", {}, t.currency, currency),
    );
  }
}

/** @returns {Field} */
function newField() {
  const settings = { many: false, required: false, not_before: null, choices: [] };
  return { key: "", label: "", type: "text", description: "", ...settings };
}

/** @type {(name: string, value: string, onchange: (text: string) => unknown) => HTMLInputElement} */
function textInput(name, value, onchange) {
  const input = h("input", { value, placeholder: name, "aria-label": name });
  input.oninput = () => onchange(input.value.trim());
  return input;
}
