/** Taking files that are picked, or dropped anywhere on the page. */

import { button, h } from "./dom.js";
import { t } from "./language.js";

/**
 * @param {string} suffixes Those that the picker offers.
 * @param {(files: File[]) => unknown} take
 * @returns {HTMLElement} The button that opens the picker.
 */
export function acceptFiles(suffixes, take) {
  const picker = h("input", { id: "file", type: "file", accept: suffixes, multiple: true });
  picker.hidden = true;
  picker.onchange = () => {
    take([...(picker.files ?? [])]);
    picker.value = ""; // or picking the same file again would be no change
  };
  const veil = h("div", { class: "veil", hidden: true }, h("p", {}, t.dropHere));
  veil.ondragleave = () => {
    veil.hidden = true;
  };
  document.body.append(picker, veil);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  document.addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
  return button(t.addFiles, () => picker.click());
}

/**
 * Send files, a few at a time.
 * @param {File[]} files
 * @param {(body: FormData, file: File) => Promise<void>} send It handles its own failure.
 */
export async function sendEach(files, send) {
  const waiting = files.values();
  const work = async () => {
    for (const file of waiting) {
      const body = new FormData();
      body.append("file", file);
      await send(body, file);
    }
  };
  await Promise.all([work(), work(), work()]);
}
