// Patterns and templates, with each part in a colour and number of its own.

import { between, make, unseen } from "./dom.js";

const COLOURS = 6;

export const terms = (pattern) => pattern.match(/\([^)]*\)|\S+/g) ?? [];
export const isNumber = (word) => /^\d+$/.test(word);
/** The programs and the checker space a rule differently. */
export const sameRule = (one, other) => one.replaceAll(" ", "") === other.replaceAll(" ", "");

export function part(tag, number, ...children) {
  return make(`${tag}.part.colour-${(number - 1) % COLOURS}`, children);
}

/** `showTerm` gives what to show for a term. */
export function showPattern(pattern, showTerm = (text) => text) {
  const term = (text, n) => part("span", n + 1, unseen(`part ${n + 1}: `), showTerm(text));
  return make("span.pattern", between(terms(pattern).map(term), " "));
}

/** `fillIn` gives what to show for a part's number. */
export function showTemplate(template, fillIn = (number) => [unseen("part "), String(number)]) {
  const pieces = template.split(/([\w'$+-]+)/);
  return pieces.map((piece) =>
    isNumber(piece) ? part("span", Number(piece), fillIn(Number(piece))) : piece,
  );
}

export function meaning(term) {
  if (term === "0") return "any words";
  if (isNumber(term)) return term === "1" ? "one word" : `${term} words`;
  if (/^[+$][A-Z]/.test(term)) return "the script’s own marker";
  if (term.startsWith("(*")) return "one of these";
  return term.startsWith("(/") ? "a word so tagged" : "this word";
}
