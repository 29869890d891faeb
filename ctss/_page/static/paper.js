// The fanfold paper, and the printing on it. It is paced by the clock, as hidden tabs slow their timers.

import { $, make, unseen } from "./dom.js";
import { asPrinted } from "./sheets.js";

const CHARACTERS_A_SECOND = 15;
const LONGEST_BACKLOG = 4000; // characters; beyond this the paper catches up at once
const MOST_MARKS = 3100; // a conversation has at most 1,000 turns of three
const MOST_SPOKEN = 20;
/** @type {Record<string, string>} */
const SPEAKERS = { said: "You: ", greeting: "ELIZA: ", reply: "ELIZA: ", notice: "Note: ", fault: "Fault: " };
const FLOWING = ["system", "command", "printed", "typed"]; // these may begin or end in the middle of a line
const PACED = ["greeting", "reply", "printed"];
const LOGIN = ["system", "command"];

/** @typedef {{ mark: PaperMark, left: string, element: HTMLElement, ink: Text }} Job */

export class Paper {
  isPaced = true;
  pacesLogin = false;
  /** @type {Job[]} */
  #queue = [];
  #timer = 0;
  #printedAt = 0;

  /**
   * @param {(mark: PaperMark, element: HTMLElement) => void} onMark is called once a mark is printed
   * @param {() => void} onRest is called when printing stops
   */
  constructor(onMark, onRest) {
    this.onMark = onMark;
    this.onRest = onRest;
  }

  get isPrinting() {
    return this.#queue.length > 0;
  }

  /** Whether the visitor is looking at the last lines. */
  get isAtFoot() {
    const roll = $("roll");
    return roll.scrollHeight - roll.scrollTop - roll.clientHeight < 60;
  }

  /** @param {PaperMark[]} marks */
  replace(marks) {
    $("paper").replaceChildren();
    $("spoken").replaceChildren();
    this.#queue = marks.map(jobFor);
    this.finish();
    this.feed();
  }

  /** @param {PaperMark[]} marks */
  print(marks) {
    if (!this.isPrinting) this.#printedAt = performance.now();
    this.#queue.push(...marks.map(jobFor));
    marks.forEach(speak);
    const backlog = this.#queue.reduce((sum, job) => sum + job.left.length, 0);
    if (backlog > LONGEST_BACKLOG) this.finish();
    else this.#advance();
  }

  /** Print all that is waiting, at once. */
  finish() {
    this.#advance(Infinity);
  }

  feed() {
    $("roll").scrollTop = $("roll").scrollHeight;
  }

  #advance(now = this.isPaced ? performance.now() : Infinity) {
    clearTimeout(this.#timer);
    const isFollowing = this.isAtFoot;
    while (this.isPrinting && this.#strike(this.#queue[0], now)) {
      const [{ mark, element }] = this.#queue.splice(0, 1);
      this.onMark(mark, element);
    }
    while ($("paper").childElementCount > MOST_MARKS) $("paper").firstChild?.remove();
    if (this.isPrinting) this.#timer = setTimeout(() => this.#advance(), 30);
    else this.onRest();
    if (isFollowing) this.feed();
  }

  /**
   * Print as much of a job as is due by `now`. True if that was all of it.
   * @param {Job} job @param {number} now
   */
  #strike(job, now) {
    const { kind } = job.mark;
    if (!job.element.isConnected) $("paper").append(job.element);
    let due = job.left.length;
    if (now !== Infinity && (PACED.includes(kind) || (this.pacesLogin && LOGIN.includes(kind)))) {
      const each = 1000 / CHARACTERS_A_SECOND;
      due = Math.min(due, Math.floor((now - this.#printedAt) / each));
      this.#printedAt += due * each;
    }
    job.ink.appendData(job.left.slice(0, due));
    job.left = job.left.slice(due);
    moveBall(job.left ? job.ink.length - job.ink.data.lastIndexOf("\n") - 1 : 0);
    return !job.left;
  }
}

/** @param {number} column */
export function moveBall(column) {
  $("ball").style.setProperty("--column", String(column));
}

/** @param {PaperMark} mark @returns {Job} */
function jobFor(mark) {
  const { kind } = mark;
  const tag = kind === "reply" ? "button" : FLOWING.includes(kind) ? "span" : "p";
  const ink = new Text();
  const element = make(`${tag}.mark.${kind}`, kind in SPEAKERS && unseen(SPEAKERS[kind]), ink);
  return { mark, left: asPrinted(mark), element, ink };
}

/**
 * A screen reader is given whole lines and spared the login. Faults reach it as alerts.
 * @param {Mark} mark
 */
function speak({ kind, text }) {
  if (![...PACED, "notice"].includes(kind)) return;
  $("spoken").append(make("p", (SPEAKERS[kind] ?? "") + text.slice(0, 1000)));
  if ($("spoken").childElementCount > MOST_SPOKEN) $("spoken").firstChild?.remove();
}
