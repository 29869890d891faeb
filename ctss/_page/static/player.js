// Types the prompts of the 1966 paper, each when the last reply has been printed.

import { $ } from "./dom.js";
import { moveBall } from "./paper.js";
import { PROMPTS } from "./prompts.js";

const KEYSTROKE = 45; // milliseconds, as are the next
const READING = 700;
const BETWEEN_LINES = 80; // keeps within the server's limit on rate

export class Player {
  #left = [];
  #timer = null;

  constructor(paper) {
    this.paper = paper;
  }

  get isPlaying() {
    return this.#left.length > 0;
  }

  /** `enter` sends the line that is in the keyboard. */
  start(enter) {
    this.enter = enter;
    this.#left = [...PROMPTS];
  }

  stop() {
    if (this.#timer) $("line").value = "";
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#left = [];
  }

  /** The program is waiting for a line. */
  cue() {
    if (this.isPlaying && !this.#timer) {
      this.#timer = setTimeout(() => this.#type(1), this.paper.isPaced ? READING : BETWEEN_LINES);
    }
  }

  #type(length) {
    const [prompt] = this.#left;
    $("line").value = this.paper.isPaced ? prompt.slice(0, length) : prompt;
    moveBall(length);
    if (this.paper.isPaced && length <= prompt.length) {
      this.#timer = setTimeout(() => this.#type(length + 1), KEYSTROKE);
    } else {
      this.#timer = null;
      this.#left.shift();
      this.enter();
    }
  }
}
