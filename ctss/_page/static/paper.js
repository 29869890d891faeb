// The fanfold paper, and the printing on it. It is paced by the clock, as hidden tabs slow their timers.

import { $, make, unseen } from "./dom.js";

const CHARACTERS_A_SECOND = 15;
const HURRY = 12; // times as fast, for the login
const LONGEST_BACKLOG = 4000; // characters; beyond this the paper catches up at once
const MOST_MARKS = 3100; // a conversation has at most 1,000 turns of three
const MOST_SPOKEN = 20;
const SPEAKERS = { said: "You: ", greeting: "ELIZA: ", reply: "ELIZA: ", notice: "Note: ", fault: "Fault: " };
const FLOWING = ["system", "command", "printed", "typed"]; // these may begin or end in the middle of a line
const UNPACED = ["said", "typed", "notice", "fault", "branch"];
const LOGIN = ["system", "command"];

export class Paper {
  isPaced = true;
  hurriesLogin = true;
  #queue = [];
  #timer = null;
  #printedAt = 0;

  /** `onMark` gets each mark and its element once it is printed; `onRest` is called when printing stops. */
  constructor({ onMark, onRest }) {
    Object.assign(this, { onMark, onRest });
  }

  get isPrinting() {
    return this.#queue.length > 0;
  }

  replace(marks) {
    this.#queue = [];
    $("paper").replaceChildren();
    $("spoken").replaceChildren();
    marks.forEach((mark) => this.#enqueue(mark));
    this.finish();
    this.feed();
  }

  print(mark) {
    if (!this.isPrinting) this.#printedAt = performance.now();
    this.#enqueue(mark);
    speak(mark);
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

  #enqueue(mark) {
    this.#queue.push({ mark, left: asPrinted(mark) });
  }

  #advance(now = this.isPaced ? performance.now() : Infinity) {
    clearTimeout(this.#timer);
    const roll = $("roll");
    const isFollowing = roll.scrollHeight - roll.scrollTop - roll.clientHeight < 60;
    while (this.isPrinting && this.#strike(this.#queue[0], now)) {
      const { mark, element } = this.#queue.shift();
      this.onMark(mark, element);
    }
    while ($("paper").childElementCount > MOST_MARKS) $("paper").firstChild.remove();
    if (this.isPrinting) this.#timer = setTimeout(() => this.#advance(), 30);
    else this.onRest();
    if (isFollowing) this.feed();
  }

  /** Print as much of a job as is due by `now`. True if that was all of it. */
  #strike(job, now) {
    const { kind } = job.mark;
    if (!job.element) {
      job.ink = new Text();
      job.element = make(`${tagFor(kind)}.mark.${kind}`, kind in SPEAKERS && unseen(SPEAKERS[kind]), job.ink);
      $("paper").append(job.element);
    }
    let due = job.left.length;
    if (now !== Infinity && !UNPACED.includes(kind)) {
      const each = 1000 / CHARACTERS_A_SECOND / (this.hurriesLogin && LOGIN.includes(kind) ? HURRY : 1);
      due = Math.min(due, Math.floor((now - this.#printedAt) / each));
      this.#printedAt += due * each;
    }
    job.ink.appendData(job.left.slice(0, due));
    job.left = job.left.slice(due);
    moveBall(job.left ? job.ink.length - job.ink.data.lastIndexOf("\n") - 1 : 0);
    return !job.left;
  }
}

export function asText(marks) {
  const piece = (mark) => {
    if (FLOWING.includes(mark.kind)) return asPrinted(mark);
    if (mark.kind === "branch") return "";
    return ["notice", "fault"].includes(mark.kind) ? `[${mark.text}]\n` : `${mark.text}\n`;
  };
  return marks.map(piece).join("");
}

export function moveBall(column) {
  $("ball").style.setProperty("--column", column);
}

const tagFor = (kind) => (kind === "reply" ? "button" : FLOWING.includes(kind) ? "span" : "p");

function asPrinted({ kind, text }) {
  return text.replaceAll("\r", "") + (kind === "command" || kind === "typed" ? "\n" : "");
}

/** A screen reader is given whole lines and spared the login. Faults reach it as alerts. */
function speak({ kind, text }) {
  if (!["greeting", "reply", "printed", "notice"].includes(kind)) return;
  $("spoken").append(make("p", (SPEAKERS[kind] ?? "") + text.slice(0, 1000)));
  if ($("spoken").childElementCount > MOST_SPOKEN) $("spoken").firstChild.remove();
}
