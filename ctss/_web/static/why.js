// "Why did it say that?" It only lays out what the server read from the running program.

import { lookUp } from "./dictionary.js";
import { $, between, button, fill, make } from "./dom.js";
import { keyOf } from "./library.js";
import { meaning, part, showTemplate } from "./notation.js";

const EVIDENCE = {
  core: "Read from the 1965 program’s own lists, in core, just after it answered.",
  report: "Reported by the running program, which was asked *WHY.",
};
const WITHOUT_A_RULE = {
  MEMORY: "It found no keyword, and it was a fourth turn. So it brought back something that you said before.",
  "BUILT-IN":
    "None of the keyword’s patterns fitted, so it printed one of four replies built into the program.",
  ERROR: "The program could not make a reply, and said so.",
};
const UNKNOWN =
  "The program holds no rule for this. It was not a reply from the script, or the program had stopped.";
const sideBySide = matchMedia("(min-width: 1000px)");
let about = null;
let chosen = null; // the reply's element; once there is one, the card follows the conversation

export function reset(visit) {
  about = visit;
  chosen = null;
  $("why-back").hidden = true;
  const step = (name, text) => make("li", make("h3", name), make("p", text));
  fill(
    $("why-body"),
    make("p.invitation", "Choose any reply on the paper, and see how it was made."),
    make(
      "ol.steps",
      step("Keyword", "ELIZA picks the word that its script ranks highest."),
      step("Pattern", "That word’s patterns cut the sentence into numbered parts."),
      step("Template", "Some of your own words go into a ready-made reply."),
    ),
  );
}

/** A reply has been printed. */
export function offer(mark, element) {
  element.title = "Why did it say that?";
  element.onclick = (event) => {
    explain(mark, element);
    const byKeyboard = event.detail === 0;
    $("why-back").hidden = sideBySide.matches && !byKeyboard;
    if (!$("why-back").hidden) $("why").focus();
  };
  if (chosen) explain(mark, element);
}

function explain({ text, why }, element) {
  chosen?.removeAttribute("aria-current");
  chosen = element;
  chosen.setAttribute("aria-current", "true");
  if (!why) return fill($("why-body"), make("p.quoted", text), make("p", UNKNOWN));
  const memories = why.memories.map((memory) => make("li", memory));
  fill(
    $("why-body"),
    make("ol.steps", steps(why, text)),
    memories.length &&
      make("details", make("summary", `Put by for later: ${memories.length}`), make("ul", memories)),
    make("p.evidence", EVIDENCE[why.evidence]),
  );
}

function steps(why, reply) {
  const step = (name, ...content) => make("li", make("h3", name), make("div", content));
  const inferred =
    why.inferred.includes("template") &&
    make(
      "p.aside",
      make("em.inferred", "Inferred"),
      " The program does not keep this; it is the memo that fits.",
    );
  const unobeyed =
    why.evidence === "core" &&
    /^(=|PRE \(|NEWKEY$)/.test(why.template) &&
    make("p.aside", "This is an instruction, which the 1965 program prints instead of obeying.");
  // The reply is shown as printed. It is coloured by part only if the parts add up to just that.
  const filled = make(
    "p.quoted",
    showTemplate(why.template, (number) => why.parts[number - 1]),
  );
  const addsUp = filled.textContent.replace(/\s/g, "") === reply.replace(/\s/g, "");
  return [
    step(why.source === "MEMORY" ? "Memory" : "Keyword", keywords(why)),
    why.pattern.length && step("Pattern", parts(why)),
    why.template && step("Template", make("p.rule", showTemplate(why.template)), inferred, unobeyed),
    step("Reply", addsUp ? filled : make("p.quoted", reply)),
  ];
}

function keywords(why) {
  const key = (word) => {
    const element = button("key", () => lookUp(keyOf(about.script), word, why), word);
    element.title = `Look ${word} up in the dictionary`;
    return element;
  };
  const chain = why.keys.filter((word) => word !== "NONE").map(key);
  if (why.omitted) chain.splice(-1, 0, `${why.omitted} more`);
  const trail = between(chain, chain.length > 2 ? " → " : " led on to ");
  if (why.source === "MEMORY") return make("p", key("MEMORY"), " ", WITHOUT_A_RULE.MEMORY);
  if (why.source in WITHOUT_A_RULE) return [make("p", trail), make("p", WITHOUT_A_RULE[why.source])];
  if (why.source === "NONE") {
    return make(
      "p",
      chain.length ? [trail, " gave way to "] : "It found no keyword, so it used ",
      key("NONE"),
    );
  }
  return make("p", trail, chain.length === 1 && " was the best keyword that it found.");
}

function parts({ pattern, parts }) {
  const cell = (term, n) =>
    part(
      "li",
      n + 1,
      make("span.term", make("b", String(n + 1)), " ", make("code", term), " ", make("i", meaning(term))),
      parts[n] ? make("span.words", parts[n]) : make("span.words.empty", "nothing"),
    );
  return [
    make("ol.parts", pattern.map(cell)),
    make("p.aside", "Your words, after swaps such as “my” to “your”."),
  ];
}

$("why-back").onclick = () => chosen.focus();
reset(null);
