// A script as a card catalogue, and as a listing. The two views show the same script.

import { $, between, button, complain, count, fill, lineNumbers, make } from "./dom.js";
import * as library from "./library.js";
import { sameRule, showPattern, showTemplate } from "./notation.js";
import { onView, showView, view } from "./views.js";

const menus = [library.menu($("dictionary-script")), library.menu($("listing-script"))];
const SPECIAL = {
  NONE: () => "Answers when no keyword is typed.",
  MEMORY: (entry) => `Puts a sentence by for later whenever the keyword is ${entry.remembers}.`,
};
let cards = new Map(); // by word
let sought = null; // the word, and perhaps the rule, to go to

export function showInPlay(key) {
  for (const menu of menus) library.choose(menu, key);
  refresh();
}

/** Open the dictionary at a word, and mark the rule that `why` names. */
export function lookUp(key, word, why) {
  for (const menu of menus) library.choose(menu, key);
  $("search").value = "";
  sought = { word, why };
  showView("dictionary");
}

async function refresh() {
  const key = menus[0].value;
  if (!key || !["dictionary", "listing"].includes(view)) return;
  const script = await library.open(key).catch(complain);
  if (!script || key !== menus[0].value) return;
  if (view === "listing") showListing(key, script.text.trimEnd());
  else showDictionary(script);
}

function showListing(key, text) {
  const numbers = lineNumbers(text);
  fill(
    $("listing-heading"),
    make("span", library.title(key)),
    make("span", count(text.split("\n").length, "line")),
  );
  $("listing-numbers").textContent = numbers;
  $("listing-text").textContent = text;
}

export function whyUnreadable({ problems: [{ line, message }] }) {
  return `This script has errors. Line ${line}: ${message} “Write your own” lists them all.`;
}

function showDictionary(script) {
  const all = script.dictionary?.entries ?? [];
  const query = $("search").value.trim().toUpperCase().replaceAll("’", "'");
  const rank = (entry) => ($("order").value === "rank" ? entry.rank + isKeyword(entry) : 0);
  const entries = all
    .filter((entry) => closeness(entry, query))
    .sort(
      (a, b) =>
        closeness(b, query) - closeness(a, query) || rank(b) - rank(a) || a.word.localeCompare(b.word),
    );
  const { word, why } = sought ?? {};
  cards = new Map(entries.map((entry) => [entry.word, card(entry, entry.word === word && why)]));
  fill($("cards"), [...cards.values()]);
  fill(
    $("index"),
    entries.map(({ word, rank }) => button("word", () => goTo(word), word, rank && make("sup", ` ${rank}`))),
  );
  $("dictionary-count").textContent = script.dictionary
    ? summary(all, entries, query)
    : whyUnreadable(script);
  sought = null;
  if (word) goTo(word);
}

const isKeyword = (entry) => Boolean(entry.rules.length || entry.link) && !(entry.word in SPECIAL);

function summary(all, found, query) {
  if (query)
    return found.length ? `“${query}” is on ${count(found.length, "card")}.` : `No card has “${query}”.`;
  const rules = all.flatMap((entry) => entry.rules);
  const keywords = count(all.filter(isKeyword).length, "keyword");
  return `${keywords}, ${count(rules.length, "pattern")}, ${count(rules.flatMap((rule) => rule.answers).length, "answer")}.`;
}

function closeness({ word, substitution, tags, link, rules }, query) {
  if (word === query) return 3;
  if (word.includes(query)) return 2;
  const rest = [
    substitution,
    link,
    ...tags,
    ...rules.flatMap(({ pattern, answers }) => [pattern, ...answers]),
  ];
  return Number(rest.some((text) => text?.includes(query)));
}

function goTo(word) {
  const element = cards.get(word);
  if (!element) {
    if ($("search").value) lookUp(menus[0].value, word);
    return;
  }
  $("cards").querySelector(".found")?.classList.remove("found");
  element.classList.add("found");
  element.focus({ preventScroll: true });
  (element.querySelector(".used") ?? element).scrollIntoView({
    block: element.querySelector(".used") ? "center" : "start",
  });
}

const linkTo = (word) => button("key", () => goTo(word), word);

function card(entry, why) {
  const { word, rank, substitution, tags, link, rules } = entry;
  const element = make(
    "article.card",
    make("header", make("h3", word), rank && make("span.rank", `rank ${rank}`)),
    word in SPECIAL && make("p", SPECIAL[word](entry)),
    substitution && make("p", "Becomes ", make("code", substitution)),
    tags.length &&
      make(
        "p",
        "Tagged ",
        between(
          tags.map((tag) => make("code", tag)),
          ", ",
        ),
      ),
    rules.map((each) => rule(each, why)),
    link && make("p", rules.length ? "Otherwise see " : "See ", linkTo(link)),
  );
  element.tabIndex = -1;
  return element;
}

function rule({ pattern, answers }, why) {
  const fits = why && (!why.pattern.length || sameRule(pattern, why.pattern.join("")));
  const answer = (text) => {
    if (fits && sameRule(text, why.template)) return make("li.used", make("mark", showTemplate(text)));
    if (text.startsWith("=")) return make("li", make("i", "see "), linkTo(text.slice(1)));
    return make("li", text === "NEWKEY" ? [text, make("i", " try the next keyword")] : showTemplate(text));
  };
  return make("div.rule", showPattern(pattern), make("ul", answers.map(answer)));
}

for (const menu of menus) menu.onchange = () => showInPlay(menu.value);
$("search").oninput = $("order").onchange = refresh;
library.onFile("dictionary", showInPlay);
library.onFile("listing", showInPlay);
onView(refresh);
