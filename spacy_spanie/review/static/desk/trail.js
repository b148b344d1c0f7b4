/** The order in which a person walks through the queue. It holds still while they edit. */

import { insist } from "./api.js";
import { filters } from "./places.js";

/** @type {number[]} */
let trail = [];

/** @returns {Promise<{all: number[], open: number[]}>} */
function fetchOrder() {
  return insist(`queue/order?${filters()}`);
}

/** The queue was shown again, or a new model has sorted it anew. */
export function forgetTrail() {
  trail = [];
}

/** @param {number} id */
export async function trailWith(id) {
  if (!trail.includes(id)) {
    const { all } = await fetchOrder();
    trail = all.includes(id) ? all : [id, ...all];
  }
  return trail;
}

/**
 * The next document that still needs a review, or 0.
 * @param {number} [after]
 */
export async function nextOpen(after = 0) {
  const open = (await fetchOrder()).open.filter((id) => id !== after);
  const isOpen = new Set(open);
  return trail.slice(trail.indexOf(after) + 1).find((id) => isOpen.has(id)) ?? open[0] ?? 0;
}
