/** Building elements. A string always becomes text, never markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [settings] Attributes, `on…` listeners, and `style` by property.
 * @param {...(Child | Child[])} children
 */
export function h(tag, settings = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(settings)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name === "style") {
      for (const [key, text] of Object.entries(value)) element.style.setProperty(key, `${text}`);
    } else {
      element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat()) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [settings]
 */
export function button(label, onclick, settings = {}) {
  return h("button", { type: "button", onclick, ...settings }, label);
}

/**
 * A button whose face is a sign, and whose name is its tooltip.
 * @param {string} sign
 * @param {string} name
 * @param {() => unknown} onclick
 */
export function signButton(sign, name, onclick) {
  return button(sign, onclick, { class: "sign", title: name, "aria-label": name });
}

/**
 * @param {string} name
 * @param {[string, string][]} options Each value with its label.
 * @param {string} chosen
 * @param {(value: string) => unknown} onchange
 */
export function select(name, options, chosen, onchange) {
  const element = h(
    "select",
    { "aria-label": name },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
  element.addEventListener("change", () => onchange(element.value));
  return element;
}

/**
 * @param {Child | Child[]} content
 * @param {"" | "error" | "good"} [kind]
 */
export function alertOf(content, kind = "") {
  return h("div", { class: `alert ${kind}`, role: kind === "error" ? "alert" : "status" }, content);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}

/**
 * A path's last part, and the folders before it.
 * @param {string} path
 */
export function splitPath(path) {
  const cut = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));
  return { file: path.slice(cut + 1), folder: path.slice(0, Math.max(cut, 0)) };
}

/** @param {string} id Of a script element that holds JSON. */
export function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}
