/** The bar over every screen: progress, training, export, and the way to the fields. */

import { alertOf, button, fill, h, messageOf } from "../dom.js";
import { acceptFiles, sendEach } from "../files.js";
import { languageButton, t } from "../language.js";
import { ask } from "./api.js";
import { showKeys } from "./keys.js";
import { notices, notify, toast } from "./notices.js";
import { addressOf, addressWith } from "./places.js";
import { forgetTrail } from "./trail.js";

/** @import {Outcome, State} from "./types.js" */

const WORTH_TRAINING = 5; // newly approved documents
const FORMATS = ["xlsx", "csv", "jsonl"];

export class Header {
  #progress = h("span", { class: "progress" });
  #activity = h("span", { class: "muted activity" });
  #lesson = h("span", { class: "progress", id: "training" });
  #train = button(t.train, () => this.#toggleTraining(), { id: "train" });
  #problems = h("div");
  /** @type {HTMLElement | undefined} */
  #verdict;

  /**
   * @param {State} state
   * @param {() => Promise<unknown>} poll
   */
  constructor(state, poll) {
    this.state = state;
    this.poll = poll;
    /** @type {(screen: () => string) => (event: Event) => void} */
    const goTo = (screen) => (event) => {
      event.preventDefault();
      location.hash = screen();
    };
    const home = h("a", { href: "#", onclick: goTo(() => addressOf(0)) }, state.project);
    const toFields = goTo(() => addressWith({ screen: "fields", document: "", field: "" }));
    const fields = h("a", { href: "#screen=fields", class: "button", onclick: toFields }, t.fields);
    this.tools = h("nav", {}, this.#lesson, this.#train, fields, exportMenu());
    this.element = h(
      "header",
      {},
      h("h1", {}, home),
      this.#progress,
      this.#activity,
      h("hr"),
      h(
        "nav",
        {},
        this.tools,
        acceptFiles(state.suffixes, (files) => this.#upload(files)),
      ),
      h("nav", {}, button(t.keys, showKeys, { class: "quiet", title: "F1" }), languageButton()),
    );
    notices.prepend(this.#problems);
    this.hear(state);
  }

  /** @param {State | null} state Null while the desk does not answer. */
  hear(state) {
    const problems = state?.problems ?? [t.offline];
    if (problems.join("") !== this.#problems.textContent) {
      fill(
        this.#problems,
        problems.map((problem) => alertOf(problem, "error")),
      );
    }
    if (!state) return;
    const { counts, training, outcome, refreshing } = state;
    if (outcome && outcome.number !== this.state.outcome?.number) this.#announce(outcome);
    this.state = state;
    const total = Object.values(counts).reduce((sum, n) => sum + n, 0);
    const approved = counts.approved ?? 0;
    const bar = h("progress", { value: approved, max: total, "aria-hidden": "true" });
    fill(this.#progress, total > 0 && state.schema && [bar, t.progress(approved, total)]);
    const reading = state.schema && counts.waiting && t.reading(counts.waiting);
    this.#activity.textContent = reading || (refreshing ? t.refreshing(refreshing) : "");
    this.tools.hidden = !state.schema;
    const fresh = approved - (outcome?.after === undefined ? 0 : outcome.approved);
    const isDue = !training && !state.needed && fresh >= WORTH_TRAINING;
    this.#train.textContent = training ? t.stop : isDue ? t.trainOn(fresh) : t.train;
    this.#train.classList.toggle("due", isDue);
    this.#train.title = state.needed ? t.needsMore(state.needed) : outcome ? verdict(outcome) : "";
    fill(
      this.#lesson,
      training && [
        t.stages[training.stage],
        h("progress", { value: training.step, max: training.steps, "aria-label": t.train }),
        training.seconds_left ? t.timeLeft(training.seconds_left) : "",
      ],
    );
  }

  /** @param {Outcome} outcome */
  #announce(outcome) {
    if (outcome.result === "adopted") forgetTrail();
    const kind = outcome.result === "adopted" ? "good" : outcome.error ? "error" : "";
    this.#verdict?.remove();
    this.#verdict = notify(verdict(outcome), kind);
  }

  async #toggleTraining() {
    const { training, needed } = this.state;
    if (needed && !training) return toast(t.needsMore(needed));
    this.#verdict?.remove();
    const method = training ? "DELETE" : "POST";
    await ask("training", undefined, method).catch((error) => notify(messageOf(error)));
    await this.poll();
  }

  /** @param {File[]} files */
  async #upload(files) {
    let added = 0;
    await sendEach(files, async (body, file) => {
      try {
        await ask("files", body);
        toast(t.added(++added));
      } catch (error) {
        notify(`${file.name}: ${messageOf(error)}`);
      }
    });
    await this.poll();
  }
}

/** @param {Outcome} outcome */
function verdict({ result, error, before, after, held_back }) {
  const scores =
    after !== undefined && t.scores(before?.toFixed(2), after.toFixed(2), held_back ?? 0);
  return [t.outcomes[result], scores, error].filter(Boolean).join(" ");
}

function exportMenu() {
  /** @type {(name: string, query: string) => Node[]} */
  const row = (name, query) => [
    h("span", {}, name),
    ...FORMATS.map((format) => {
      const label = format.toUpperCase();
      const settings = { class: "button", download: true, "aria-label": `${name}: ${label}` };
      return h("a", { href: `api/export.${format}${query}`, ...settings }, label);
    }),
  ];
  const rows = [...row(t.exportAll, ""), ...row(t.exportApproved, "?approved=true")];
  const menu = h("div", { id: "export", popover: true, onclick: () => menu.hidePopover() }, rows);
  return h("span", {}, h("button", { type: "button", popovertarget: "export" }, t.export), menu);
}
