// @ts-nocheck: older than the check
// The program: its calls, its source, the variables of one line, and beneath them the 7094 itself.

import { between, button, count, fill, make } from "./dom.js";
import { glosses, REGISTERS } from "./think-words.js";

/** Milliseconds between requests, which is as fast as the server lets a page ask. */
export const GAP = 70;
const MAD_REMARK = /^ {10,11}R( |\*|$)/;
const MOVES = { s: "step", o: "over", b: "back" }; // by their keys
const MARGIN = 40; // pixels that are kept in sight above and below the marked line

/** Scroll a pane, and never the page around it, until one of its elements can be seen. */
function reveal(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top + MARGIN || inner.bottom > outer.bottom - MARGIN)
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}

export class CodePane {
  /** Null for a program that has been put in an ELIZA's place. */
  version = null;
  canEdit = false;
  #line = 0;
  #sources = new Map();
  #file = null;
  #title = make("h3");
  #calls = make("div.think-calls");
  #source = Object.assign(make("div.think-source"), { tabIndex: 0 });
  #gloss = make("p.think-gloss");
  #variables = make("div.think-variables");
  #instructions = make("pre.think-instructions");
  #registers = make("dl.think-registers");
  #count = make("span.think-count");

  /** `request` is given a move, a level to look from or a changed variable. `edit` is given a file and a line. */
  constructor(request, edit, ...more) {
    Object.assign(this, { request, edit });
    const key = (name, text, title) =>
      Object.assign(
        button("think-key", () => request({ move: name }), text),
        { title },
      );
    this.machine = make(
      "details.think-machine",
      make("summary", "Down to the machine ", this.#count),
      make(
        "div.think-keys",
        key("back-instruction", "Instruction back", "Undo one instruction of the 7094"),
        key("instruction", "One instruction", "Run one instruction of the 7094"),
      ),
      make("div.think-hardware", this.#instructions, this.#registers),
    );
    this.machine.ontoggle = () => this.element.closest("dialog").classList.toggle("deep", this.machine.open);
    this.out = key("out", "Step out", "Run until this routine has returned");
    this.#source.setAttribute("role", "region");
    this.#source.setAttribute("aria-label", "The program’s source");
    this.element = make(
      "section.think-code",
      this.#title,
      make("div.think-listing", this.#calls, this.#source),
      make(
        "details.think-stepping",
        make("summary", "Step through the source"),
        make(
          "div.think-keys",
          key("back-over", "Back over", "Back one line of this routine"),
          key("back", "Step back", "Back one line, going into calls (B)"),
          key("step", "Step", "On one line, going into calls (S)"),
          key("over", "Step over", "On one line of this routine (O)"),
          this.out,
          more,
        ),
      ),
      make("div.think-line", this.#gloss, this.#variables),
      this.machine,
    );
    new ResizeObserver(() => this.#revealLine()).observe(this.#source);
  }

  get file() {
    return this.#file;
  }

  showSteps() {
    this.element.querySelector(".think-stepping").open = true;
  }

  /** Obey the key, if it is one of the pane's. */
  press(event) {
    const letter = event.key.toLowerCase();
    if (!(letter === "e" || letter in MOVES) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault(); // or an E would be typed in the editor
    if (letter === "e") this.#editLine();
    else this.request({ move: MOVES[letter] });
  }

  #editLine() {
    if (this.canEdit && this.#file) this.edit(this.#file.split("/").at(-1), this.#line);
  }

  get files() {
    return [...this.#sources.keys()];
  }

  forget() {
    this.#sources.clear();
    this.#file = null;
  }

  show(view, instructionsRun) {
    const frame = view.frames[view.level];
    const hadFocus = document.activeElement?.closest(".think-calls, .think-variables");
    if (view.source) this.#sources.set(frame.file, view.source);
    const whose = { 1965: "Weizenbaum’s program", 1966: "Our program" }[this.version] ?? "The program";
    fill(
      this.#title,
      frame.language ? `${whose}, in ${frame.language}` : whose,
      " ",
      make("code", frame.file),
    );
    this.out.hidden = view.level === view.frames.length - 1 && document.activeElement !== this.out;
    this.#showCalls(view);
    this.#showSource(frame);
    this.#showVariables(view.variables);
    this.#showMachine(view, instructionsRun);
    if (!frame.file) this.machine.open = true;
    if (hadFocus) this.#calls.querySelector("[aria-current=true]").focus({ preventScroll: true });
  }

  #showCalls({ frames, level }) {
    const call = ({ routine, line }, n) => {
      const element = button(
        "think-call",
        () => this.request({ level: n }),
        routine,
        line && make("small", ` ${line}`),
      );
      element.setAttribute("aria-current", n === level);
      return element;
    };
    const edit = button("link.think-edit", () => this.#editLine(), "Edit this line");
    edit.title = "Open this line in the workshop (E)";
    fill(
      this.#calls,
      this.canEdit && frames[level].file && edit,
      make("span", "In"),
      between(frames.map(call).reverse(), " › "),
    );
  }

  #showSource({ file, line, last, language }) {
    const lines = this.#sources.get(file) ?? [];
    this.#line = line;
    if (file !== this.#file) {
      const isRemark = (text) => (language === "MAD" ? MAD_REMARK.test(text) : text[0] === "*");
      const row = (text, n) => make(isRemark(text) ? "div.remark" : "div", make("i", String(n + 1)), text);
      fill(
        this.#source,
        file ? make("pre", lines.map(row)) : make("p", "There is no source for this routine."),
      );
      this.#file = file;
    }
    for (const row of this.#source.querySelectorAll("[aria-current]")) row.removeAttribute("aria-current");
    for (const row of [...this.#source.firstChild.children].slice(line - 1, last))
      row.setAttribute("aria-current", "true");
    this.#revealLine();
    const gloss = ([term, meaning]) => make("span", make("code", term), " ", meaning);
    fill(this.#gloss, between(glosses(lines.slice(line - 1, last), language).map(gloss), " "));
  }

  #revealLine() {
    const row = this.#source.querySelector("[aria-current]");
    if (row) reveal(this.#source, row);
  }

  #showVariables(variables) {
    const variable = ({ name, text, octal }) => {
      const value = make("span.think-value", text);
      const element = button(
        "think-variable",
        () => this.request({ changed: name }),
        make("b", name),
        value,
        make("small", octal),
      );
      return Object.assign(element, { title: `Go back to where ${name} last changed` });
    };
    const hint = variables.length
      ? "Before this line runs. Choose one to see what last changed it."
      : "This line names no variable.";
    fill(this.#variables, variables.map(variable), make("p", hint));
  }

  #showMachine({ instructions, registers }, instructionsRun) {
    const instruction = ({ at, word, text, name, is_next: isNext }) => {
      const row = make("div", make("i", at), make("i.think-octal", word), text.padEnd(17), name);
      if (isNext) row.setAttribute("aria-current", "true");
      return row;
    };
    const register = ([name, value]) =>
      Object.assign(make("div", make("dt", name), make("dd", value)), { title: REGISTERS[name] });
    fill(this.#instructions, instructions.map(instruction));
    fill(this.#registers, Object.entries(registers).map(register));
    fill(this.#count, `${count(instructionsRun, "instruction")} in`);
  }
}
