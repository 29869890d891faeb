// "Why did it say that?" It lays out what the server read from the running program, and says what was inferred.

import { $, between, button, count, fill, link, make, targetOf } from "./dom.js";
import { meaning, part, showPattern, showTemplate } from "./notation.js";
import { address } from "./router.js";
import { keyNamed, keyOf } from "./scripts.js";
import { current, isTalk } from "./sheets.js";
import { set } from "./state.js";

const EVIDENCE = {
  core: "Read from the 1965 program’s own lists, in its memory, just after it answered.",
  report: "The running program was asked how it made this reply, and this is its own account.",
};
const sideBySide = matchMedia("(min-width: 1000px)");

/** @typedef {Turn & { why: Why }} Explained */
/**
 * A way into the dictionary, at the rule and the answer that were used.
 * @typedef {(kind: string, word: string, rule: Wanted, label?: string) => HTMLElement} LookUp
 */

/** @param {string} name @param {Child[]} content */
const step = (name, ...content) => make("li", make("h3", name), make("div", content));
/** @param {Child[]} content */
const aside = (...content) => make("p.aside", content);
/** @param {string} text */
const inferred = (text) => aside(make("em.inferred", "Inferred"), ` ${text}`);
/** @param {string} word */
const isWorking = (word) => word.startsWith("+");

/** @param {Page} page */
export function showCard(page) {
  const { store } = page;
  /** @returns {HTMLElement | null} */
  const chosen = () => $("paper").querySelector(`[data-turn="${store.state.explained}"]`);
  store.watch(
    ({ explained, fed }) => [explained, fed],
    (state) => {
      const sheet = current(state);
      $("paper").querySelector("[aria-current]")?.removeAttribute("aria-current");
      chosen()?.setAttribute("aria-current", "true");
      fill(
        $("why-body"),
        state.explained && isTalk(sheet) ? card(page, sheet.record, state.explained) : invitation(),
      );
      if (!state.explained) $("why-back").hidden = true;
      $("why").scrollTop = 0;
    },
  );
  $("paper").onclick = (event) => {
    const turn = targetOf(event).closest("[data-turn]")?.getAttribute("data-turn");
    if (!turn) return;
    store.change(set, { explained: Number(turn) });
    const byKeyboard = event.detail === 0;
    $("why-back").hidden = store.state.site.kiosk || (sideBySide.matches && !byKeyboard);
    if ($("why-back").hidden) return;
    $("why").focus({ preventScroll: true });
    if (!sideBySide.matches) $("why").scrollIntoView();
  };
  $("why-back").onclick = () => chosen()?.focus();
}

const invitation = () => [
  make("p.invitation", "Choose any reply on the paper, and see how it was made."),
  make(
    "ol.steps",
    step("Keyword", "ELIZA picks the word that its script ranks highest."),
    step("Pattern", "That word’s patterns cut the sentence into numbered parts."),
    step("Template", "Some of your own words go into a ready-made reply."),
  ),
];

/** @param {Page} page @param {ConversationRecord} record @param {number} number counted from 1 */
function card(page, record, number) {
  const turn = record.turns[number - 1];
  const { why } = turn;
  const lookUp = lookingUp(page, record);
  const isTranslated = why?.keys.some(isWorking);
  const told =
    why && (isTranslated ? translated(lookUp, { ...turn, why }) : steps(lookUp, record, { ...turn, why }));
  return [
    make("ol.steps", told ?? unexplained(record, number), damage(record, number), work(turn)),
    why && isTranslated && working(lookUp, why),
    why?.memories.length && memories(why),
    // A kiosk has no pointer and few keys, and must always be ready for the next visitor: it has the card alone.
    !page.store.state.site.kiosk &&
      turn.instructions &&
      make(
        "p.think-offer",
        button("think-open", () => page.router.go("room", { think: String(number) }), "Watch it think"),
        make("span", turn.crashed ? "See where it failed, and why." : "See the program make this reply."),
      ),
    make(
      "p.evidence",
      `Turn ${number}. `,
      why && EVIDENCE[why.evidence],
      (why?.dropped_before || why?.dropped_after) && " The clauses are inferred from your line.",
    ),
  ];
}

/** @param {ConversationRecord} record @param {number} number */
function damage({ turns }, number) {
  const { cause } = turns[number - 1];
  if (!cause) return null;
  const where =
    cause === number ? "in this line" : [`at turn ${cause}, in `, make("q", turns[cause - 1]?.say), ","];
  return step(
    "Cause",
    make("p", "The digits ", where, " damaged the lists in which the program keeps its words."),
  );
}

/** @param {ConversationRecord} record @param {number} number */
function unexplained({ turns }, number) {
  const { say, reply, crashed } = turns[number - 1];
  const isLesson = [reply, turns[number - 2]?.reply].some((text) => text?.endsWith("PLEASE INSTRUCT ME"));
  let cause = "The rule behind this reply could not be read from the program.";
  if (crashed)
    cause = "The program broke down on this line. Whatever was printed is not a whole reply from its script.";
  else if (isLesson)
    cause = "This is part of a lesson, in which the program takes orders and does not use its script.";
  else if (say.trim().startsWith("*"))
    cause = "That line was an order to the program, and not a remark for its script.";
  return step("Reply", make("p.quoted", reply), make("p", cause));
}

/** @param {Turn} turn */
function work({ instructions, seconds = 0 }) {
  if (!instructions) return null;
  const time = seconds.toLocaleString("en", { maximumSignificantDigits: 2 });
  return step("Work", `${count(instructions, "instruction")}: ${time} seconds on a real 7094.`);
}

/** @param {Why} why */
function memories({ memories: sentences, kept }) {
  const many = kept ?? (sentences.length < 10 ? sentences.length : "10 or more");
  const summary = make("summary", `Replies that it has put by for later: ${many}`);
  return make(
    "details",
    summary,
    make(
      "ul",
      sentences.map((sentence) => make("li", sentence)),
    ),
  );
}

/** @param {Page} page @param {ConversationRecord} record @returns {LookUp} */
function lookingUp({ store, library }, record) {
  return (kind, word, rule, label = word) => {
    if (store.state.site.kiosk) return make(`span.${kind}`, label);
    /** @param {string} script */
    const place = (script) => address("dictionary", { script, word, ...rule });
    const element = link(kind, place(keyNamed(record.script)), label);
    // The script may have been edited since, and then its earlier text is brought back.
    const bringBack = () =>
      library.add(String(record.script), { text: record.script_text ?? "", isDraft: false });
    element.onclick = () => element.setAttribute("href", place(keyOf(store.state, record) ?? bringBack()));
    if (word) element.title = `Look ${word} up in the dictionary`;
    return element;
  };
}

/** @param {LookUp} lookUp @param {ConversationRecord} record @param {Explained} turn */
function steps(lookUp, record, turn) {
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
    step(isMemory ? "Memory" : "Keyword", isMemory ? memory(lookUp, record, why) : keywords(lookUp, turn)),
    why.pattern.length && step("Pattern", parts(why, isMemory)),
    isShown &&
      step("Template", make("p.rule", showTemplate(why.template)), isOrder && aside(order(why.template))),
    step("Reply", addsUp ? filled : make("p.quoted", reply)),
  ];
}

/** @param {string} template */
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

/** @param {Why} why */
function clause({ source, keys, dropped_before: before, clause: kept, dropped_after: after }) {
  if (!(before || after) || source === "MEMORY") return null;
  const dropped = (/** @type {string | undefined} */ text) => text && make("del", text);
  return step(
    "Clause",
    make("p.rule", between([dropped(before), kept, dropped(after)].filter(Boolean), " ")),
    aside(
      "ELIZA cuts a line at each comma, full stop and “but”. ",
      keys.some((word) => word !== "NONE")
        ? "It keeps the first piece with a keyword, and throws the rest away."
        : `It throws away each piece that ends with no keyword found${kept ? "" : ", so here no words are left"}.`,
    ),
  );
}

/** @param {LookUp} lookUp @param {Explained} turn */
function keywords(lookUp, { say, why }) {
  const rule = { pattern: why.pattern.join(" "), answer: why.template };
  /** @param {string} word @param {boolean} isLast @returns {Child} */
  const key = (word, isLast) => lookUp("key", word, isLast ? rule : {});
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

/** @param {LookUp} lookUp @param {ConversationRecord} record @param {Why} why */
function memory(lookUp, record, why) {
  const origin = record.turns[(why.remembered_turn ?? 0) - 1];
  const rules = lookUp("key", "MEMORY", { answer: why.template });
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
          ? "The program keeps only the finished reply, so we worked out where it came from."
          : "The program keeps the words, and not which line they came from.",
      ),
  ];
}

/** @param {Why} why */
function parts({ pattern, parts, garbled }, isMemory = false) {
  if (garbled) {
    const damage =
      "The 1965 program mishandles numbers. Yours has damaged the parts, so they cannot be shown, and the reply may have stray words in it.";
    return [make("p.rule", showPattern(pattern.join(" "))), aside(damage)];
  }
  if (!parts.length) return [make("p.rule", showPattern(pattern.join(" ")))];
  /** @param {string} term @param {number} n */
  const cell = (term, n) =>
    part(
      "li",
      n + 1,
      make("span.term", make("b", `part ${n + 1}`), " ", make("code", term), " ", make("i", meaning(term))),
      parts[n] ? make("span.words", parts[n]) : make("span.words.empty", "nothing"),
    );
  return [
    make("ol.parts", pattern.map(cell)),
    aside(`Your ${isMemory ? "earlier " : ""}words, after swaps such as “my” to “your”.`),
  ];
}

/** @param {LookUp} lookUp @param {Explained} turn */
function translated(lookUp, { why, reply }) {
  const taken = count(why.keys.length + why.omitted, "step");
  return [
    step(
      "Script",
      make(
        "p",
        `This script was written for another ELIZA, and translated. The 7094 followed that ELIZA’s method in ${taken}.`,
      ),
      make("p", lookUp("link", "", {}, "See the script’s keywords and replies")),
    ),
    step("Reply", make("p.quoted", reply)),
  ];
}

/** @param {LookUp} lookUp @param {Why} why */
function working(lookUp, why) {
  const key = (/** @type {string} */ word) => lookUp("key", word, { working: "shown" });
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
