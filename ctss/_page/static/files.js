// Files that are dropped on the page, or chosen. Each is shown, or gets a message that names it.

import { bringIn } from "./conversation.js";
import { $, inBase64 } from "./dom.js";
import { checkSize, errorsOf } from "./library.js";
import { address } from "./router.js";
import { keyNamed, title } from "./scripts.js";
import { create, toReplay } from "./sheets.js";
import { inform, messageOf, post, warn, withdraw } from "./state.js";
import { stamp } from "./store.js";
import { Refused } from "./transport.js";
import { readRecord } from "./upgrades.js";

const MOST_SAVED_BYTES = 64e6;
const SOURCE = /\.(mad|fap|runcom)$/i;
const MENUS_ONLY = ["match", "workshop"]; // views in which a dropped script only joins the menus
const NOT_SAVED = "It is not a saved conversation, or has been cut short. Give a file that Save JSON wrote.";

/** @typedef {{ key: string, script: OpenedScript }} Taken */

/** @param {Page} page @param {File} file */
async function textIn({ ask }, file) {
  const { text } = file.size
    ? await ask("decode", { base64: await inBase64(checkSize(file)) })
    : { text: "" };
  if (!text.trim()) throw new Error("It is empty.");
  return text;
}

/**
 * Gives null for a file that is in no form of script, unless the editor is to have it.
 * @param {Page} page @param {File} file @returns {Promise<Taken | null>}
 */
async function takeScript(page, file) {
  const { store, library } = page;
  const text = await textIn(page, file);
  const script = await library.layOpen({ name: file.name, text });
  if (script.is_other && store.state.route.view !== "write") return null;
  return { key: library.add(file.name, { text, isDraft: false }), script };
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
    store.change(bringIn, await operator.replay(record), null, stamp());
    return `${file.name} has been typed again, and the 7094 gave the same replies. Carry on.`;
  } catch (error) {
    if (!(error instanceof Refused) || error.refusal.turn === undefined) throw error;
    const paper = record.greeting ? [{ kind: "greeting", text: record.greeting }] : [];
    // The file's explanations have not been checked, and are left out.
    const bare = readRecord({ ...toReplay(record), script_text: record.script_text, change: record.change });
    store.change(bringIn, create({ record: bare, paper, isGreeted: true }, stamp()), error.refusal, stamp());
    return `${file.name} is on the paper, but the replies are different today from turn ${error.refusal.turn}.`;
  }
}

/**
 * @param {Page} page @param {Record<string, Receiver>} receivers of scripts, by view
 * @param {{ match: (file: File) => Promise<void>, workshop: import("./workshop.js").Workshop }} others
 */
export function takeFiles(page, receivers, { match, workshop }) {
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
    /** @type {[File[], { name: string, text: string }[]]} */
    const [transcripts, sources] = [[], []];
    const { route, site } = store.state;
    store.change(withdraw, "file");
    for (const file of files) {
      await attempt(file, async () => {
        if (/\.json$/i.test(file.name) || /^\s*\{\s*"/.test(await file.slice(0, 100).text()))
          return (route.view === "match" ? transcripts : records).push(file);
        const isSource = site.workshop && site.ctss && SOURCE.test(file.name);
        const taken = !isSource && (await takeScript(page, file));
        if (taken) return scripts.push(taken);
        if (!isSource && route.view !== "workshop") return transcripts.push(file);
        return sources.push({ name: file.name, text: await textIn(page, file) });
      });
    }
    for (const file of records)
      await attempt(file, async () =>
        resumed.push([file.name, await takeRecord(page, file), store.state.current ?? ""]),
      );
    if (resumed.length) router.go("room");
    if (sources.length) workshop.take(sources);
    for (const [n, file] of transcripts.entries())
      await attempt(file, async () => {
        if (n) throw new Error("One transcript is matched at a time. Drop it by itself.");
        await match(file).catch((error) => {
          throw new Error(
            `It is in no form of script, and could not be matched as a transcript. ${messageOf(error)}`,
          );
        });
      });
    const staysPut = resumed.length + transcripts.length + sources.length || MENUS_ONLY.includes(route.view);
    const shown = staysPut ? [] : showScripts(scripts);
    for (const { key, script } of scripts.filter(({ key }) => !shown.includes(key))) {
      const topic = `file ${title(key)}`;
      if (script.dictionary)
        store.change(inform, topic, `${title(key)} has been added to the menus of scripts.`);
      else store.change(post, { kind: "warning", topic, ...errorsOf(key, script) });
    }
    for (const [name, text, sheet] of resumed) {
      const link = { href: address("match", { sheet }), text: "Match it" };
      store.change(post, { kind: "news", topic: `file ${name}`, text, link });
    }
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
