/** The interface in English. */

/** @type {(n: number, one: string) => string} */
const count = (n, one) => `${n.toLocaleString("en")} ${one}${n === 1 ? "" : "s"}`;

/** @typedef {(n: number) => string} OfNumber */
/** @typedef {(text: string) => string} OfText */
/** @typedef {(a: number, b: number) => string} OfNumbers */
/** @typedef {Record<string, string[]>} Pairs */
/** @typedef {Record<string, string>} Names */

export const en = {
  review: "Review",
  document: "Document",
  previous: "Previous document",
  next: "Next document",
  pages: "Pages",
  text: "Text",
  zoomIn: "Zoom in",
  zoomOut: "Zoom out",
  rotate: "Turn the pages",
  /** @type {OfNumbers} */
  page: (n, total) => `Page ${n} of ${total}`,
  /** @type {OfNumbers} */
  notDrawn: (first, last) =>
    `${first === last ? `Page ${first} is` : `Pages ${first}–${last} are`} not drawn, ` +
    "to keep this file small. The text has every page.",
  noImage: "This page could not be drawn. Its words are under Text.",
  notFound: "Not found",
  nothingFound: "nothing found",
  unreadable: "could not be read",
  noFlags: "no flags",
  /** @type {OfNumber} */
  toCheck: (n) => `${n} to check`,
  /** @type {OfNumber} */
  warnings: (n) => count(n, "warning"),
  alternatives: "Or",
  score: "The model's probability",
  dropHere: "Drop the files to add them",
  dropOrPick: "Drop PDFs, scans, DOCX, HTML or text files anywhere on this page.",
  addFiles: "Add files",
  token: "Token",
  /** @type {OfNumber} */
  reading: (n) => `Reading ${count(n, "file")}…`,

  /** @type {Pairs} Each flag's name, and its reason. */
  flags: {
    low_score: ["Unsure value", "The model is not sure of this value."],
    doubtful_blank: ["Unsure blank", "Nothing was found, but the document may state it."],
    close_alternative: ["Close alternative", "Another value is nearly as likely."],
    no_value: ["Unreadable value", "Words were found, but they spell no value of this type."],
    doubtful_reading: ["Doubtful reading", "These words can be read in more than one way."],
    required: ["Required", "This field is required, and it is blank."],
    out_of_order: ["Dates out of order", "This date is before the one that it should follow."],
    unread_page: ["Unread page", "A page could not be read. The value may be on it."],
    untaught: ["No suggestion", "No model has read this field yet."],
    file_changed: ["File changed", "The file has changed since this was entered."],
    field_changed: ["Field changed", "The field's type has changed since this was entered."],
  },
  /** @type {Names} */
  types: {
    text: "Text",
    date: "Date",
    datetime: "Date and time",
    year: "Year",
    money: "Money",
    number: "Number",
    percent: "Percent",
    duration: "Duration",
    phone: "Phone",
    choice: "Choice",
  },
  /** @type {Names} */
  statuses: {
    review: "To review",
    changed: "Check again",
    approved: "Approved",
    waiting: "Being read",
    error: "Unreadable",
  },

  desk: "Review desk",
  queue: "Queue",
  fields: "Fields",
  all: "All",
  status: "Status",
  flagsName: "Flags",
  anyFlag: "With or without flags",
  someFlag: "With any flag",
  noFlag: "Without flags",
  search: "Search names and values",
  start: "Start reviewing",
  noDocuments: "No documents yet. Put some in the folder, or drop them on this page.",
  noMatch: "No document matches.",
  allDone: "Nothing here is left to review.",
  /** @type {(first: number, last: number, total: number) => string} */
  rows: (first, last, total) => `${first}–${last} of ${total.toLocaleString("en")}`,
  previousRows: "Previous rows",
  nextRows: "Next rows",
  /** @type {OfNumbers} */
  progress: (n, total) => `${n.toLocaleString("en")} of ${total.toLocaleString("en")} approved`,
  /** @type {OfNumber} */
  refreshing: (n) => `The model has ${count(n, "document")} left to read`,
  /** @type {OfNumber} */
  added: (n) => `Added ${count(n, "file")}.`,
  export: "Export",
  exportAll: "Every document",
  exportApproved: "Approved only",
  offline: "The desk is not answering. Start it again; this page will carry on.",
  dismiss: "Dismiss",

  approve: "Approve",
  reopen: "Reopen",
  /** @type {OfText} */
  approved: (name) => `Approved ${name}`,
  undo: "Undo",
  saved: "Saved",
  saving: "Saving…",
  retrying: "Not saved yet. Trying again…",
  notSaved: "Not saved",
  accept: "Accept",
  checked: "Checked",
  add: "Add a value",
  remove: "Remove this value",
  markAbsent: "Not in the document",
  absent: "Not in the document",
  blank: "Select words, or type",
  onPage: "found in the document",
  notOnPage: "not found in the document",
  /** @type {(type: string, example: string) => string} */
  notA: (type, example) => `This is no ${type.toLowerCase()} value. Try ${example}.`,
  /** @type {Names} */
  examples: {
    text: "other words",
    date: "a form like 2025-03-31",
    datetime: "a form like 2025-03-31 14:00",
    year: "a form like 2025",
    money: "a form like 1250.50 USD, or set a currency under Fields",
    number: "a form like 1250.5",
    percent: "a form like 8%",
    duration: "a form like 2 years",
    phone: "the whole number, with its area code",
    choice: "the start of a choice",
  },
  several: "This could be more than one value. Take one.",
  /** @type {OfText} */
  entered: (values) => `Entered before: ${values}`,
  /** @type {OfText} */
  conflict: (values) => `Changed in another window, so yours was not saved. Yours: ${values}`,
  useMine: "Use mine",
  keepTheirs: "Keep this",
  changedElsewhere: "This document changed elsewhere. Look at it again.",
  hasNews: "This document has newer suggestions or edits.",
  showNews: "Show them",
  fileChanged: "The file has changed. What was entered is kept; check it against the new file.",
  fileMissing: "The file is no longer there. Its text and values are kept.",
  stillReading: "This document is still being read.",
  selecting: "Arrows move, Shift extends, Enter takes, Esc leaves.",

  keys: "Keys",
  close: "Close",
  shortcuts: [
    ["Enter", "Accept the cell, and go to the next flagged one"],
    ["Ctrl+Enter", "Approve and open the next document, or reopen"],
    ["↑ ↓", "Previous or next value, or row of the queue"],
    ["Alt+1…9", "Take an alternative"],
    ["Alt+0", "Mark as not in the document"],
    ["Shift+Enter", "Add a value"],
    ["Alt+R", "Remove this value"],
    ["Alt+S", "Select words with the arrow keys"],
    ["Ctrl+Z", "Undo"],
    ["Alt+↑ Alt+↓", "Previous or next document"],
    ["Esc", "Drop what was typed, or go back to the queue"],
    ["/", "Search the queue"],
    ["F1", "These keys"],
  ],
  mouse:
    "Click a word, or drag across words, to set the field. " +
    "Start beside the words to draw a box. Hold Shift to add a value.",

  train: "Train",
  /** @type {OfNumber} */
  trainOn: (n) => `Train on ${n} new`,
  stop: "Stop",
  /** @type {Names} */
  stages: { preparing: "Preparing…", training: "Training", comparing: "Comparing…" },
  /** @type {OfNumber} */
  timeLeft: (s) => (s < 90 ? `${Math.ceil(s)} s left` : `${Math.round(s / 60)} min left`),
  /** @type {OfNumber} */
  needsMore: (n) => `Approve ${count(n, "more document")} first.`,
  /** @type {(before: string | undefined, after: string, n: number) => string} */
  scores: (before, after, n) =>
    `Value F1 on ${count(n, "held-back document")}: ${after}` +
    (before ? `, against ${before} before.` : "."),
  /** @type {Names} */
  outcomes: {
    adopted: "The new model has taken over.",
    rejected: "The new model was worse, so the current one stays.",
    failed: "Training failed.",
    stopped: "Training was stopped.",
  },

  welcome: "What should be read from each document?",
  welcomeMore:
    "Name the fields. Fill in the first documents yourself, press Train, and the model suggests " +
    "the rest.",
  fieldsMore: "What was entered is kept, also for a field that you change or remove.",
  name: "Name",
  type: "Type",
  many: "Several values",
  required: "Required",
  choices: "Choices, with commas between them",
  addField: "Add a field",
  removeField: "Remove this field",
  documentLanguage: "The documents' language",
  dateOrder: "03/04/2025 is",
  decimalMark: "1.250 is",
  currency: "A bare $ or amount is in",
  unsettled: "Not settled",
  dateOrders: { MDY: "March 4", DMY: "3 April" },
  decimalMarks: { ".": "One and a quarter", ",": "1250" },
  save: "Save",
  begin: "Begin",
  cancel: "Cancel",
};
