// The typewriter: the sheet on its roll, the keyboard, and the keys on its body.

import { adviceFor, culprit } from "./advice.js";
import * as conversation from "./conversation.js";
import { $, button, download, fill, link, make, say, targetOf } from "./dom.js";
import { moveBall, Paper } from "./paper.js";
import { isPlain } from "./plainline.js";
import { Player } from "./player.js";
import { tapeForPrompts } from "./prompts.js";
import { address } from "./router.js";
import { newerScript, reference } from "./scripts.js";
import { focusLine, takeSeat } from "./seat.js";
import { asJson, asText, current, marks, title, turnsOf } from "./sheets.js";
import { complain, set } from "./state.js";
import { stamp } from "./store.js";

/** @type {Record<string, string>} */
const HINTS = { command: "Type a command", input: "Type here", password: "Password" };
const byTouch = matchMedia("(pointer: coarse)"); // where the focus would bring a keyboard up

/** @param {State} state */
const isSecret = (state) =>
  isPlain(state) && state.session?.sheet === state.current && state.session.state === "password";

export class Typewriter {
  #page;
  #store;
  /** Which feeding of the paper is on the roll, and how many of its marks. */
  #printed = { fed: -1, count: 0 };
  #advised = "";

  /** @param {Page} page */
  constructor(page) {
    const store = page.store;
    this.#page = page;
    this.#store = store;
    this.player = new Player(store);
    this.paper = new Paper(
      (mark, element) => this.#decorate(mark, element),
      () => this.#refresh(),
    );
    store.watch(
      ({ site, isPaced }) => [site, isPaced],
      (state) => this.#showSettings(state),
    );
    store.watch(
      (state) => [state.fed, current(state)],
      (state) => this.#print(state),
    );
    store.watch(
      (state) => [state],
      () => this.#refresh(),
    );
    store.watch(({ wait }) => [wait], showLoading);
    store.watch(
      ({ route, site }) => [route.view, site],
      ({ route }) => {
        if (route.view !== "room") return;
        this.paper.feed();
        if (!byTouch.matches && !$("why").contains(document.activeElement)) focusLine();
      },
    );
    this.#wireKeyboard();
    this.#wireKeys();
  }

  /** Start or stop typing the 1966 paper's prompts. */
  async play() {
    const { isOpen, site } = this.#store.state;
    const begin = () => this.#page.operator.begin({ version: 1966, tape: tapeForPrompts(site.tapes) });
    if (this.player.isPlaying) this.player.stop();
    else if (isOpen || (await takeSeat(this.#page, begin()))) this.player.start(() => this.#enter());
    this.#refresh();
    if (byTouch.matches) $("line").blur();
    else focusLine();
  }

  // Showing

  /** @param {State} state */
  #showSettings({ site, isPaced }) {
    Object.assign(this.paper, { isPaced, pacesLogin: site.authentic && !site.kiosk });
    Object.assign($("transcripts"), { textContent: site.transcripts, hidden: !site.transcripts });
    $(isPaced ? "paced" : "at-once").checked = true;
    $("true-speed").hidden = !site.authentic;
  }

  /** @param {State} state */
  #print(state) {
    const sheet = current(state);
    const [all, torn, before] = [sheet ? marks(sheet) : [], sheet?.torn ?? 0, this.#printed];
    this.#printed = { fed: state.fed, count: torn + all.length };
    if (state.fed === before.fed) return this.paper.print(all.slice(Math.max(0, before.count - torn)));
    const isNew = Boolean(sheet?.record && !sheet.isGreeted);
    this.player.stop();
    this.paper.replace(isNew ? [] : all);
    if (isNew) this.paper.print(all);
  }

  /** @param {PaperMark} mark @param {HTMLElement} element */
  #decorate({ kind, number = 0 }, element) {
    const { state } = this.#store;
    const sheet = current(state);
    if (kind === "reply") {
      Object.assign(element, { title: "Why did it say that?" }).dataset.turn = String(number);
      if (state.explained) this.#store.change(set, { explained: number }); // the card follows the conversation
    }
    if (state.site.kiosk) return;
    if (kind === "said") {
      const key = button("retype", () => this.#takeBack(number), "what if?");
      element.append(Object.assign(key, { title: "Take this line back, and type another" }));
    } else if (kind === "notice" && turnsOf(state)[number - 1]?.spelled) {
      const retype = () => this.#change(conversation.retypeWithDigits, number);
      element.append(" ", button("link.digits", retype, "Type it again with its digits"));
    } else if (kind === "branch" && sheet?.branch) {
      const both = address("whatif", { left: sheet.branch.of, right: sheet.id });
      fill(
        element,
        "What followed here is kept on another sheet. ",
        link("link", both, "See both side by side"),
      );
    }
  }

  /** Make the controls agree with the state. */
  #refresh() {
    const { state } = this.#store;
    const { isOpen, site } = state;
    const [sheet, line, isFollowing] = [current(state), $("line"), this.paper.isAtFoot];
    const hadFocus = document.activeElement === line || document.activeElement === $("hang-up");
    const isBusy = this.paper.isPrinting || conversation.isWaiting(state);
    if (state.trouble || (!isOpen && !site.kiosk)) this.player.stop();
    say($("status"), describe(state));
    $("start").hidden = isOpen || site.kiosk || !(sheet || site.versions.length);
    $("keyboard").hidden = !isOpen && !site.kiosk;
    $("keyboard").classList.toggle("waiting", isBusy || this.player.isPlaying);
    if (line.value !== state.draft) line.value = state.draft;
    if (!this.paper.isPrinting) moveBall(state.draft.length);
    line.type = isSecret(state) ? "password" : "text";
    line.placeholder = HINTS[(isPlain(state) && state.session?.state) || "input"];
    line.setAttribute("aria-label", isSecret(state) ? "Password" : "Type a line");
    fill(
      $("unsent"),
      sheet?.unsent.map(({ text }) => make("p.unsent", text)),
    );
    this.#showAdvice(this.paper.isPrinting ? [] : adviceFor(state));
    this.#showKeys(state);
    if (!isOpen && hadFocus && !site.kiosk) $("start-title").focus(); // not a button, which a stray space would press
    if (isFollowing) this.paper.feed();
    if (!isBusy) this.player.cue();
  }

  /** @param {State} state */
  #showKeys(state) {
    const [sheet, turns, isOnALine] = [current(state), turnsOf(state), state.isOpen && isPlain(state)];
    $("interrupt").hidden = $("quit").hidden = !isOnALine;
    $("play").hidden = $("take-back").hidden = isOnALine;
    say($("play"), this.player.isPlaying ? "Stop playing" : "Play the 1966 prompts");
    $("take-back").disabled = !turns.length && !sheet?.unsent.length;
    $("hang-up").disabled = !state.isOpen;
    $("save-text").disabled = $("save-json").disabled = !(isPlain(state) || sheet?.isGreeted);
    $("save-script").hidden =
      sheet?.record?.version !== 1965 || !turns.some(({ say }) => /^\s*[+*]/.test(say));
  }

  /** @param {import("./advice.js").Advice[]} advice */
  #showAdvice(advice) {
    if (JSON.stringify(advice) === this.#advised) return;
    this.#advised = JSON.stringify(advice);
    /** @param {import("./advice.js").Choice} choice */
    const offer = ({ action, text, key, turn }) =>
      this.#store.state.site.kiosk
        ? key && make("p", `${text}: `, make("kbd", key))
        : [button("offer", () => this.#act(action, turn), text, key && make("kbd", key)), " "];
    fill(
      $("advice"),
      advice.map(({ text, isFault, choices }) => [
        text && make(isFault ? "p.fault" : "p.notice", text),
        choices.map(offer),
      ]),
    );
  }

  // Doing

  /** @param {import("./advice.js").Action} action @param {number} [turn] */
  #act(action, turn) {
    const { store, operator } = this.#page;
    const { version = 0, change } = current(store.state)?.record ?? {};
    const again = () =>
      operator.begin({ version, change, ...reference(store.state, newerScript(store.state) ?? "") });
    ({
      accept: () => takeSeat(this.#page, operator.acceptChanges()),
      retry: () => store.change(set, { trouble: null }),
      "take back": () => this.#takeBack(turn),
      "leave lesson": () => this.#change(conversation.say, { text: "start" }),
      swap: () => store.change(conversation.recall),
      "start again": () => takeSeat(this.#page, again()),
    })[action]();
    focusLine();
  }

  /**
   * @template Detail
   * @param {(state: State, detail: Detail, stamp: Stamp) => State} change
   * @param {Detail} detail
   */
  #change(change, detail) {
    this.player.stop();
    this.#store.change(change, detail, stamp());
    focusLine();
  }

  #enter() {
    const store = this.#store;
    const [text, wasSecret] = [store.state.draft, isSecret(store.state)];
    if (this.paper.isPrinting) this.paper.finish();
    store.change(conversation.enter, wasSecret, stamp());
    if (isPlain(store.state))
      this.#page.ask("send", { text }).catch((error) => {
        if (!wasSecret && !store.state.draft) store.change(set, { draft: text });
        store.change(complain, error);
      });
    this.paper.feed();
  }

  /**
   * With no number it is the last line or, if that went wrong, the line that did the damage.
   * @param {number | null} [number]
   */
  #takeBack(number) {
    const { state } = this.#store;
    number ??= current(state)?.unsent.length ? null : culprit(turnsOf(state));
    this.player.stop();
    if (number) this.#store.change(conversation.takeBack, number, stamp());
    else this.#store.change(conversation.takeBackLast, stamp());
    focusLine();
    if (!this.#store.state.isSetAside) $("line").select();
  }

  #skip() {
    this.#page.operator.skip();
    if (this.paper.isPrinting) this.paper.finish();
  }

  #wireKeyboard() {
    const [store, line] = [this.#store, $("line")];
    $("keyboard").onsubmit = (event) => {
      event.preventDefault();
      if (!this.player.isPlaying && store.state.isOpen) this.#enter();
    };
    line.addEventListener("beforeinput", () => this.player.isPlaying && this.play());
    line.oninput = () => store.change(set, { draft: line.value });
    line.onkeydown = (event) => {
      const isUndo = event.key.toLowerCase() === "z" && !event.shiftKey && (event.ctrlKey || event.metaKey);
      if (isSecret(store.state) || event.isComposing) return;
      if (event.key === "ArrowUp") store.change(conversation.recall);
      else if (isUndo && !line.value) this.#takeBack();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", (event) => {
      if (store.state.route.view !== "room" || document.querySelector("dialog[open]")) return;
      if (event.key === "Escape") this.#skip();
      // Whatever has the focus, a letter is meant for ELIZA.
      const isForAField = targetOf(event).matches(
        "select, textarea, input:not([type=radio], [type=checkbox])",
      );
      if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !isForAField) focusLine();
    });
    $("roll").onclick = (event) => {
      const target = targetOf(event);
      const isFree = target.closest(".reply")
        ? document.activeElement !== $("why")
        : !target.closest("a, button, form");
      if (isFree && getSelection()?.isCollapsed) focusLine();
    };
  }

  #wireKeys() {
    const { store, operator, ask } = this.#page;
    /** @param {unknown} error */
    const fail = (error) => store.change(complain, error);
    /** @param {string} ending @param {(sheet: Sheet) => string} write */
    const save = (ending, write) => {
      const sheet = current(store.state);
      if (sheet) download(`${sheet.record ? "eliza" : "ctss"}.${ending}`, write(sheet));
    };
    $("play").onclick = () => this.play();
    $("skip").onclick = () => {
      this.#skip();
      focusLine();
    };
    $("take-back").onclick = () => this.#takeBack();
    $("hang-up").onclick = () => {
      operator.hangUp();
      this.paper.finish();
    };
    for (const key of /** @type {const} */ (["interrupt", "quit"])) {
      $(key).onclick = () => {
        this.paper.finish();
        focusLine();
        ask(key, {}).catch(fail);
      };
    }
    $("save-text").onclick = () => save("txt", asText);
    $("save-json").onclick = () => save("json", asJson);
    $("save-script").onclick = () =>
      operator.askAbout("taught", {}).then(({ text }) => download("taught script.txt", text), fail);
    $("paced").onchange = $("at-once").onchange = () => store.change(set, { isPaced: $("paced").checked });
  }
}

/** @param {State} state */
function describe(state) {
  const sheet = current(state);
  if (!state.isOnline) return "Calling the machine…";
  if (!state.isOpen || !sheet) return "The line is free";
  return sheet.record && !sheet.isGreeted ? `Starting the ELIZA of ${sheet.record.version}…` : title(sheet);
}

/** @param {State} state */
function showLoading({ wait }) {
  $("loading").hidden = !wait?.isLoading;
  if (!wait?.isLoading) return;
  $("loading-time").textContent =
    `A real 7094 takes ${Math.round(wait.seconds)} seconds to load this script.`;
  $("loading-bar").style.animationDuration = `${wait.seconds}s`;
  $("roll").scrollTop = $("roll").scrollHeight;
}
