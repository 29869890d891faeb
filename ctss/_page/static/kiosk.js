// `ctss serve --kiosk`: the typewriter alone, worked from the keyboard, and cleared for each visitor.

import { blank } from "./conversation.js";
import { $ } from "./dom.js";
import { PROMPTS, tapeForPrompts } from "./prompts.js";
import { usualChoice } from "./scripts.js";
import { focusLine } from "./seat.js";
import { clearTab, hold, show, turnsOf } from "./sheets.js";
import { stamp } from "./store.js";

const SECOND = 1000;
const WARNING = 15 * SECOND;
const BETWEEN_SHOWINGS = 20 * SECOND;
const SIGNS = {
  waiting: "Start typing to talk to ELIZA.",
  showing: "These are the lines from Weizenbaum’s paper of 1966. Start typing to talk to ELIZA yourself.",
  talking: "Tell ELIZA what is on your mind, and press Return.",
  leaving: "Are you still there? Press any key, or the paper will be cleared.",
};
/** @type {Record<string, number>} */
const DIRECTIONS = { ArrowUp: -1, PageUp: -1, ArrowDown: 1, PageDown: 1 };

/** @param {Page} page @param {import("./typewriter.js").Typewriter} typewriter */
export function runKiosk({ store, operator }, { paper, player }) {
  /** The kiosk's own address may have ?program=1966&script=200&idle=120 */
  const settings = new URLSearchParams(location.search);
  const patience = Math.max(Number(settings.get("idle")) || 90, 20) * SECOND;
  /** @type {keyof SIGNS | null} */
  let phase = null;
  let timer = 0;

  /** @param {keyof SIGNS} next @param {number} delay @param {() => void} then */
  function enter(next, delay, then) {
    document.body.dataset.phase = phase = next;
    $("sign").textContent = SIGNS[next];
    clearTimeout(timer);
    timer = setTimeout(then, delay);
  }

  function cleanPaper() {
    store.change(clearTab);
    document.body.classList.remove("explaining");
    focusLine();
  }

  /** The visitor has gone. @param {number} delay */
  function rest(delay) {
    cleanPaper();
    enter("waiting", delay, demonstrate);
  }

  /** The 7094 answers the prompts afresh for each showing, in a conversation that is in no transcript. */
  async function demonstrate() {
    const choice = { version: 1966, tape: tapeForPrompts(store.state.site.tapes) };
    const whole = await operator.typeAll(choice, PROMPTS).catch(() => null);
    if (phase !== "waiting") return;
    if (!whole) return rest(BETWEEN_SHOWINGS);
    const greeting = whole.paper.filter(({ kind }) => kind === "greeting");
    /** @param {number} taken */
    const upTo = (taken) => ({
      ...whole,
      paper: greeting,
      record: { ...whole.record, turns: whole.record.turns.slice(0, taken) },
    });
    enter("showing", 3600 * SECOND, () => rest(0));
    store.change(show, upTo(0), false);
    player.start(() => {
      store.change((state) => ({ ...hold(state, upTo(turnsOf(state).length + 1)), draft: "" }));
      if (!player.isPlaying) enter("showing", BETWEEN_SHOWINGS, () => rest(SECOND));
    });
    player.cue();
  }

  function welcome() {
    const { version, tape } = usualChoice(store.state.site, Number(settings.get("program")) || undefined);
    cleanPaper();
    store.change(show, blank({ version, tape: Number(settings.get("script")) || tape }, stamp()));
  }

  /**
   * Show the card for the reply that many before or after the chosen one, or for the last.
   * @param {number} by
   */
  function explain(by) {
    const replies = [...$("paper").querySelectorAll("button")];
    const chosen = replies.findIndex((reply) => reply.hasAttribute("aria-current"));
    const reply = by ? replies[chosen + by] : replies.at(-1);
    reply?.click();
    reply?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    const isLetter = [...key].length === 1 || key === "Dead";
    const isShortcut = (ctrlKey || metaKey || (altKey && !isLetter)) && !event.getModifierState("AltGraph");
    const isEditing = isLetter || ["Enter", "Backspace", "Delete", "ArrowLeft", "ArrowRight"].includes(key);
    if (isShortcut || !isEditing) event.preventDefault();
    if (key === "Escape") return rest(BETWEEN_SHOWINGS);
    if (phase === "waiting" || phase === "showing") {
      if (isShortcut || !isEditing) return event.stopPropagation();
      welcome();
    } else if (!store.state.isOpen && isLetter) {
      welcome(); // the script has said goodbye
    }
    enter("talking", patience - WARNING, () => enter("leaving", WARNING, () => rest(SECOND)));
    focusLine();
    if (key === "Tab") {
      if (document.body.classList.toggle("explaining")) explain(0);
      paper.feed();
    } else if (key in DIRECTIONS) {
      event.stopPropagation();
      if (document.body.classList.contains("explaining")) explain(DIRECTIONS[key]);
      else $("roll").scrollBy(0, (DIRECTIONS[key] * $("roll").clientHeight) / 3);
    }
  }

  function open() {
    document.body.classList.add("kiosk");
    $("why").inert = true;
    addEventListener("keydown", press, { capture: true });
    for (const type of ["contextmenu", "copy", "cut", "paste", "dragstart", "mousedown"])
      addEventListener(type, (event) => event.preventDefault());
    addEventListener(
      "beforeinput",
      (event) => event.inputType.startsWith("history") && event.preventDefault(),
    );
    rest(SECOND);
  }

  store.watch(
    ({ site }) => [site.kiosk],
    ({ site }) => (site.kiosk ? open() : phase && location.reload()),
  );
}
