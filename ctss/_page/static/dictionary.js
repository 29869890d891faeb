// A script as a card catalogue, and as a listing. The address says which script, and which word or rule.

import * as conversation from "./conversation.js";
import { $, between, count, fill, lineNumbers, link, make } from "./dom.js";
import { errorsOf, onScripts } from "./files.js";
import * as library from "./library.js";
import { sameRule, showPattern, showTemplate, terms } from "./notation.js";
import { isOnline, on } from "./server.js";
import { address, amend, go, onView, view, wanted } from "./views.js";

const menus = {
  dictionary: library.menu($("dictionary-script")),
  listing: library.menu($("listing-script")),
};
const GREETING = "(greeting)";
const SPECIAL = {
  [GREETING]: () => "What ELIZA says first.",
  NONE: () => "Not a word: these are the stock replies for a line with no keyword.",
  MEMORY: ({ remembers }) => [
    "Not a word: whenever the keyword is ",
    toWord(remembers),
    ", one of these rules puts a reply by for later.",
  ],
};
let key = null; // the script that was last shown or played
let entries = [];
let linksTo = new Map(); // for each word, those whose rules lead to it

/** As a 7094 would spell it. */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toUpperCase()
    .replace(/[’‘]/g, "'")
    .replaceAll("Œ", "OE")
    .replaceAll("Æ", "AE");
const here = (parameters) => address("dictionary", { script: key, working: wanted.working, ...parameters });
const has = (word) => entries.some((entry) => entry.word === word);
const toWord = (word, rule) => link("key", here(has(word) ? { word, ...rule } : { search: word }), word);
const tagsIn = (term) => (term.startsWith("(/") ? term.slice(2, -1).trim().split(" ") : []);
const looksFor = (tag, { pattern }) => terms(pattern).some((term) => tagsIn(term).includes(tag));
const isKeyword = (entry) => Boolean(entry.rules.length || entry.link) && !(entry.word in SPECIAL);

async function refresh() {
  if (!(view in menus) || !isOnline) return;
  if (!wanted.script) amend({ script: library.keys().includes(key) ? key : library.keys()[0], ...wanted });
  const asked = wanted;
  key = asked.script;
  menus[view].value = key;
  const script = await library.open(key).catch((error) => ({ error }));
  if (asked !== wanted) return;
  if (view === "listing") showListing(script);
  else showDictionary(script);
}

function showListing({ text = "", error }) {
  text = text.trimEnd();
  const heading = error ? [error.message] : [library.title(key), count(text.split("\n").length, "line")];
  fill(
    $("listing-heading"),
    heading.map((words) => make("span", words)),
  );
  $("listing-numbers").textContent = lineNumbers(text);
  $("listing-text").textContent = text;
}

function showDictionary(script) {
  const dictionary = (wanted.working && script.working) || script.dictionary;
  const greeting = { word: GREETING, rank: 0, tags: [], rules: [], says: dictionary?.greeting };
  entries = dictionary ? [greeting, ...dictionary.entries] : [];
  linksTo = findLinks();
  if ($("search").value !== (wanted.search ?? "")) $("search").value = wanted.search ?? "";
  $("order").value = wanted.order === "rank" ? "rank" : "";
  $("translated").hidden = !script.working;
  $("working").checked = Boolean(wanted.working);

  const query = plain($("search").value.trim());
  const rank = (entry) => ($("order").value ? entry.rank + isKeyword(entry) : 0);
  const found = entries
    .filter((entry) => closeness(entry, query))
    .sort(
      (a, b) =>
        closeness(b, query) - closeness(a, query) || rank(b) - rank(a) || a.word.localeCompare(b.word),
    );
  fill($("cards"), found.map(card));
  fill(
    $("index"),
    found.map(({ word, rank }) =>
      link("word", here({ word, order: wanted.order }), word, rank && make("sup", ` ${rank}`)),
    ),
  );
  fill(
    $("dictionary-count"),
    dictionary ? summary(found, query) : (script.error?.message ?? errorsOf(key, script)),
  );

  const element = $("cards").querySelector(".found");
  const used = element?.querySelector(".used") ?? element?.querySelector(".sought");
  element?.focus({ preventScroll: true });
  (used ?? element)?.scrollIntoView({ block: used ? "center" : "start" });
  if (wanted.tag) scrollTo(0, 0);
}

function findLinks() {
  const found = new Map();
  for (const { word, link, rules } of entries) {
    const targets = rules.flatMap(({ answers }) => answers.map((text) => text.match(/=([^\s)]+)\)?$/)?.[1]));
    for (const target of [link, ...targets].filter((each) => each && each !== word))
      found.set(target, (found.get(target) ?? new Set()).add(word));
  }
  return found;
}

function summary(found, query) {
  if (wanted.word && !has(plain(wanted.word)) && wanted.word !== GREETING)
    return `This script has no card for ${wanted.word}.`;
  if (wanted.tag)
    return [
      `The words tagged ${wanted.tag}, and the patterns that look for one. `,
      link("link", here(), "Show all"),
    ];
  const sought = $("search").value.trim();
  if (query)
    return found.length ? `“${sought}” is on ${count(found.length, "card")}.` : `No card has “${sought}”.`;
  const rules = entries.flatMap((entry) => entry.rules);
  const answers = rules.flatMap((rule) => rule.answers);
  return `${count(entries.filter(isKeyword).length, "keyword")}, ${count(rules.length, "pattern")}, ${count(answers.length, "answer")}.`;
}

function closeness({ word, substitution, tags, link, rules, says }, query) {
  if (wanted.tag)
    return tags.includes(wanted.tag) ? 2 : Number(rules.some((rule) => looksFor(wanted.tag, rule)));
  if (word === query) return 3;
  if (plain(word).includes(query)) return 2;
  const rest = [
    says,
    substitution,
    link,
    ...tags,
    ...rules.flatMap(({ pattern, answers }) => [pattern, ...answers]),
  ];
  return Number(rest.some((text) => text?.includes(query)));
}

function card(entry) {
  const { word, rank, substitution, tags, rules, says } = entry;
  const senders = [...(linksTo.get(word) ?? [])];
  const isFound = plain(word) === plain(wanted.word ?? "");
  const element = make(
    isFound ? "article.card.found" : "article.card",
    make("header", make("h3", link("own", here({ word }), word)), rank && make("span.rank", `rank ${rank}`)),
    word in SPECIAL && make("p", SPECIAL[word](entry)),
    word.startsWith("+") && wanted.working && make("p", "Not a word: this is a step of the translation."),
    senders.length &&
      make(
        "p",
        "Its rules are also used by ",
        between(
          senders.map((each) => toWord(each)),
          " ",
        ),
      ),
    says && make("div.rule", says),
    substitution && make("p", "Becomes ", toWord(substitution)),
    tags.map(tagged),
    rules.map((each) => rule(each, isFound)),
    entry.link && make("p", rules.length ? "Otherwise see " : "See ", toWord(entry.link)),
  );
  element.tabIndex = -1;
  return element;
}

const toTag = (tag) => link("tag", here({ tag }), tag);

function tagged(tag) {
  const seekers = entries.flatMap(({ word, rules }) => {
    const rule = rules.find((each) => looksFor(tag, each));
    return rule ? [toWord(word, { pattern: rule.pattern })] : [];
  });
  const use = seekers.length
    ? [", which is looked for by ", between(seekers, " ")]
    : ", which no pattern looks for";
  return make("p", "Tagged ", toTag(tag), use);
}

function rule({ pattern, answers }, isFound) {
  const isSought = isFound && wanted.pattern && sameRule(pattern, wanted.pattern);
  const fits = isSought || (isFound && !wanted.pattern);
  const term = (text) => (tagsIn(text).length ? ["(/", between(tagsIn(text).map(toTag), " "), ")"] : text);
  const item = (text) =>
    fits && sameRule(text, wanted.answer ?? "")
      ? make("li.used", make("mark", answer(text)))
      : make("li", answer(text));
  return make(
    isSought ? "div.rule.sought" : "div.rule",
    showPattern(pattern, term),
    make("ul", answers.map(item)),
  );
}

function answer(text) {
  const [, reworded, next] = text.match(/^PRE \((.*)\) \(=(.+)\)$/) ?? [];
  if (next)
    return [
      "PRE ",
      make("i", "reword it as "),
      showTemplate(reworded),
      make("i", ", and see "),
      toWord(next),
    ];
  if (text.startsWith("=")) return [make("i", "see "), toWord(text.slice(1))];
  return text === "NEWKEY" ? [text, make("i", " try the next keyword")] : showTemplate(text);
}

function fromTools() {
  return {
    script: key,
    search: $("search").value,
    order: $("order").value,
    working: $("working").checked && "shown",
  };
}

for (const [name, menu] of Object.entries(menus)) {
  menu.onchange = () => go(name, { script: menu.value, search: wanted.search, order: wanted.order });
  onScripts(name, ([script]) => (go(name, { script }), [script]));
}
$("search").oninput = () => (amend(fromTools()), refresh());
$("order").onchange = $("working").onchange = () => go("dictionary", fromTools());
on("sheet", () => {
  const script = conversation.sheet?.record?.script;
  if (script && !(view in menus)) key = library.keyNamed(script);
});
onView(refresh);
