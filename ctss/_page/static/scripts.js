// The scripts that the page knows, and the changes to those of the visitor's own, which the browser keeps.
// A script's key is a tape's number, as in "200", or "file:" and a name.

import { tapeForPrompts } from "./prompts.js";
import { current } from "./sheets.js";
import { without } from "./state.js";

export const OWN = "file:";
const LONGEST_NAME = 60;
/** @type {Record<string, string>} */
const TITLES = { 100: "The doctor of 1965", 200: "The doctor of 1966", 300: "Our own therapist" };

/** @param {string} key */
export const isOwn = (key) => key.startsWith(OWN);
/** @param {State} state */
export const keys = ({ site, scripts }) => [...site.tapes.map(String), ...Object.keys(scripts).sort()];
/** @param {number | string} script a tape's number, or a name */
export const keyNamed = (script) => (typeof script === "number" ? String(script) : OWN + script);
/** @param {string} key */
export const nameOf = (key) => (isOwn(key) ? key.slice(OWN.length) : `tape ${key}`);

/** A program with its own tape: by default, the earliest that is installed. @param {Offer} site */
export function usualChoice({ versions, tapes }, version = versions[0]) {
  return { version, tape: version === 1965 && tapes.includes(100) ? 100 : tapeForPrompts(tapes) };
}

/** @param {string} key */
export function title(key) {
  if (isOwn(key)) return nameOf(key);
  return TITLES[key] ? `${TITLES[key]} (tape ${key})` : `Tape ${key}`;
}

/**
 * How a request names the script.
 * @param {State} state @param {string} key @returns {ScriptChoice}
 */
export const reference = ({ scripts }, key) =>
  isOwn(key) ? { name: nameOf(key), text: scripts[key]?.text } : { tape: Number(key) };

/**
 * The first of "name", "name (2)" and so on that is free, or holds just this script.
 * @param {State} state @param {string} name @param {OwnScript} script
 */
export function keyFor({ scripts }, name, { text, isDraft }) {
  const letters = [...(name.replace(/(?! )[\p{C}\p{Z}]/gu, "").trim() || "script")];
  for (let n = 1; ; n++) {
    const suffix = n > 1 ? ` (${n})` : "";
    const key = OWN + letters.slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
    if (!scripts[key] || (scripts[key].text === text && scripts[key].isDraft === isDraft)) return key;
  }
}

/**
 * The key under which a record's script is still to be found, if any.
 * @param {State} state @param {ConversationRecord} record
 */
export function keyOf({ scripts }, { script, script_text: text }) {
  if (typeof script === "number") return keyNamed(script);
  return [keyNamed(script), ...Object.keys(scripts)].find(
    (key) => scripts[key] && scripts[key].text === text,
  );
}

/**
 * The key of what the script in the typewriter has since been edited into, if it has been.
 * @param {State} state
 */
export function newerScript(state) {
  const record = current(state)?.record;
  if (!record) return null;
  const played = keyNamed(record.script);
  const key = state.edited?.from === played ? state.edited.to : played;
  return state.scripts[key] && state.scripts[key].text !== record.script_text ? key : null;
}

// Changes

/** @param {State} state @param {string} key @param {OwnScript} script @returns {State} */
export const put = (state, key, script) => ({ ...state, scripts: { ...state.scripts, [key]: script } });

/**
 * Typing in a script that is no draft makes one.
 * @param {State} state @param {string} from @param {string} to @param {OwnScript} script
 */
export const draft = (state, from, to, script) => ({ ...put(state, to, script), edited: { from, to } });

/** @param {State} state @param {string[]} unwanted @returns {State} */
export const remove = (state, unwanted) => ({ ...state, scripts: without(state.scripts, unwanted) });
