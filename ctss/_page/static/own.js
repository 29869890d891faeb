// What a visitor's own scripts and programs have in common: their keys, and where they are kept.
//
// Those that were begun in this tab are on the computer only while the visitor says so. Any other is on the
// computer already and may be someone else's, so until then typing in it makes a copy.

import { without } from "./state.js";

const LONGEST_NAME = 60;

/**
 * The key of the first of "name", "name (2)" and so on that is free.
 * @param {string} prefix @param {string} name @param {(key: string) => boolean} isFree
 */
export function firstFree(prefix, name, isFree) {
  for (let n = 1; ; n++) {
    const suffix = n > 1 ? ` (${n})` : "";
    const key = prefix + [...name].slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
    if (isFree(key)) return key;
  }
}

/** Whether it goes when this tab is closed. @param {State} state @param {string} key */
export const isUnkept = ({ keeps, begun }, key) => !keeps && begun.includes(key);

/** @param {State} state @param {string} key */
export const mayChange = ({ keeps, begun, scripts, programs }, key) =>
  Boolean(scripts[key] ?? programs[key]) && (keeps || begun.includes(key));

/** Whether closing the tab would lose something that was typed here, and not just dropped. @param {State} state */
export const hasUnkeptDraft = (state) =>
  state.begun.some((key) => isUnkept(state, key) && (state.scripts[key]?.isDraft ?? true));

// Changes

/**
 * @template {"scripts" | "programs"} Table
 * @param {State} state @param {Table} table @param {string} key @param {State[Table][string]} item
 * @returns {State}
 */
export const put = (state, table, key, item) => ({
  ...state,
  [table]: { ...state[table], [key]: item },
  begun: state[table][key] ? state.begun : [...state.begun, key],
});

/** @param {State} state @param {string[]} keys @returns {State} */
export const remove = (state, keys) => ({
  ...state,
  scripts: without(state.scripts, keys),
  programs: without(state.programs, keys),
  begun: state.begun.filter((key) => !keys.includes(key)),
});
