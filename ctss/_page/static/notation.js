// Patterns and templates, with each part in a colour and number of its own.

import { between, make, unseen } from "./dom.js";

const COLOURS = 6;

/** @param {string} pattern @returns {string[]} */
export const terms = (pattern) => pattern.match(/\([^)]*\)|\S+/g) ?? [];
/** @param {string} word */
const isNumber = (word) => /^\d+$/.test(word);
/**
 * The programs and the checker space a rule differently.
 * @param {string} one @param {string} other
 */
export const sameRule = (one, other) => one.replaceAll(" ", "") === other.replaceAll(" ", "");

/** @param {string} tag @param {number} number @param {Child[]} children */
export function part(tag, number, ...children) {
  return make(`${tag}.part.colour-${(number - 1) % COLOURS}`, children);
}

/** @param {string} pattern @param {(term: string) => Child} showTerm */
export function showPattern(pattern, showTerm = (text) => text) {
  /** @param {string} text @param {number} n */
  const term = (text, n) => part("span", n + 1, unseen(`part ${n + 1}: `), showTerm(text));
  return make("span.pattern", between(terms(pattern).map(term), " "));
}

/**
 * @param {string} template @param {(number: number) => Child} fillIn gives what to show for a part's number
 */
export function showTemplate(template, fillIn = (number) => [unseen("part "), String(number)]) {
  const pieces = template.split(/([\w'$+-]+)/);
  return pieces.map((piece) =>
    isNumber(piece) ? part("span", Number(piece), fillIn(Number(piece))) : piece,
  );
}

/** @param {string} term */
export function meaning(term) {
  if (term === "0") return "any words";
  if (isNumber(term)) return term === "1" ? "one word" : `${term} words`;
  if (/^[+$][A-Z]/.test(term)) return "the script’s own marker";
  if (term.startsWith("(*")) return "one of these";
  return term.startsWith("(/") ? "a word so tagged" : "this word";
}
