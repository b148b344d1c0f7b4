/** The review page that is one file. Its address holds the place, so a reload keeps it. */

import { embedded, h } from "./dom.js";
import { languageButton, t } from "./language.js";
import { Reader } from "./reader.js";

const place = new URLSearchParams(location.hash.slice(1));
const reader = new Reader((index, field) => {
  const query = new URLSearchParams({ document: `${index + 1}`, ...(field && { field }) });
  // A page that was put into a frame as text has no address of its own.
  if (location.protocol !== "about:") history.replaceState(null, "", `#${query}`);
});
const { fields } = embedded("schema");
for (const script of document.querySelectorAll("script.view")) {
  reader.add(JSON.parse(script.textContent), fields);
}
document.title = t.review;
document.body.append(
  h("header", {}, h("h1", {}, t.review), reader.controls, h("hr"), languageButton()),
  reader.element,
);
reader.show(Math.trunc(Number(place.get("document")) - 1) || 0, place.get("field") ?? "");
