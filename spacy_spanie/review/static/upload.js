/** The server's own page: each file that is dropped on it joins the list. */

import { alertOf, embedded, fill, h, messageOf, signButton } from "./dom.js";
import { acceptFiles, sendEach } from "./files.js";
import { t } from "./language.js";
import { Reader } from "./reader.js";

const { suffixes, needs_token } = embedded("settings");
const reader = new Reader();
const token = h("input", { type: "password", placeholder: t.token, "aria-label": t.token });
const status = h("span", { role: "status", class: "muted" });
const errors = h("div", { id: "errors", class: "notices" });
let pending = 0;
/** @type {object | null} The latest drop, until one of its files is shown. */
let awaited = null;

/** @param {number} change */
function count(change) {
  pending += change;
  status.textContent = pending ? t.reading(pending) : "";
}

/** @param {File[]} files */
function take(files) {
  awaited = files;
  count(files.length);
  return sendEach(files, async (body, file) => {
    const headers = new Headers({ Accept: "application/vnd.spanie.view+json" });
    try {
      if (needs_token) headers.set("Authorization", `Bearer ${token.value}`);
      const reply = await fetch("review", { method: "POST", body, headers });
      const { error, view, schema } = await reply.json();
      if (!reply.ok) throw new Error(error);
      const index = reader.add(view, schema.fields);
      if (awaited === files || index === 0) reader.show(index);
      if (awaited === files) awaited = null;
    } catch (error) {
      const close = signButton("×", t.dismiss, () => note.remove());
      const note = alertOf([h("span", {}, `${file.name}: ${messageOf(error)}`), close], "error");
      errors.append(note);
    }
    count(-1);
  });
}

const title = h("h1", {}, "spanie");
const pick = acceptFiles(suffixes, take);
fill(reader.element, h("p", { class: "empty" }, t.dropOrPick));
document.body.append(
  h("header", {}, title, reader.controls, status, h("hr"), needs_token && token, pick),
  errors,
  reader.element,
);
