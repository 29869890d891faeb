// @ts-nocheck: older than the check
// What "Watch it think" says of the stages, the lists and the language. It holds for both ELIZAs.

export const STAGES = {
  scan: { name: "Scan", meaning: "ELIZA reads your words one by one, and looks for each in its script." },
  choose: { name: "Choose", meaning: "It settles where the reply will come from." },
  decompose: {
    name: "Decompose",
    meaning: "It tries patterns until one cuts your sentence into numbered parts.",
  },
  reassemble: { name: "Reassemble", meaning: "It fills a ready-made reply with those parts." },
  print: { name: "Print", meaning: "The reply is turned from a list into a line of type." },
  run: { name: "The turn", meaning: "The program runs from your line to its reply." },
};

/**
 * `stages` are those in which a list is the one to look at, and `unset` stands in for it until it is used.
 */
export const LISTS = {
  sentence: { title: "Your sentence", stages: ["scan"], unset: "Not read yet." },
  text: { title: "With the swaps", stages: ["scan"], unset: "Not read yet." },
  keys: { title: "Keywords waiting", stages: ["choose"], unset: "None yet." },
  rules: {
    title: "The keyword’s rules",
    stages: ["choose", "decompose"],
    unset: "No keyword has been found.",
  },
  parts: {
    title: "The parts",
    stages: ["decompose", "reassemble"],
    unset: "No pattern has cut the sentence.",
  },
  reply: { title: "The reply", stages: ["reassemble", "print"], unset: "Not begun." },
  memory: { title: "Its memory", stages: [], unset: "Nothing." },
};

export const REGISTERS = {
  AC: "The accumulator, where sums are made",
  MQ: "The multiplier-quotient register",
  SI: "The sense indicators",
  IC: "The instruction counter: the address of the next instruction",
  XR1: "Index register 1",
  XR2: "Index register 2",
  XR4: "Index register 4, which remembers where a call came from",
};

const MAD = {
  "W'R": "if",
  WHENEVER: "if",
  "T'O": "go to",
  "TRANSFER TO": "go to",
  "T'H": "repeat down to",
  THROUGH: "repeat down to",
  "F'N": "return with",
  "FUNCTION RETURN": "go back to the caller",
  EXECUTE: "call",
  ".E.": "equals",
  ".NE.": "differs from",
  ".G.": "is greater than",
  ".GE.": "is at least",
  ".L.": "is less than",
  ".LE.": "is at most",
  "TOP.": "the first item of a list",
  "BOT.": "the last item of a list",
  "NEXT.": "the cell after",
  "PREV.": "the cell before",
  "DATUM.": "what a cell holds",
  "NEWTOP.": "add at the front of a list",
  "NEWBOT.": "add at the end of a list",
  "POPTOP.": "take the first item off",
  "MTLIST.": "empty a list",
  "LISTMT.": "0 if a list is empty",
  "LSSCPY.": "copy a list",
  "INLSTL.": "join one list into another",
  "NULSTL.": "cut off a list’s beginning",
  "NULSTR.": "cut off a list’s end",
  "SEQRDR.": "start reading a list",
  "SEQLR.": "read the next cell",
  "SEQLL.": "read the cell before",
  "HASH.": "which drawer a word is filed in",
  "FIND.": "look a word up in the script",
  "YMATCH.": "try a pattern",
  "MATCH.": "try a pattern",
  "REGEL.": "apply a whole rule",
  "ASSMBL.": "fill in a template",
  "BUILD.": "fill in a template",
  "TXTPRT.": "print a list",
  "PROSE.": "print a list",
};
const TERMS =
  /\$[^$]*\$|[A-Z]'[A-Z]|TRANSFER TO|FUNCTION RETURN|\.(?:NOT|AND|OR|[GLN]?E|G|L)\.|[A-Z]+(?:\.(?![A-Z]{1,3}\.))?/g;

/** The terms of a statement that a newcomer may not know, each with its meaning. */
export function glosses(lines, language) {
  const text = language === "MAD" ? lines.map((line) => line.slice(11)).join(" ") : "";
  const terms = new Set(text.toUpperCase().match(TERMS));
  return [...terms].filter((term) => term in MAD).map((term) => [term, MAD[term]]);
}
