// The scripts that this page knows: the installed tapes, and the visitor's own, which stay in this tab.

import { $, complain, fill } from "./dom.js";
import { keep, recall } from "./kept.js";
import { ask, on } from "./server.js";
import { view } from "./views.js";

const MOST_BYTES = 256 * 1024;
const TITLES = { 100: "the doctor of 1965", 200: "the doctor of 1966", 300: "our own therapist" };
const own = new Map(recall("scripts", []));
const opened = new Map();
const menus = [];
const receivers = new Map();
let tapes = [];

/** A script's key, from a tape's number or a file's name. */
export const keyOf = (script) => `${typeof script === "number" ? "tape" : "file"}:${script}`;
export const keys = () => [...tapes, ...own.keys()].map(keyOf);

export function title(key) {
  const name = key.slice(5);
  if (key.startsWith("file:")) return name;
  return TITLES[name] ? `Tape ${name}, ${TITLES[name]}` : `Tape ${name}`;
}

/** How a request names the script. */
export function reference(key) {
  const name = key.slice(5);
  return key.startsWith("file:") ? { name, text: own.get(name) } : { tape: Number(name) };
}

/** Gives its text, its problems, and its dictionary unless it has errors. */
export function open(key) {
  if (!opened.has(key)) {
    const script = ask("script", reference(key)).then((answer) => ({ ...reference(key), ...answer }));
    script.catch(() => opened.delete(key));
    opened.set(key, script);
  }
  return opened.get(key);
}

export function checkSize(name, blob) {
  if (blob.size > MOST_BYTES) throw new Error(`${name} is over the limit of 256 KB. Is it the right file?`);
  return blob;
}

/** Returns its key. Control characters are blanked, since each takes six bytes to send. */
export function add(name, text) {
  name = name.replace(/(?! )[\p{C}\p{Z}]/gu, "").slice(0, 60) || "script";
  own.set(name, plainText(text));
  opened.delete(keyOf(name));
  keep("scripts", [...own]);
  refreshMenus();
  return keyOf(name);
}

export const plainText = (text) => text.replace(/\r\n?/g, "\n").replace(/[\0-\x08\x0b-\x1f]/g, " ");

/** Keep a <select> filled with the scripts, after any options that it is given here. */
export function menu(select, ...first) {
  menus.push({ select, first });
  return select;
}

export function choose(select, key) {
  if (keys().includes(key)) select.value = key;
}

function refreshMenus() {
  for (const { select, first } of menus) {
    const chosen = select.value;
    fill(
      select,
      first,
      keys().map((key) => new Option(title(key), key)),
    );
    select.selectedIndex = 0;
    choose(select, chosen);
  }
}

/** What a view does with a file that is added while it is shown. */
export function onFile(name, receiver) {
  receivers.set(name, receiver);
}

function decode(name, bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  if (!marked && bytes.includes(0)) throw new Error(`${name} is not plain text. Save it as text, in UTF-8.`);
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

async function take(files) {
  for (const file of files) {
    const bytes = new Uint8Array(await checkSize(file.name, file).arrayBuffer());
    const key = add(file.name, decode(file.name, bytes));
    receivers.get(view)?.(key);
  }
}

on("hello", (hello) => {
  tapes = hello.tapes;
  opened.clear();
  refreshMenus();
});
for (const adder of document.querySelectorAll("[data-add]")) adder.onclick = () => $("file").click();
$("file").onchange = ({ target }) =>
  take([...target.files])
    .catch(complain)
    .finally(() => (target.value = ""));
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") take([...event.dataTransfer.files]).catch(complain);
  });
}
