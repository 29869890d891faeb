// Files that are dropped on the page, or chosen. Each is shown, or gets a message that names it.

import * as conversation from "./conversation.js";
import { $, count, link } from "./dom.js";
import * as library from "./library.js";
import { inform, warn, withdraw } from "./messages.js";
import { ask, site } from "./server.js";
import * as sheets from "./sheets.js";
import { address, go, view } from "./views.js";

const MOST_SAVED_BYTES = 64e6;
const NOT_SAVED = "It is not a saved conversation, or has been cut short. Give a file that Save JSON wrote.";
const receivers = new Map();

/** What a view does with the keys of dropped scripts. It returns those that it has shown. */
export function onScripts(name, receiver, { takesFaulty = false } = {}) {
  receivers.set(name, { receiver, takesFaulty });
}

/** A script's first error, and the way to the rest. */
export function errorsOf(key, { problems }) {
  const errors = problems.filter(({ severity, version }) => severity === "error" && !version);
  const [{ line, message }] = errors;
  return [
    `${library.title(key)} has ${count(errors.length, "error")}. Line ${line}: ${message} `,
    link("link", address("write", { script: key }), "Mend it"),
  ];
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function takeScript(file) {
  const { text } = file.size ? await ask("decode", { base64: await inBase64(library.checkSize(file)) }) : {};
  if (!text?.trim()) throw new Error("It is empty.");
  const key = library.add(file.name, text);
  return { key, script: await library.open(key) };
}

async function readRecord(file) {
  if (file.size > MOST_SAVED_BYTES) throw new Error("It is over the limit of 64 MB for a conversation.");
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.paper) throw new Error("It is the paper of a plain CTSS line, which cannot be resumed.");
  const isWhole = Array.isArray(saved?.turns) && Number.isInteger(saved.version);
  if (!isWhole || !(Number.isInteger(saved.script) || typeof saved.script === "string"))
    throw new Error(NOT_SAVED);
  if (
    typeof saved.script === "string" &&
    !(saved.script_text ??= library.own(library.keyNamed(saved.script))?.text)
  )
    throw new Error(
      `It was made with the script ${saved.script}, and does not hold it. Drop the two files together.`,
    );
  return saved;
}

async function takeRecord(file) {
  const saved = await readRecord(file);
  try {
    const sheet = await conversation.replay(saved, sheets.choiceOf(saved), false);
    sheets.keep(sheet);
    conversation.show(sheet);
    return `${file.name} has been typed again, and the 7094 gave the same replies. Carry on.`;
  } catch (error) {
    if (error.turn === undefined) throw error;
    const { version, script, script_text } = saved;
    const record = { ...sheets.toReplay(saved), format: 2, version, script, script_text };
    const opening = saved.greeting ? [{ kind: "greeting", text: saved.greeting }] : [];
    const sheet = sheets.create({ record, opening, unsent: [], isGreeted: true });
    sheets.keep(sheet);
    conversation.show(sheet, true, error);
    return `${file.name} is on the paper, but the replies are different today from turn ${error.turn}.`;
  }
}

/** Gives the keys of those that the view has shown. */
function showScripts(taken) {
  if (!receivers.has(view) && taken.some(({ script }) => script.dictionary)) go("dictionary");
  const { receiver, takesFaulty } = receivers.get(view) ?? {};
  const fit = taken.filter(({ script }) => script.dictionary || takesFaulty).map(({ key }) => key);
  return fit.length ? receiver(fit) : [];
}

/** Scripts come first, for a conversation that was saved without its own may need one. */
async function take(files) {
  const [scripts, records, resumed, refusals] = [[], [], [], []];
  const attempt = (file, work) =>
    work().catch((error) => {
      const cause = error instanceof DOMException ? "It cannot be read. Is it a folder?" : error.message;
      refusals.push([file.name, `${file.name} was not taken. ${cause}`]);
    });
  withdraw("file");
  for (const file of files) {
    await attempt(file, async () => {
      if (/\.json$/i.test(file.name) || /^\s*\{\s*"/.test(await file.slice(0, 100).text()))
        records.push(file);
      else scripts.push(await takeScript(file));
    });
  }
  for (const file of records)
    await attempt(file, async () => resumed.push([file.name, await takeRecord(file)]));
  if (resumed.length) go("room");
  const shown = resumed.length ? [] : showScripts(scripts);
  for (const { key, script } of scripts.filter(({ key }) => !shown.includes(key))) {
    const name = library.title(key);
    if (script.dictionary) inform(`file ${name}`, `${name} has been added to the menus of scripts.`);
    else warn(`file ${name}`, ...errorsOf(key, script));
  }
  for (const [name, text] of resumed) inform(`file ${name}`, text);
  for (const [name, text] of refusals) warn(`file ${name}`, text);
}

for (const adder of document.querySelectorAll("[data-add]")) adder.onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  take([...target.files]);
  target.value = "";
};
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files") && !site.kiosk) return;
    event.preventDefault();
    if (type === "drop" && !site.kiosk) take([...event.dataTransfer.files]);
  });
}
