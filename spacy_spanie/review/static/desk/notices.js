/** Messages that stay across screens. */

import { alertOf, h, signButton } from "../dom.js";
import { t } from "../language.js";

const TOAST_MS = 6000;

export const notices = h("div", { class: "notices" });
export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * It stays until it is dismissed.
 * @param {string} message
 * @param {"" | "error" | "good"} [kind]
 */
export function notify(message, kind = "error") {
  const close = signButton("×", t.dismiss, () => note.remove());
  const note = alertOf([h("span", {}, message), close], kind);
  notices.append(note);
  return note;
}

/** @param {...import("../dom.js").Child} content It goes away by itself. */
export function toast(...content) {
  const note = h("div", {}, ...content);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}
