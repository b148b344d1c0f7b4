/** The desk: it opens the screen that the address names, and keeps it up to date. */

import { h, messageOf } from "../dom.js";
import { t } from "../language.js";
import { ask, insist } from "./api.js";
import { Editor } from "./editor.js";
import { Header } from "./header.js";
import { chordOf, showKeys } from "./keys.js";
import { notices, notify, toasts } from "./notices.js";
import { addressOf, place } from "./places.js";
import { Queue } from "./queue.js";
import { Setup } from "./setup.js";

/** @import {Screen, State} from "./types.js" */

const POLL_MS = 1000;

/** @type {State} */
let state = await insist("state");
/** @type {Screen} */
let screen = { element: h("main"), enter() {} };
let openId = 0;
/** @type {Promise<void>} Screens open one after another. */
let opening = Promise.resolve();
const header = new Header(state, poll);

/** @returns {Promise<Screen>} */
async function build() {
  const from = openId;
  openId = Number(place().get("document")) || 0;
  if (!state.schema || place().get("screen") === "fields") {
    return new Setup(state, async () => {
      state = await insist("state");
      history.replaceState(null, "", addressOf(0));
      await open();
    });
  }
  if (openId) {
    try {
      const { schema, ...view } = await insist(`documents/${openId}`);
      return new Editor(view, schema.fields, open);
    } catch (error) {
      notify(messageOf(error));
      history.replaceState(null, "", addressOf(0));
    }
  }
  return new Queue(state, state.schema.fields, from);
}

function open() {
  opening = opening.then(async () => {
    await screen.leave?.();
    const next = await build();
    screen.element.replaceWith(next.element);
    screen = next;
    Promise.all([screen.enter(), poll()]).catch((error) => notify(messageOf(error)));
  });
  return opening;
}

async function poll() {
  const asked = screen;
  /** @type {State | null} */
  const news = await ask(`state?document=${openId}`).catch(() => null);
  header.hear(news);
  if (!news || asked !== screen) return;
  const hasNewFields = news.schema_version !== state.schema_version;
  state = news;
  if (hasNewFields && !(screen instanceof Setup)) open();
  else screen.hear?.(state);
}

document.title = `${state.project} · ${t.desk}`;
document.body.append(header.element, notices, screen.element, toasts);
addEventListener("hashchange", open);
addEventListener("beforeunload", (event) => screen.hasUnsaved?.() && event.preventDefault());
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog, :popover-open")) return;
  const chord = chordOf(event);
  if (chord === "F1") showKeys();
  if (chord === "F1" || (chord && screen.press?.(chord, event))) event.preventDefault();
});
await open();
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (!document.hidden) await poll();
}
