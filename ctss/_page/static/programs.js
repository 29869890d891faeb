// The programs of the workshop, and the changes to the visitor's own, which the browser keeps as it does scripts.
// A program is an ELIZA, or nothing, with the text of each file that differs. It is sent as a `Change`.

import { align } from "./align.js";
import { STARTS } from "./programs-starts.js";
import { without } from "./state.js";

export const DRAFT = "program:";
const LONGEST_NAME = 60;
/** Where a tab goes, counting from 0, as in ctss/_disk/text.py. After these, it goes to every eighth column. */
const TAB_STOPS = new Map([
  ["mad", [11]],
  ["fap", [7, 15, 29]],
]);

/** @param {string} file */
export const kindOf = (file) => file.split(".").at(-1) ?? "";
/** @param {string} text */
const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);
/** @param {string[]} lines */
export const textOf = (lines) => lines.map((line) => `${line}\n`).join("");

/** @param {string} file @param {number} column */
export const nextStop = (file, column) =>
  TAB_STOPS.get(kindOf(file))?.find((stop) => stop > column) ?? column - (column % 8) + 8;

/** @param {string} file @param {string} text */
export function inColumns(file, text) {
  /** @param {string} done @param {string} piece */
  const tab = (done, piece) => done.padEnd(nextStop(file, done.length)) + piece;
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.split("\t").reduce(tab))
    .join("\n");
}

/** @param {State} state @param {string} key @returns {Draft | undefined} */
export const programOf = ({ programs }, key) =>
  Object.hasOwn(STARTS, key) ? STARTS[key] : key.startsWith(DRAFT) ? programs[key] : undefined;

/** The text of each of its files. @param {Draft} draft @param {Sources} sources @returns {Record<string, string>} */
export function filesOf(draft, sources) {
  const installed = Object.entries(sources.files).map(([name, lines]) => [name, textOf(lines)]);
  const files = Object.entries({ ...Object.fromEntries(installed), ...draft.files });
  return Object.fromEntries(files.filter(([, text]) => text !== null));
}

/** A card has no small letters, and no blanks at its end. @param {string[]} old @param {string} text */
function editsOf(old, text) {
  const lines = linesOf(text).map((line) => line.trimEnd().replace(/[a-z]+/g, (some) => some.toUpperCase()));
  /** @type {Edit[]} */
  const edits = [];
  let at = 0;
  for (const [was, now] of align(old, lines)) {
    if (was !== now && edits.at(-1)?.[1] !== at) edits.push([at, at, []]);
    const edit = edits[edits.length - 1];
    if (was === undefined) edit[2].push(now ?? "");
    else if (now === undefined) edit[1]++;
    if (was !== undefined) at++;
  }
  return edits;
}

/** @param {Draft} draft @param {Sources} sources @returns {Change} */
export function changeOf(draft, sources) {
  /** @type {Change} */
  const change = {};
  for (const [name, text] of Object.entries(draft.files)) {
    const old = sources.files[name];
    const edits = text === null ? null : editsOf(old ?? [], text);
    if (edits ? edits.length : old) change[name] = edits;
  }
  return change;
}

/** @param {number} version @param {Change} change @param {Sources} sources @returns {Draft} */
export function draftOf(version, change, sources) {
  /** @param {string[]} old @param {Edit[]} edits */
  const edited = (old, edits) =>
    edits.reduceRight(
      (lines, [start, end, added]) => [...lines.slice(0, start), ...added, ...lines.slice(end)],
      old,
    );
  const files = Object.entries(change).map(([name, edits]) => [
    name,
    edits && textOf(edited(sources.files[name] ?? [], edits)),
  ]);
  return { version, files: Object.fromEntries(files) };
}

/** The first of "name", "name (2)" and so on that is free. @param {State} state @param {string} name */
export function freeKey({ programs }, name) {
  const stem = DRAFT + [...(name.trim() || "my program")].slice(0, LONGEST_NAME).join("");
  for (let n = 1; ; n++) {
    const key = n > 1 ? `${stem} (${n})` : stem;
    if (!programs[key]) return key;
  }
}

// Changes

/** @param {State} state @param {string} key @param {Draft} draft @returns {State} */
export const put = (state, key, { version, files }) => ({
  ...state,
  programs: { ...state.programs, [key]: { version, files } },
});

/** @param {State} state @param {string} key @returns {State} */
export const remove = (state, key) => ({ ...state, programs: without(state.programs, [key]) });
