// Files that are dropped on the page, or chosen. Each is shown, or gets a message that names it.

import { bringIn } from "./conversation.js";
import { $ } from "./dom.js";
import { checkSize, errorsOf } from "./library.js";
import { keyNamed, title } from "./scripts.js";
import { choiceOf, create, toReplay } from "./sheets.js";
import { inform, messageOf, post, warn, withdraw } from "./state.js";
import { stamp } from "./store.js";
import { Refused } from "./transport.js";
import { readRecord } from "./upgrades.js";

const MOST_SAVED_BYTES = 64e6;
const NOT_SAVED = "It is not a saved conversation, or has been cut short. Give a file that Save JSON wrote.";

/** @typedef {{ key: string, script: OpenedScript }} Taken */

/** @param {Blob} file @returns {Promise<string>} */
export function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {Page} page @param {File} file @returns {Promise<Taken>} */
async function takeScript({ ask, library }, file) {
  const { text } = file.size
    ? await ask("decode", { base64: await inBase64(checkSize(file)) })
    : { text: "" };
  if (!text.trim()) throw new Error("It is empty.");
  const key = library.add(file.name, { text, isDraft: false });
  return { key, script: await library.open(key) };
}

/**
 * The machine reads every format of record, and checks the rest.
 * @param {State} state @param {File} file @returns {Promise<ConversationRecord>}
 */
async function readFile({ scripts }, file) {
  if (file.size > MOST_SAVED_BYTES) throw new Error("It is over the limit of 64 MB for a conversation.");
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.paper) throw new Error("It is the paper of a plain CTSS line, which cannot be resumed.");
  const isWhole = Array.isArray(saved?.turns) && Number.isInteger(saved.version);
  if (isWhole && Number.isInteger(saved.script)) return saved;
  if (!isWhole || typeof saved.script !== "string") throw new Error(NOT_SAVED);
  const text = saved.script_text ?? scripts[keyNamed(saved.script)]?.text;
  if (text) return { ...saved, script_text: text };
  throw new Error(
    `It was made with the script ${saved.script}, and does not hold it. Drop the two files together.`,
  );
}

/**
 * Gives what to tell the visitor.
 * @param {Page} page @param {File} file
 */
async function takeRecord({ store, operator }, file) {
  const record = await readFile(store.state, file);
  try {
    store.change(
      bringIn,
      await operator.replay({ ...choiceOf(record), record: toReplay(record) }),
      null,
      stamp(),
    );
    return `${file.name} has been typed again, and the 7094 gave the same replies. Carry on.`;
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.turn === undefined) throw error;
    const paper = record.greeting ? [{ kind: "greeting", text: record.greeting }] : [];
    // The file's explanations have not been checked, and are left out.
    const bare = readRecord({ ...toReplay(record), script_text: record.script_text });
    store.change(bringIn, create({ record: bare, paper, isGreeted: true }, stamp()), error.refusal, stamp());
    return `${file.name} is on the paper, but the replies are different today from turn ${error.refusal.turn}.`;
  }
}

/** @param {Page} page @param {Record<string, Receiver>} receivers by view */
export function takeFiles(page, receivers) {
  const { store, router } = page;

  /**
   * Gives the keys of those that the view has shown. Only the editor takes a faulty one.
   * @param {Taken[]} taken
   */
  function showScripts(taken) {
    const view = store.state.route.view in receivers ? store.state.route.view : "dictionary";
    const fit = taken.filter(({ script }) => script.dictionary || view === "write").map(({ key }) => key);
    return fit.length ? receivers[view](fit) : [];
  }

  /**
   * Scripts come first, for a conversation that was saved without its own may need one.
   * @param {File[]} files
   */
  async function take(files) {
    /** @type {[Taken[], File[], string[][], string[][]]} */
    const [scripts, records, resumed, refusals] = [[], [], [], []];
    /** @param {File} file @param {() => Promise<unknown>} work */
    const attempt = (file, work) =>
      work().catch((error) => {
        const cause = error instanceof DOMException ? "It cannot be read. Is it a folder?" : messageOf(error);
        refusals.push([file.name, `${file.name} was not taken. ${cause}`]);
      });
    store.change(withdraw, "file");
    for (const file of files) {
      await attempt(file, async () => {
        if (/\.json$/i.test(file.name) || /^\s*\{\s*"/.test(await file.slice(0, 100).text()))
          records.push(file);
        else scripts.push(await takeScript(page, file));
      });
    }
    for (const file of records)
      await attempt(file, async () => resumed.push([file.name, await takeRecord(page, file)]));
    if (resumed.length) router.go("room");
    const shown = resumed.length ? [] : showScripts(scripts);
    for (const { key, script } of scripts.filter(({ key }) => !shown.includes(key))) {
      const topic = `file ${title(key)}`;
      if (script.dictionary)
        store.change(inform, topic, `${title(key)} has been added to the menus of scripts.`);
      else store.change(post, { kind: "warning", topic, ...errorsOf(key, script) });
    }
    for (const [name, text] of resumed) store.change(inform, `file ${name}`, text);
    for (const [name, text] of refusals) store.change(warn, `file ${name}`, text);
  }

  for (const adder of document.querySelectorAll("[data-add]"))
    adder.addEventListener("click", () => $("file").click());
  $("file").onchange = () => {
    take([...($("file").files ?? [])]);
    $("file").value = "";
  };
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      const { kiosk } = store.state.site;
      if (!event.dataTransfer?.types.includes("Files") && !kiosk) return;
      event.preventDefault();
      if (type === "drop" && !kiosk) take([...(event.dataTransfer?.files ?? [])]);
    });
  }
}
