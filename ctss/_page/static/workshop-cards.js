// An editor that knows the punched card: a ruler, tabs to the columns, and a mark at column 72.
// An unseen copy of the text lies under it, which sizes it and carries the numbers and the findings.

import { $, fill, make } from "./dom.js";
import { inColumns, kindOf, nextStop } from "./programs.js";

const READ_COLUMNS = 72;
/** @type {Record<string, string>} */
const FIELDS = { mad: "label      statement", fap: "label  op      operand       remark" };
const RULER = Array.from({ length: 8 }, (_, n) => `····+···${n + 1}0`).join("");

export class Cards {
  #file = "";
  /** @type {Finding[]} */
  #findings = [];
  #isLeaving = false;

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    const area = $("cards-text");
    area.oninput = () => {
      if (area.value.includes("\t")) {
        const caret = inColumns(this.#file, area.value.slice(0, area.selectionEnd)).length;
        area.value = inColumns(this.#file, area.value);
        area.setSelectionRange(caret, caret);
      }
      const hasMoved = area.value.split("\n").length !== $("cards-lines").childElementCount;
      this.mark(this.#findings.filter(({ line }) => !hasMoved && line !== this.#caret.line));
      onEdit(area.value);
    };
    area.onkeydown = (event) => this.#press(event);
    area.onkeyup = area.onclick = () => this.#showCaret();
  }

  /** @param {string} file @param {string} text */
  show(file, text) {
    if (file === this.#file && text === $("cards-text").value) return;
    if (file !== this.#file) $("deck").scrollTo(0, 0);
    this.#file = file;
    $("cards-text").value = text;
    $("cards-text").setSelectionRange(0, 0);
    fill($("cards-ruler"), make("div", RULER), make("div", FIELDS[kindOf(file)] ?? " "));
    this.mark([]);
  }

  /** @param {Finding[]} findings */
  mark(findings) {
    this.#findings = findings;
    /** @param {string} line */
    const card = (line) =>
      make(
        "div",
        line.slice(0, READ_COLUMNS) || " ",
        line.slice(READ_COLUMNS).trim() && make("s", line.slice(READ_COLUMNS)),
      );
    const cards = $("cards-text").value.split("\n").map(card);
    for (const { line, severity, message } of findings) {
      cards[line - 1]?.classList.add(severity);
      if (cards[line - 1]) cards[line - 1].dataset.finding ??= message;
    }
    fill($("cards-lines"), cards);
    this.#showCaret();
  }

  /** By default, to where the line's text begins. @param {number} number @param {number} [column] */
  goTo(number, column) {
    const lines = $("cards-text").value.split("\n");
    const line = lines[number - 1] ?? "";
    const start = lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const caret = start + Math.min(column ? column - 1 : Math.max(line.search(/\S/), 0), line.length);
    $("cards-text").focus({ preventScroll: true });
    $("cards-text").setSelectionRange(caret, caret);
    this.#showCaret();
    const card = $("cards-lines").children[number - 1];
    if (card instanceof HTMLElement) $("deck").scrollTop = card.offsetTop - $("deck").clientHeight / 3;
    $("deck").scrollIntoView({ block: "nearest" });
  }

  get #caret() {
    const lines = $("cards-text").value.slice(0, $("cards-text").selectionStart).split("\n");
    return { line: lines.length, column: lines[lines.length - 1].length + 1 };
  }

  #showCaret() {
    const { line, column } = this.#caret;
    $("cards-lines").querySelector(".here")?.classList.remove("here");
    $("cards-lines").children[line - 1]?.classList.add("here");
    $("cards-place").textContent = `Line ${line}, column ${column}`;
  }

  /** After Esc, Tab leaves the editor. @param {KeyboardEvent} event */
  #press(event) {
    const isTab = event.key === "Tab" && !event.shiftKey && !this.#isLeaving;
    this.#isLeaving = event.key === "Escape";
    if (!isTab) return;
    event.preventDefault();
    const column = this.#caret.column - 1;
    // Only this old command leaves Undo working.
    document.execCommand("insertText", false, " ".repeat(nextStop(this.#file, column) - column));
  }
}
