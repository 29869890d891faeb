// Types the prompts of the 1966 paper, each when the last reply has been printed.

import { PROMPTS } from "./prompts.js";
import { set } from "./state.js";

const KEYSTROKE = 45; // milliseconds, as are the next
const READING = 700;
const BETWEEN_LINES = 80; // keeps within the server's limit on rate

export class Player {
  #store;
  /** @type {string[]} */
  #left = [];
  #timer = 0;
  #enter = () => {};

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.#store = store;
  }

  get isPlaying() {
    return this.#left.length > 0;
  }

  /** @param {() => void} enter sends the line that is in the keyboard */
  start(enter) {
    this.#enter = enter;
    this.#left = PROMPTS.map(({ say }) => say);
  }

  stop() {
    const wasTyping = this.#timer && this.#left[0].startsWith(this.#store.state.draft);
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#left = [];
    if (wasTyping) this.#store.change(set, { draft: "" });
  }

  /** The program is waiting for a line. */
  cue() {
    if (this.isPlaying && !this.#timer)
      this.#timer = setTimeout(() => this.#type(1), this.#store.state.isPaced ? READING : BETWEEN_LINES);
  }

  /** @param {number} length */
  #type(length) {
    const [prompt] = this.#left;
    const { isPaced } = this.#store.state;
    this.#store.change(set, { draft: isPaced ? prompt.slice(0, length) : prompt });
    if (isPaced && length <= prompt.length) {
      this.#timer = setTimeout(() => this.#type(length + 1), KEYSTROKE);
    } else {
      this.#timer = 0;
      this.#left.shift();
      this.#enter();
    }
  }
}
