// A change to a program's source, shown as the lines that went and the lines that came.

import { count, make } from "./dom.js";

const MOST_LINES = 300; // of one file

/** @param {Change} change @param {Sources} sources */
export function showChange(change, sources) {
  return Object.entries(change).map(([name, edits]) => {
    const old = sources.files[name] ?? [];
    /** @param {"del" | "ins"} tag @param {string} text @param {number} [number] */
    const line = (tag, text, number) => make("div", make("i", `${number ?? ""}`), make(tag, text || " "));
    const lines = (edits ?? []).flatMap(([start, end, added]) => [
      ...old.slice(start, end).map((text, n) => line("del", text, start + n + 1)),
      ...added.map((text) => line("ins", text)),
    ]);
    const more = lines.length - MOST_LINES;
    return make(
      "section.change",
      make("h4", name, !edits && " is removed", edits && !old.length && " is new"),
      edits &&
        make("pre", lines.slice(0, MOST_LINES), more > 0 && make("div", `and ${count(more, "line")} more`)),
    );
  });
}
