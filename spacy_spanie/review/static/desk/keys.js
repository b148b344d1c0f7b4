/** Naming the keys that are pressed, and listing them. */

import { button, h } from "../dom.js";
import { t } from "../language.js";

/**
 * Such as "Ctrl+Enter". Cmd counts as Ctrl. A key that an input method is using has no name.
 * @param {KeyboardEvent} event
 */
export function chordOf(event) {
  if (event.isComposing || event.keyCode === 229) return "";
  const hasCtrl = event.ctrlKey || event.metaKey;
  // With Alt, a Mac's key gives another character.
  const held = event.altKey && /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  const key = held || (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const hasShift = event.shiftKey && (hasCtrl || key.length > 1);
  return [hasCtrl && "Ctrl", event.altKey && "Alt", hasShift && "Shift", key]
    .filter(Boolean)
    .join("+");
}

/** @param {string} keys With spaces between them. */
export function kbd(keys) {
  return keys.split(" ").map((key) => h("kbd", {}, key));
}

export function showKeys() {
  const rows = t.shortcuts.map(([keys, what]) => [h("dt", {}, kbd(keys)), h("dd", {}, what)]);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": t.keys, onclose: () => dialog.remove() },
    h("h2", {}, t.keys),
    h("dl", {}, rows.flat()),
    h("p", {}, t.mouse),
    button(t.close, () => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
}
