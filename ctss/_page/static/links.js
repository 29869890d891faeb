// Links that hold a conversation or a script: #room?link=DATA&turn=3. A fragment is sent to no server.
//
// DATA is JSON, compressed by deflate, in URL-safe base 64. Format 1 is { format, name, text } for a script, and
// { format, version, tape or name and text, turns } for a conversation, whose turns are { say, digits, reply }.
// With a changed ELIZA it has a `change` too.
// Only what was said is used. The replies on the paper are always the ones that the 7094 gives now.

import { bringIn } from "./conversation.js";
import { $, fromBase64, inBase64 } from "./dom.js";
import { checkSize } from "./library.js";
import { isPlain } from "./plainline.js";
import { address } from "./router.js";
import { choiceOf, current, isSameText, isTalk } from "./sheets.js";
import { complain, inform, messageOf, post, set, warn } from "./state.js";
import { stamp } from "./store.js";

const FORMAT = 1;
const LONGEST = 200_000; // characters of DATA
const MOST_BYTES = 700_000; // unpacked; with its request, that still fits a server's longest message
const DAMAGED = "It is damaged, or has been cut short. Ask for the whole link.";
const TOO_LONG = "That is too long for a link. Save it as a file.";

/** @param {Json} contents */
async function pack(contents) {
  const json = new Blob([JSON.stringify({ format: FORMAT, ...contents })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).blob();
  const data = (await inBase64(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (json.size > MOST_BYTES || data.length > LONGEST) throw new Error(TOO_LONG);
  return data;
}

/** It stops at the limit, for a short link can unpack to gigabytes. @param {string} data @returns {Promise<Json>} */
async function unpack(data) {
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, onward) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      onward.enqueue(chunk);
    },
  });
  const read = async () => {
    const bytes = fromBase64(data.replaceAll("-", "+").replaceAll("_", "/"));
    const json = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(bounded);
    return new Response(json).json();
  };
  const contents = data.length > LONGEST ? null : await read().catch(() => null);
  if (size > MOST_BYTES || data.length > LONGEST) throw new Error("It holds more than a link may.");
  if (contents?.format > FORMAT) throw new Error("It is from a later version of this page.");
  if (contents?.format !== FORMAT) throw new Error(DAMAGED);
  return contents;
}

/** @param {Page} page @param {Json} contents @param {number | null} [turn] */
async function copyLink({ store }, contents, turn) {
  const fragment = address("room", { link: await pack(contents), turn: turn ? String(turn) : false });
  const { href } = new URL(location.pathname + fragment, location.href);
  const isCopied = await navigator.clipboard?.writeText(href).then(
    () => true,
    () => false,
  );
  const what = contents.turns ? "all that was typed" : "the whole script";
  const text = `The link ${isCopied ? "has been copied" : "is ready to copy"}. Whoever has it can read ${what}.`;
  store.change(post, { kind: "news", topic: "file link", text, link: { href, text: "Here it is" } });
}

/** The machine checks the fields. @param {Page} page @param {Json} contents @param {number} turn */
async function openTalk({ store, operator }, { version, change, tape, name, text, turns }, turn) {
  if (!Array.isArray(turns) || !turns.every((each) => typeof each?.reply === "string"))
    throw new Error(DAMAGED);
  const sheet = await operator.typeAll({ version, change, tape, name, text }, turns);
  const now = sheet.record.turns;
  store.change(bringIn, sheet, null, stamp());
  const differing = turns.findIndex(({ reply }, n) => !isSameText(reply, now[n]?.reply ?? ""));
  const typed = "The link’s lines have been typed again, and the 7094";
  if (differing >= 0)
    store.change(
      warn,
      "file link",
      `${typed} replies differently from turn ${differing + 1}. These are its replies.`,
    );
  else if (now.length) store.change(inform, "file link", `${typed} gave the same replies. Carry on.`);
  if (!now[turn - 1]) return;
  store.change(set, { explained: turn });
  $("paper").querySelector(`[data-turn="${turn}"]`)?.scrollIntoView({ block: "nearest" });
}

/** @param {Page} page @param {Json} contents */
function openScript({ library, router }, { name, text }) {
  if (typeof name !== "string" || typeof text !== "string") throw new Error(DAMAGED);
  checkSize(new Blob([text]));
  router.go("write", { script: library.add(name, { text, isDraft: false }) });
}

/** @param {Page} page */
export function takeLinks(page) {
  const { store, router } = page;
  const fail = (/** @type {unknown} */ error) => store.change(complain, error);

  store.watch(
    ({ route, isOnline }) => [route, isOnline],
    ({ route: { view, wanted }, isOnline }) => {
      if (view !== "room" || !wanted.link || !isOnline) return;
      router.amend({}); // or a reload would open it again
      unpack(wanted.link)
        .then((held) =>
          "turns" in held ? openTalk(page, held, Number(wanted.turn)) : openScript(page, held),
        )
        .catch((error) =>
          store.change(warn, "file link", `The link could not be opened. ${messageOf(error)}`),
        );
    },
  );
  store.watch(
    (state) => [current(state)],
    (state) =>
      Object.assign($("copy-link"), { disabled: !current(state)?.isGreeted, hidden: isPlain(state) }),
  );
  $("copy-link").onclick = () => {
    const sheet = current(store.state);
    if (!isTalk(sheet)) return;
    const turns = sheet.record.turns.map(({ say, digits, reply }) => ({
      say,
      digits: digits || undefined,
      reply,
    }));
    copyLink(page, { ...choiceOf(sheet.record), turns }, store.state.explained).catch(fail);
  };
  $("write-link").onclick = () =>
    copyLink(page, { name: $("write-name").value, text: $("source").value }).catch(fail);
}
