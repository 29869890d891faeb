// "Watch it think": one turn in the source debugger, over the rest of the page, at the address #room?think=3
// The machine keeps no place in the turn. Each request says where it is, so any server can answer it.

import { $, fill, make, targetOf } from "./dom.js";
import { current, turnsOf } from "./sheets.js";
import { messageOf, set } from "./state.js";
import { CodePane, GAP } from "./think-code.js";
import { ListsPane } from "./think-lists.js";
import { Slider } from "./think-slider.js";
import { STAGES } from "./think-words.js";
import { Offline } from "./transport.js";

const OFFLINE = "The machine does not answer. This will carry on from here when it does.";
const MOST_WAITING = 4;
const LINE_PACE = 700; // milliseconds
/** @param {string} text */
const readingTime = (text) => 900 + 32 * text.length;

/** @typedef {{ stage: keyof STAGES, kind: string, text: string, at: number }} Scene */
/**
 * @typedef {{ scenes: Scene[], fault: number | null, cause: number | null, note: string, say: string, reply: string, version: any }} Outline
 */
/**
 * @typedef {{ turn: number, place: number[] | null, level: number | null, outline?: Outline, seeksCause?: boolean }} Watched
 */

export class Thinking {
  #page;
  /** @type {Watched | null} */
  #watched = null;
  /** @type {Partial<Think>[]} */
  #waiting = [];
  #isAsking = false;
  /** A timer, or null if it is not playing. @type {number | null} */
  #playing = null;
  /** @type {Element | null} */
  #opener = null;
  #slider = new Slider((/** @type {number} */ scene) => this.#goToScene(scene));
  #lists = new ListsPane();
  #pace = make("select", new Option("the story", "story"), new Option("line by line", "lines"));
  #code = new CodePane(
    (/** @type {Partial<Think>} */ details) => this.#byHand(details),
    (/** @type {string} */ file, /** @type {number} */ line) =>
      this.#page.router.go("workshop", {
        sheet: this.#page.store.state.current ?? "",
        file,
        line: `${line}`,
      }),
    make("label.think-pace", "Play follows ", this.#pace),
  );

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    $("think-story").before(this.#slider.element);
    fill($("think-panes"), this.#lists.element, this.#code.element);
    page.store.watch(
      ({ route, fed, isOnline }) => [route.wanted.think, fed, isOnline],
      (state) => this.#follow(state),
    );
    $("think-close").onclick = () => $("think").close();
    $("think-back").onclick = () => this.#turnScene(-1);
    $("think-next").onclick = () => this.#turnScene(1);
    $("think-play").onclick = () => (this.#playing === null ? this.#play() : this.#pause());
    $("think-cause").onclick = () => this.#goToCause();
    $("think").onkeydown = (event) => this.#press(event);
    $("think").onclose = () => this.#watched && !$("think").open && page.router.leaveFor("room");
  }

  /** After a reload, or on another server, it opens again where it was. @param {State} state */
  #follow(state) {
    const { route, watched: kept, isOnline } = state;
    const turn = route.view === "room" ? Number(route.wanted.think) : 0;
    if (!turnsOf(state)[turn - 1]) {
      if (turn) this.#page.router.amend({});
      return this.#close();
    }
    if (!isOnline) return this.#watched && this.#fail(new Offline());
    if (this.#watched?.turn === turn) return this.#request({ outline: true });
    this.#open({
      turn,
      place: kept?.sheet === state.current && kept.turn === turn ? kept.place : null,
      level: null,
    });
  }

  /** @param {Watched} watched */
  #open(watched) {
    this.#pause();
    this.#watched = watched;
    this.#waiting = [];
    this.#code.forget();
    $("think").classList.add("opening");
    fill($("think-told"), "Taking the turn again, on a copy of your machine…");
    fill($("think-remark"));
    if (!$("think").open) {
      this.#opener = document.activeElement;
      $("think").showModal();
    }
    $("think-next").focus();
    this.#request({ outline: true });
  }

  /** It keeps none of the visitor's words. */
  #close() {
    if (!this.#watched) return;
    this.#pause();
    this.#watched = null;
    this.#page.store.change(set, { watched: null });
    $("think").close();
    for (const part of $("think").querySelectorAll(
      ".think-exchange, .think-told, .think-lists-body, .think-variables, .think-registers",
    ))
      fill(part);
    if (this.#opener instanceof HTMLElement) this.#opener.focus();
  }

  // Asking

  /** @param {Partial<Think>} details */
  #request(details) {
    if (details.place) this.#waiting = this.#waiting.filter((earlier) => earlier.outline);
    if (this.#waiting.length < MOST_WAITING) this.#waiting.push(details);
    if (!this.#isAsking) this.#askInTurn();
  }

  async #askInTurn() {
    this.#isAsking = true;
    $("think").ariaBusy = "true";
    while (this.#waiting.length && this.#watched) {
      const [asker, [details]] = [this.#watched, this.#waiting.splice(0, 1)];
      const rest = new Promise((resolve) => setTimeout(resolve, GAP));
      try {
        const view = await this.#ask(asker, details);
        if (asker === this.#watched) this.#show(asker, view, details);
      } catch (error) {
        if (asker === this.#watched) this.#fail(error);
      }
      await rest;
    }
    this.#isAsking = false;
    $("think").ariaBusy = "false";
  }

  /**
   * A turn is opened at its fault or its cause, or else once there is a list to see.
   * @param {Watched} watched @param {Partial<Think>} details
   */
  async #ask({ turn, place, level, seeksCause }, details) {
    const ask = (/** @type {Partial<Think>} */ more) =>
      this.#page.operator.askAbout("think", { turn, place, level, files: this.#code.files, ...more });
    const view = await ask(details);
    if (place) return view;
    const { scenes, fault, cause } = /** @type {Outline} */ (view.outline);
    const first = (seeksCause ? cause : null) ?? fault ?? (view.lists.length && scenes.length > 2 ? 1 : 0);
    return first === view.place[0] ? view : ask({ place: [first, 0], level: null, outline: true });
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#pause();
    this.#waiting = [];
    if (this.#watched?.outline) this.#slider.show(this.#watched.place);
    else fill($("think-told"));
    fill($("think-remark"), error instanceof Offline ? OFFLINE : messageOf(error));
  }

  // Showing

  /** @param {Watched} watched @param {Json} view @param {Partial<Think>} asked */
  #show(watched, view, asked) {
    const { store } = this.#page;
    const outline = /** @type {Outline} */ (view.outline ?? watched.outline);
    const [number, offset] = view.place;
    const scene = outline.scenes[number];
    const [told, story, toCause] = [$("think-told"), $("think-story"), $("think-cause")];
    Object.assign(watched, { outline, place: view.place, level: view.level });
    store.change(set, {
      watched: { sheet: store.state.current ?? "", turn: watched.turn, place: view.place },
    });
    if (view.outline) this.#begin(outline);
    $("think").dataset.stage = scene.stage;
    story.dataset.kind = scene.kind;
    story.classList.toggle("past", offset > 0);
    fill($("think-stage"), make("b", STAGES[scene.stage].name), " ", STAGES[scene.stage].meaning);
    const pieces = scene.text
      .split("`")
      .map((piece, n) => (n % 2 ? make("code", piece) : piece.replaceAll("'", "’")));
    if (make("p", pieces).textContent !== told.textContent) fill(told, pieces);
    const [isEarlier, { cause, fault }] = [this.#culprit(watched) !== watched.turn, outline];
    const isDamaged = isEarlier || (cause !== null && number > cause && fault === null);
    toCause.textContent = isEarlier || cause !== null ? "Go back to the cause" : "Go back to just before";
    if (document.activeElement === toCause) $("think-next").focus();
    toCause.hidden = number !== fault && !isDamaged;
    fill(
      $("think-remark"),
      asked.changed ? `The marked line is about to change ${asked.changed}.` : outline.note,
    );
    if (!this.#waiting.some((later) => later.place)) this.#slider.show(view.place);
    this.#lists.show(view.lists, scene.stage, Boolean(asked.place || asked.outline));
    this.#code.show(view, scene.at + offset);
    if (this.#playing !== null) this.#playOn();
  }

  /** @param {Outline} outline */
  #begin(outline) {
    $("think").classList.remove("opening");
    fill($("think-exchange"), make("p.think-said", outline.say), make("p.think-reply", outline.reply));
    this.#slider.layOut(outline.scenes);
    this.#code.version = outline.version;
    const { state } = this.#page.store;
    this.#code.canEdit =
      state.site.workshop && state.site.ctss && Boolean(outline.version || current(state)?.record?.change);
  }

  // Moving

  /** The turn that did the damage. @param {Watched} watched */
  #culprit({ turn }) {
    return turnsOf(this.#page.store.state)[turn - 1]?.cause ?? turn;
  }

  #goToCause() {
    const watched = this.#watched;
    if (!watched?.outline) return;
    const [turn, { cause, fault }] = [this.#culprit(watched), watched.outline];
    if (turn === watched.turn) return this.#goToScene(cause ?? Number(fault) - 1);
    this.#page.router.amend({ think: String(turn) });
    this.#open({ turn, place: null, level: null, seeksCause: true });
  }

  /** @param {Partial<Think>} details */
  #byHand(details) {
    this.#pause();
    if (this.#watched?.outline) this.#request(details);
  }

  /** @param {number} number */
  #goToScene(number) {
    if (!this.#watched?.outline) return;
    const place = [Math.max(0, Math.min(number, this.#watched.outline.scenes.length - 1)), 0];
    this.#slider.show(place);
    this.#byHand({ place, level: null });
  }

  /** From the middle of a scene, Back goes to its beginning. @param {number} by */
  #turnScene(by) {
    const [number, offset] = this.#slider.place;
    this.#goToScene(number + (by < 0 && offset ? 0 : by));
  }

  get #scene() {
    return this.#watched?.place?.[0] ?? 0;
  }

  get #isAtEnd() {
    return this.#scene + 1 === this.#watched?.outline?.scenes.length;
  }

  get #onward() {
    return this.#pace.value === "lines" ? { move: "over" } : { place: [this.#scene + 1, 0], level: null };
  }

  #play() {
    if (!this.#watched?.outline) return;
    $("think-play").textContent = "Pause";
    this.#playing = 0;
    this.#request(this.#isAtEnd ? { place: [0, 0], level: null } : this.#onward);
  }

  #playOn() {
    clearTimeout(this.#playing ?? 0);
    if (this.#isAtEnd) return this.#pause();
    const wait = this.#pace.value === "lines" ? LINE_PACE : readingTime($("think-told").textContent ?? "");
    this.#playing = setTimeout(() => this.#request(this.#onward), wait);
  }

  #pause() {
    clearTimeout(this.#playing ?? 0);
    this.#playing = null;
    $("think-play").textContent = "Play";
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, () => void>} */
    const keys = {
      arrowleft: () => this.#turnScene(-1),
      arrowright: () => this.#turnScene(1),
      p: () => $("think-play").click(),
    };
    const action = keys[event.key.toLowerCase()];
    const hasOwnKeys = targetOf(event).matches(
      event.key.startsWith("Arrow") ? "input, select, .think-source" : "select",
    );
    if (hasOwnKeys || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!action) return this.#code.press(event);
    event.preventDefault();
    action();
  }
}
