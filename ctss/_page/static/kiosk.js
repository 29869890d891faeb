// `ctss serve --kiosk`: the typewriter alone, worked from the keyboard, and cleared for each visitor.

import * as conversation from "./conversation.js";
import { $ } from "./dom.js";
import { inBrowser, inTab } from "./kept.js";
import { withdraw } from "./messages.js";
import { PROMPTS, tapeForPrompts } from "./prompts.js";
import { on, site } from "./server.js";
import { marksOfTurn } from "./sheets.js";
import { clearKeyboard, focusLine, paper, player, refresh } from "./typewriter.js";

const SECOND = 1000;
const WARNING = 15 * SECOND;
const BETWEEN_SHOWINGS = 20 * SECOND;
const SIGNS = {
  waiting: "Start typing to talk to ELIZA.",
  showing: "These are the lines from Weizenbaum’s paper of 1966. Start typing to talk to ELIZA yourself.",
  talking: "Tell ELIZA what is on your mind, and press Return.",
  leaving: "Are you still there? Press any key, or the paper will be cleared.",
};
/** The kiosk's own address may have ?program=1966&script=200&idle=120 */
const settings = new URLSearchParams(location.search);
const patience = Math.max(Number(settings.get("idle")) || 90, 20) * SECOND;
let phase = null;
let timer = null;

function enter(next, delay, then) {
  document.body.dataset.phase = phase = next;
  $("sign").textContent = SIGNS[next];
  clearTimeout(timer);
  timer = setTimeout(then, delay);
}

function cleanPaper() {
  clearKeyboard();
  conversation.show(null);
  document.body.classList.remove("explaining");
  withdraw("request");
  focusLine();
}

/** The visitor has gone. */
function rest(delay) {
  conversation.hangUp();
  cleanPaper();
  enter("waiting", delay, demonstrate);
}

/** The 7094 answers the prompts afresh for each showing, in a conversation that is in no transcript. */
async function demonstrate() {
  const lines = { turns: PROMPTS.map((say) => ({ say, reply: "" })) };
  const choice = { version: 1966, tape: tapeForPrompts(site.tapes) };
  const sheet = await conversation.replay(lines, choice, true).catch(() => null);
  if (phase !== "waiting") return;
  if (!sheet) return rest(BETWEEN_SHOWINGS);
  const { greeting, turns } = sheet.record;
  enter("showing", 3600 * SECOND, () => rest(0));
  player.start(() => {
    $("line").value = "";
    for (const mark of marksOfTurn(turns.shift())) paper.print(mark);
    if (!turns.length) enter("showing", BETWEEN_SHOWINGS, () => rest(SECOND));
  });
  paper.print({ kind: "greeting", text: greeting });
}

function welcome() {
  const version = Number(settings.get("program")) || site.versions[0];
  const usual = version === 1965 && site.tapes.includes(100) ? 100 : tapeForPrompts(site.tapes);
  cleanPaper();
  conversation.prepare(version, { tape: Number(settings.get("script")) || usual });
}

function stay() {
  enter("talking", patience - WARNING, () => enter("leaving", WARNING, () => rest(SECOND)));
}

/** Show the card for the last reply, or for the one that many before or after the chosen one. */
function explain(by) {
  const replies = [...$("paper").querySelectorAll(".reply")];
  const chosen = replies.findIndex((reply) => reply.hasAttribute("aria-current"));
  const reply = by ? replies[chosen + by] : replies.at(-1);
  reply?.click();
  reply?.scrollIntoView({ block: "nearest" });
}

function press(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isLetter = [...key].length === 1 || key === "Dead";
  const isShortcut = (ctrlKey || metaKey || (altKey && !isLetter)) && !event.getModifierState("AltGraph");
  const isEditing = isLetter || ["Enter", "Backspace", "Delete", "ArrowLeft", "ArrowRight"].includes(key);
  if (isShortcut || !isEditing) event.preventDefault();
  if (["waiting", "showing"].includes(phase)) {
    if (isShortcut || !isEditing) return;
    welcome();
  } else if (key === "Escape" && phase === "talking" && !paper.isPrinting) {
    return rest(BETWEEN_SHOWINGS);
  } else if (!conversation.isOpen && isLetter) {
    welcome(); // the script has said goodbye
  }
  stay();
  focusLine();
  const isExplaining = document.body.classList.contains("explaining");
  const direction = { ArrowUp: -1, PageUp: -1, ArrowDown: 1, PageDown: 1 }[key];
  if (key === "Tab") {
    if (document.body.classList.toggle("explaining")) explain(0);
    paper.feed();
  } else if (direction) {
    event.stopPropagation();
    if (isExplaining) explain(direction);
    else $("roll").scrollBy(0, (direction * $("roll").clientHeight) / 3);
  }
}

on("hello", ({ kiosk }) => {
  if (!kiosk && phase) location.reload();
  if (!kiosk || phase) return;
  inTab.detach();
  inBrowser.detach();
  document.body.classList.add("kiosk");
  $("why").inert = true;
  addEventListener("keydown", press, { capture: true });
  for (const type of ["contextmenu", "copy", "cut", "paste", "dragstart", "mousedown"])
    addEventListener(type, (event) => event.preventDefault());
  addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
  rest(SECOND);
  refresh();
});
// A visitor is not kept waiting for the login, or for the script to load.
on("print", ({ kind }) => site.kiosk && ["system", "command"].includes(kind) && paper.finish());
