// "Why did it say that?" It lays out what the server read from the running program, and says what was inferred.

import { $, between, count, fill, link, make } from "./dom.js";
import { keyOf } from "./library.js";
import { meaning, part, showPattern, showTemplate } from "./notation.js";
import { site } from "./server.js";
import { address } from "./views.js";

const EVIDENCE = {
  core: "Read from the 1965 program’s own lists, in its memory, just after it answered.",
  report: "The running program was asked how it made this reply, and this is its own account.",
};
const sideBySide = matchMedia("(min-width: 1000px)");
const additions = [];
let chosen = null; // the reply's element; once there is one, the card follows the conversation

const step = (name, ...content) => make("li", make("h3", name), make("div", content));
const aside = (...content) => make("p.aside", content);
const inferred = (text) => aside(make("em.inferred", "Inferred"), ` ${text}`);
const isWorking = (word) => word.startsWith("+");

/** `addition` gets { sheet, number, turn } for each card. What it returns is put at the card's foot. */
export function onCard(addition) {
  additions.push(addition);
}

export function reset() {
  chosen = null;
  $("why-back").hidden = true;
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

/** The reply of that turn, counted from 1, has been printed. */
export function offer(sheet, number, element) {
  if (!sheet) return;
  element.title = "Why did it say that?";
  element.onclick = (event) => {
    explain(sheet, number, element);
    const byKeyboard = event.detail === 0;
    $("why-back").hidden = site.kiosk || (sideBySide.matches && !byKeyboard);
    if (!$("why-back").hidden) $("why").focus();
  };
  if (chosen) explain(sheet, number, element);
}

function explain(sheet, number, element) {
  chosen?.removeAttribute("aria-current");
  chosen = element;
  chosen.setAttribute("aria-current", "true");
  const { record } = sheet;
  const turn = record.turns[number - 1];
  const { why } = turn;
  const isTranslated = why?.keys.some(isWorking);
  fill(
    $("why-body"),
    make(
      "ol.steps",
      why ? (isTranslated ? translated : steps)(record, turn) : unexplained(record, number),
      work(turn),
    ),
    isTranslated && working(record, turn),
    why?.memories.length && memories(why.memories),
    additions.map((addition) => addition({ sheet, number, turn })),
    make(
      "p.evidence",
      `Turn ${number}. `,
      why && EVIDENCE[why.evidence],
      why?.clause && " The clauses are inferred from your line.",
    ),
  );
  $("why").scrollTop = 0;
}

function unexplained({ version, turns }, number) {
  const { say, reply, crashed } = turns[number - 1];
  const isLesson = [reply, turns[number - 2]?.reply].some((text) => text?.endsWith("PLEASE INSTRUCT ME"));
  let cause = "The rule behind this reply could not be read from the program.";
  if (crashed)
    cause = "The program broke down on this line. Whatever was printed is not a whole reply from its script.";
  else if (isLesson)
    cause = "This is part of a lesson, in which the program takes orders and does not use its script.";
  else if (say.trim().startsWith("*"))
    cause = "That line was an order to the program, and not a remark for its script.";
  else if (version === 1965 && /\d/.test(say))
    cause += " A number damages the lists in which it keeps your words.";
  return step("Reply", make("p.quoted", reply), make("p", cause));
}

function work({ instructions, seconds }) {
  if (!instructions) return null;
  const time = seconds.toLocaleString("en", { maximumSignificantDigits: 2 });
  return step("Work", `${count(instructions, "instruction")}: ${time} seconds on a real 7094.`);
}

function memories(sentences) {
  const more = sentences.length < 10 ? "" : " or more";
  const summary = make("summary", `Replies that it has put by for later: ${sentences.length}${more}`);
  return make(
    "details",
    summary,
    make(
      "ul",
      sentences.map((sentence) => make("li", sentence)),
    ),
  );
}

/** A way into the dictionary, at the rule and the answer that were used. */
function lookUp(record, kind, word, rule, label = word) {
  if (site.kiosk) return make(`span.${kind}`, label);
  const element = link(kind, address("dictionary"), label);
  const aim = () => (element.href = address("dictionary", { script: keyOf(record), word, ...rule }));
  if (typeof record.script === "number") aim();
  else element.onclick = aim; // which may have to bring an earlier text of the script back
  if (word) element.title = `Look ${word} up in the dictionary`;
  return element;
}

function steps(record, turn) {
  const { why, reply, misfire } = turn;
  const isMemory = why.source === "MEMORY";
  // The reply is shown as printed. It is coloured by part only if the parts add up to just that.
  const filled = make(
    "p.quoted",
    showTemplate(why.template, (number) => why.parts[number - 1]),
  );
  const addsUp = filled.textContent.replace(/\s/g, "") === reply.replace(/\s/g, "");
  const isOrder = misfire && misfire !== "number";
  const isShown = why.template && (why.pattern.length || !isMemory);
  return [
    clause(why),
    step(isMemory ? "Memory" : "Keyword", (isMemory ? memory : keywords)(record, turn)),
    why.pattern.length && step("Pattern", parts(why, isMemory)),
    isShown &&
      step("Template", make("p.rule", showTemplate(why.template)), isOrder && aside(order(why.template))),
    step("Reply", addsUp ? filled : make("p.quoted", reply)),
  ];
}

function order(template) {
  const target = template.match(/= ?([^\s)]+)/)?.[1];
  const rules = `use the rules kept under the name ${target}`;
  const meant = template.startsWith("PRE")
    ? `reword your line, and ${rules}`
    : target
      ? rules
      : "try the next keyword";
  return `This is the script’s order to ${meant}. The 1965 program prints it instead of obeying.`;
}

function clause({ source, keys, dropped_before: before, clause: kept, dropped_after: after }) {
  if (!(before || after) || source === "MEMORY" || !keys.some((word) => word !== "NONE")) return null;
  const dropped = (text) => text && make("del", text);
  return step(
    "Clause",
    make("p.rule", between([dropped(before), kept, dropped(after)].filter(Boolean), " ")),
    aside(
      "ELIZA cuts a line at each comma, full stop and “but”. It keeps the first piece with a keyword, and throws the rest away.",
    ),
  );
}

function keywords(record, { say, why }) {
  const rule = { pattern: why.pattern.join(" "), answer: why.template };
  const key = (word, isLast) => lookUp(record, "key", word, isLast && rule);
  const words = why.keys.filter((word) => word !== "NONE");
  const [first, ...later] = words.map((word, n) =>
    key(word, n === words.length - 1 && why.source !== "NONE"),
  );
  const fallback = ["one of the stock replies that the script keeps under ", key("NONE", true), "."];
  if (why.source === "ERROR") return make("p", "The script sent the program round and round, so it gave up.");
  if (!first)
    return make(
      "p",
      "It found no keyword, so it used ",
      why.source === "NONE" ? fallback : "a reply of its own.",
    );
  if (why.omitted) later.splice(-1, 0, `${why.omitted} more`);
  const typed = say
    .toUpperCase()
    .replaceAll("’", "'")
    .split(/[^\w']+/);
  const label = words.slice(1).findLast((word) => !typed.includes(word));
  return [
    make(
      "p",
      first,
      " was the best keyword that it found.",
      later.length && [" Its rules led on to ", between(later, ", then "), "."],
    ),
    label &&
      aside(`You did not type ${label}. Here it is only the name under which the script keeps some rules.`),
    why.source === "NONE" && make("p", "That gave up, so it used ", fallback),
    why.source === "BUILT-IN" &&
      make("p", "No pattern fitted, so it printed one of four replies built into the program."),
  ];
}

function memory(record, { why }) {
  const origin = record.turns[why.remembered_turn - 1];
  const rules = lookUp(record, "key", "MEMORY", { answer: why.template });
  return [
    make(
      "p",
      "It found no keyword. On one line in every four, it then brings back a reply that the script’s ",
      rules,
      " rules made earlier.",
    ),
    origin &&
      make("p", `This one was made at turn ${why.remembered_turn}, when you typed `, make("q", origin.say)),
    origin &&
      inferred(
        why.inferred.includes("parts")
          ? "The program keeps only the finished reply. This is the line, and the rule, that give it."
          : "The program keeps the words, and not which line they came from.",
      ),
  ];
}

function parts({ pattern, parts, garbled }, isMemory) {
  if (garbled) {
    const damage =
      "The 1965 program mishandles numbers. Yours has damaged the parts, so they cannot be shown, and the reply may have stray words in it.";
    return [make("p.rule", showPattern(pattern.join(" "))), aside(damage)];
  }
  const cell = (term, n) =>
    part(
      "li",
      n + 1,
      make("span.term", make("b", String(n + 1)), " ", make("code", term), " ", make("i", meaning(term))),
      parts[n] ? make("span.words", parts[n]) : make("span.words.empty", "nothing"),
    );
  return [
    make("ol.parts", pattern.map(cell)),
    aside(`Your ${isMemory ? "earlier " : ""}words, after swaps such as “my” to “your”.`),
  ];
}

function translated(record, { why, reply }) {
  const taken = count(why.keys.length + why.omitted, "step");
  return [
    step(
      "Script",
      make(
        "p",
        `This script was written for another ELIZA, and translated. The 7094 followed that ELIZA’s method in ${taken}.`,
      ),
      make("p", lookUp(record, "link", "", {}, "See the script’s keywords and replies")),
    ),
    step("Reply", make("p.quoted", reply)),
  ];
}

function working(record, { why }) {
  const key = (word) => lookUp(record, "key", word, { working: "shown" });
  return make(
    "details",
    make("summary", "The translation’s working"),
    aside(
      "A word that starts with + is a step or a place marker of the translation. Nobody typed it, and it is never printed.",
    ),
    make(
      "ol.steps",
      step("Steps", between(why.keys.map(key), " ")),
      why.pattern.length && step("Last pattern", parts(why)[0]),
      why.template && step("Template", make("p.rule", showTemplate(why.template))),
    ),
  );
}

$("why-back").onclick = () => chosen.focus();
reset();
