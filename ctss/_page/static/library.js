// The scripts that this page knows: the installed tapes, and the visitor's own, which the browser keeps.
// A script's key is a tape's number, as in "200", or "file:" and a name.

import { fill } from "./dom.js";
import { inBrowser, inOldTab } from "./kept.js";
import { reportStorage } from "./messages.js";
import { ask, on, site } from "./server.js";

const MOST_BYTES = 256 * 1024;
const LONGEST_NAME = 60;
const OWN = "file:";
const TITLES = { 100: "the doctor of 1965", 200: "the doctor of 1966", 300: "our own therapist" };
const USUAL_TAPES = { 1965: 100, 1966: 300 };
const opened = new Map(); // by key: { text, script }
const menus = [];

export const isOwn = (key) => key.startsWith(OWN);
export const ownKeys = () =>
  inBrowser
    .names(OWN)
    .sort()
    .map((name) => OWN + name);
export const keys = () => [...site.tapes.map(String), ...ownKeys()];
/** From a tape's number, or a name. */
export const keyNamed = (script) => (typeof script === "number" ? String(script) : OWN + script);
export const nameOf = (key) => (isOwn(key) ? key.slice(OWN.length) : `tape ${key}`);
/** { text, isDraft }, for a script of the visitor's. One that was dropped is never written over. */
export const own = (key) => (isOwn(key) ? inBrowser.get(key) : null);
export const usualFor = (version) => keys().find((key) => key === String(USUAL_TAPES[version])) ?? keys()[0];

export function title(key) {
  if (isOwn(key)) return nameOf(key);
  return TITLES[key] ? `Tape ${key}, ${TITLES[key]}` : `Tape ${key}`;
}

/** How a request names the script. */
export const reference = (key) =>
  isOwn(key) ? { name: nameOf(key), text: own(key)?.text } : { tape: Number(key) };

/** Gives its text, its problems, and its dictionary unless it has errors. */
export async function open(key) {
  if (!keys().includes(key)) {
    throw new Error(
      isOwn(key)
        ? `This browser has no script named ${nameOf(key)}. Drop its file on the page.`
        : `There is no tape ${key} on this machine. Choose a script from the menu.`,
    );
  }
  const named = reference(key);
  if (!opened.has(key) || opened.get(key).text !== named.text) {
    const script = ask("script", named).then((answer) => ({ ...named, ...answer }));
    script.catch(() => opened.delete(key));
    opened.set(key, { text: named.text, script });
  }
  return opened.get(key).script;
}

export function checkSize(blob) {
  if (blob.size > MOST_BYTES)
    throw new Error("It is over the limit of 256 KB for a script. Is it the right file?");
  return blob;
}

/** The first of "name", "name (2)" and so on that is free, or holds just this script. */
function keyFor(name, isSame) {
  name = name.replace(/(?! )[\p{C}\p{Z}]/gu, "").trim() || "script";
  for (let n = 1; ; n++) {
    const suffix = n > 1 ? ` (${n})` : "";
    const key = OWN + [...name].slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
    if (!own(key) || isSame(own(key))) return key;
  }
}

/** Returns its key. No other script is written over. */
export function add(name, text, isDraft = false) {
  const key = keyFor(name, (other) => other.text === text && other.isDraft === isDraft);
  write(key, text, isDraft);
  refreshMenus();
  return key;
}

export function write(key, text, isDraft = true) {
  reportStorage(inBrowser.set(key, { text, isDraft }), "this script");
}

export function remove(unwanted) {
  for (const key of unwanted) inBrowser.delete(key);
  refreshMenus();
}

/** The key of the script that a record was made with. One that has since been edited is brought back. */
export function keyOf({ script, script_text: text }) {
  if (typeof script === "number") return keyNamed(script);
  return [keyNamed(script), ...ownKeys()].find((key) => own(key)?.text === text) ?? add(script, text);
}

/** Keep a <select> filled with the scripts, after any options that it is given here. */
export function menu(select, ...first) {
  menus.push({ select, first });
  return select;
}

export function choose(select, key) {
  if ([...select.options].some(({ value }) => value === key)) select.value = key;
}

function refreshMenus() {
  for (const { select, first } of menus) {
    const chosen = select.value;
    const options = keys().map((key) => new Option(title(key), key));
    fill(select, first, options).selectedIndex = 0;
    choose(select, chosen);
  }
}

function takeOverOldTab() {
  for (const [name, text] of inOldTab.get("scripts", [])) add(name, text);
  if (inOldTab.get("draft")) add(inOldTab.get("draft-name", "my script"), inOldTab.get("draft"), true);
  for (const name of ["scripts", "draft", "draft-name"]) inOldTab.delete(name);
}

on("hello", ({ kiosk }) => {
  if (!kiosk) takeOverOldTab();
  opened.clear();
  refreshMenus();
});
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (!key || (key.includes(OWN) && !(oldValue && newValue))) refreshMenus();
});
