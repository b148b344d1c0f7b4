/** The address says which screen is open, and the queue's filters, so a reload keeps the place. */

const FILTERS = ["status", "flag", "search", "sort"];

export function place() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string | number>} changes A blank takes its name out. */
export function addressWith(changes) {
  const query = place();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, `${value}`);
    else query.delete(name);
  }
  return `#${query}`;
}

/** @param {number} id A document's, or 0 for the queue. */
export function addressOf(id) {
  return addressWith({ document: id, field: "", screen: "" });
}

/** @param {Record<string, string | number>} changes Within the same screen. */
export function remember(changes) {
  history.replaceState(null, "", addressWith(changes));
}

/** The queue's filters and order, as the API takes them. */
export function filters() {
  return new URLSearchParams([...place()].filter(([name]) => FILTERS.includes(name)));
}
