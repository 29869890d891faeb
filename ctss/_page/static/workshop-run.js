// A program from the workshop at its typewriter, beside its source as Watch it think shows it.
// The machine keeps no place in the run. Each request says what has been typed, and how far it has come.

import { $, fill, make, targetOf } from "./dom.js";
import { messageOf } from "./state.js";
import { CodePane, GAP } from "./think-code.js";
import { oneAtATime } from "./transport.js";

/** @type {Record<string, string>} */
const REASONS = {
  start: "It stands at its first statement. Choose a line’s number to set a breakpoint there.",
  step: "The marked line is the next to run.",
  breakpoint: "It has stopped at a breakpoint.",
  watchpoint: "The marked line is about to change that variable.",
  input: "It waits for you to type a line.",
  exit: "It has ended. You can still go back.",
  crash: "It has crashed. Go back to see why.",
  limit: "It is paused.",
};

export class Running {
  #ask;
  /** @type {Run | null} */
  #run = null;
  /** How many of its lines have been read, and why it last stopped. */
  #read = 0;
  #reason = "start";
  #isGoing = false;
  #inTurn = oneAtATime();
  #code;

  /** @param {Page} page @param {(file: string, line: number) => void} edit */
  constructor({ ask }, edit) {
    this.#ask = ask;
    this.#code = new CodePane(
      (/** @type {Partial<Run>} */ details) => this.#request(details),
      (/** @type {string} */ file, /** @type {number} */ line) => {
        this.close();
        edit(file, line);
      },
    );
    this.#code.canEdit = true;
    this.#code.showSteps();
    $("run-panes").append(this.#code.element);
    this.#code.element.onclick = (event) => {
      const number = targetOf(event).closest(".think-source i")?.textContent;
      if (number) this.#toggle(`${this.#code.file}:${number}`);
    };
    $("run-break").onsubmit = (event) => {
      event.preventDefault();
      const place = $("run-place").value.trim();
      this.#toggle(/^\d+$/.test(place) ? `${this.#code.file}:${place}` : place);
      $("run-place").value = "";
    };
    $("run-keyboard").onsubmit = (event) => {
      event.preventDefault();
      this.#type($("run-line").value);
      $("run-line").value = "";
    };
    $("run-go").onclick = () => (this.#isGoing ? this.#setGoing(false) : this.#go());
    $("run-back").onclick = () => this.#request({ move: "back-continue" });
    $("run-close").onclick = () => this.close();
    $("run").onclose = () => $("run").open || this.close();
    $("run").onkeydown = (event) => {
      if (!targetOf(event).matches("input")) this.#code.press(event);
    };
  }

  /** @param {Work} work @param {string[]} lines are typed first @param {boolean} goes */
  open(work, lines, goes) {
    this.#run = { ...work, lines, at: 0, breakpoints: [] };
    [this.#read, this.#reason] = [0, "start"];
    this.#code.forget();
    fill($("run-paper"));
    fill($("run-told"), "Loading the program…");
    $("run").classList.add("opening");
    $("run").showModal();
    $("run-go").focus();
    if (goes) this.#go();
    else this.#request({});
  }

  close() {
    this.#run = null;
    this.#setGoing(false);
    $("run").close();
    fill($("run-paper"));
  }

  #go() {
    this.#setGoing(true);
    this.#request({ move: "continue" });
  }

  /** @param {boolean} isGoing */
  #setGoing(isGoing) {
    this.#isGoing = isGoing;
    $("run-go").textContent = isGoing ? "Pause" : "Continue";
  }

  /** After going back, it takes the place of what was typed then. @param {string} line */
  #type(line) {
    const run = this.#run;
    this.#inTurn(async () => {
      if (run !== this.#run || !run) return;
      run.lines = [...run.lines.slice(0, this.#isGoing || !run.at ? undefined : this.#read), line];
      this.#setGoing(true);
      await this.#send(run, { move: "continue" });
    });
  }

  /** @param {string} place */
  #toggle(place) {
    if (!this.#run) return;
    const others = this.#run.breakpoints.filter((other) => other !== place);
    this.#request({
      breakpoints: others.length < this.#run.breakpoints.length ? others : [...others, place],
    });
  }

  /** @param {Partial<Run>} details */
  #request(details) {
    const run = this.#run;
    this.#inTurn(() => (run && run === this.#run ? this.#send(run, details) : undefined));
  }

  /** @param {Run} run @param {Partial<Run>} details */
  async #send(run, details) {
    const rest = new Promise((resolve) => setTimeout(resolve, GAP));
    try {
      const view = await this.#ask("run", { ...run, files: this.#code.files, ...details });
      if (run !== this.#run) return;
      Object.assign(run, { at: view.at, level: view.level, breakpoints: view.breakpoints });
      this.#show(view);
    } catch (error) {
      run.lines = run.lines.slice(0, Math.max(this.#read, run.at ? 0 : 1));
      this.#setGoing(false);
      fill($("run-told"), messageOf(error));
    }
    await rest;
  }

  /** @param {Json} view */
  #show(view) {
    [this.#read, this.#reason] = [view.read, view.reason ?? this.#reason];
    if (view.reason === "limit" && this.#isGoing) this.#request({ move: "continue" });
    else if (view.reason) this.#setGoing(false);
    $("run").classList.remove("opening");
    fill($("run-told"), this.#isGoing ? "It is running…" : REASONS[this.#reason]);
    fill(
      $("run-paper"),
      view.paper.map((/** @type {Mark} */ { kind, text }) => make(`span.run-${kind}`, text)),
    );
    this.#code.show(view, view.at);
    for (const row of this.#code.element.querySelectorAll(".think-source pre > div"))
      row.classList.toggle(
        "stop",
        view.breakpoints.includes(`${this.#code.file}:${row.firstChild?.textContent}`),
      );
    fill($("run-stops"), view.breakpoints.join(", "));
    $("run-roll").scrollTop = $("run-roll").scrollHeight;
    if (view.reason === "input") $("run-line").focus();
  }
}
