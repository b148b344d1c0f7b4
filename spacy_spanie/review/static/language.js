/** The interface's language: the one that was chosen here, or else the browser's. */

import { button } from "./dom.js";
import { en } from "./en.js";
import { ja } from "./ja.js";

const KEY = "spanie-language";

function remembered() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null; // a sandboxed frame has no storage
  }
}

export const language = (remembered() ?? navigator.language).startsWith("ja") ? "ja" : "en";
export const t = language === "ja" ? ja : en;
document.documentElement.lang = language;

export function languageButton() {
  const [code, name] = language === "ja" ? ["en", "English"] : ["ja", "日本語"];
  const change = () => {
    localStorage.setItem(KEY, code);
    location.reload();
  };
  return button(name, change, { class: "quiet", lang: code });
}
