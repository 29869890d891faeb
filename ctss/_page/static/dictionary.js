// A script as a card catalogue. The address says which script, and which word or rule.

import { $, between, count, fill, link, make } from "./dom.js";
import { errorsOf } from "./library.js";
import { followScript } from "./listing.js";
import { sameRule, showPattern, showTemplate, terms } from "./notation.js";
import { address } from "./router.js";

const GREETING = "(greeting)";
const SPECIAL = [GREETING, "NONE", "MEMORY"];

/** As a 7094 would spell it. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toUpperCase()
    .replace(/[’‘]/g, "'")
    .replaceAll("Œ", "OE")
    .replaceAll("Æ", "AE");
/** @param {string} term */
const tagsIn = (term) => (term.startsWith("(/") ? term.slice(2, -1).trim().split(" ") : []);
/** @param {string} tag @param {Rule} rule */
const looksFor = (tag, { pattern }) => terms(pattern).some((term) => tagsIn(term).includes(tag));
/** @param {Entry} entry */
const isKeyword = (entry) =>
  Boolean(entry.rules.length || entry.link) && !SPECIAL.includes(entry.word) && entry.word[0] !== "(";

/** For each word, those whose rules lead to it. @param {Entry[]} entries */
function findLinks(entries) {
  /** @type {Map<string, Set<string>>} */
  const found = new Map();
  for (const { word, link, rules } of entries) {
    const targets = rules.flatMap(({ answers }) =>
      answers.map((text) => text.match(/(?:^|\()=([^\s)]+)\)?$/)?.[1]),
    );
    for (const target of [link, ...targets])
      if (target && target !== word) found.set(target, (found.get(target) ?? new Set()).add(word));
  }
  return found;
}

/** The cards of one script, as one address asks for them. */
class Catalogue {
  /** @param {Dictionary | null} dictionary @param {Wanted} wanted */
  constructor(dictionary, wanted) {
    const greeting = { word: GREETING, rank: 0, tags: [], rules: [], says: dictionary?.greeting };
    /** @type {Entry[]} */
    this.entries = dictionary ? [greeting, ...dictionary.entries] : [];
    this.wanted = wanted;
    this.isVerbatim = dictionary?.form === "other";
    this.query = plain(wanted.search?.trim() ?? "");
    this.linksTo = findLinks(this.entries);
    /** @param {Entry} entry */
    const rank = (entry) => (wanted.order ? entry.rank + Number(isKeyword(entry)) : 0);
    this.found = this.entries
      .filter((entry) => this.#closeness(entry))
      .sort(
        (a, b) =>
          this.#closeness(b) - this.#closeness(a) || rank(b) - rank(a) || a.word.localeCompare(b.word),
      );
  }

  /** @param {Wanted} [details] */
  here(details) {
    return address("dictionary", { script: this.wanted.script, working: this.wanted.working, ...details });
  }

  summary() {
    const { wanted, found, entries } = this;
    if (wanted.word && !this.#has(wanted.word)) return `This script has no card for ${wanted.word}.`;
    if (wanted.tag)
      return [
        `The words tagged ${wanted.tag}, and the patterns that look for one. `,
        link("link", this.here(), "Show all"),
      ];
    const sought = wanted.search?.trim();
    if (sought)
      return found.length ? `“${sought}” is on ${count(found.length, "card")}.` : `No card has “${sought}”.`;
    const rules = entries.flatMap((entry) => entry.rules);
    const answers = rules.flatMap((rule) => rule.answers);
    return `${count(entries.filter(isKeyword).length, "keyword")}, ${count(rules.length, "pattern")}, ${count(answers.length, "answer")}.`;
  }

  /** @param {Entry} entry */
  card(entry) {
    const { word, rank, substitution, tags, rules, says } = entry;
    const senders = [...(this.linksTo.get(word) ?? [])].map((each) => this.#toWord(each));
    const isFound = plain(word) === plain(this.wanted.word ?? "");
    const element = make(
      isFound ? "article.card.found" : "article.card",
      make(
        "header",
        make("h3", link("own", this.here({ word }), word)),
        rank && make("span.rank", `rank ${rank}`),
      ),
      SPECIAL.includes(word) && make("p", this.#purpose(entry)),
      word.startsWith("+") &&
        this.wanted.working &&
        make("p", "Not a word: this is a step of the translation."),
      senders.length && make("p", "Its rules are also used by ", between(senders, " ")),
      says && make("div.rule", says),
      substitution && make("p", "Becomes ", this.#toWord(substitution)),
      tags.map((tag) => this.#tagged(tag)),
      rules.map((each) => this.#rule(each, isFound)),
      entry.link && make("p", rules.length ? "Otherwise see " : "See ", this.#toWord(entry.link)),
    );
    return Object.assign(element, { tabIndex: -1 });
  }

  /** @param {string} word */
  #has(word) {
    return this.entries.some((entry) => entry.word === word || entry.word === plain(word));
  }

  /** @param {string} word @param {Wanted} [rule] */
  #toWord(word, rule) {
    return link("key", this.here(this.#has(word) ? { word, ...rule } : { search: word }), word);
  }

  /** @param {string} tag */
  #toTag(tag) {
    return link("tag", this.here({ tag }), tag);
  }

  /** @param {Entry} entry */
  #purpose({ word, remembers }) {
    if (word === GREETING) return "What ELIZA says first.";
    if (!remembers) return "Not a word: these are the stock replies for a line with no keyword.";
    return [
      "Not a word: whenever the keyword is ",
      this.#toWord(remembers),
      ", one of these rules puts a reply by for later.",
    ];
  }

  /** @param {Entry} entry */
  #closeness({ word, substitution, tags, link, rules, says }) {
    const { query } = this;
    const { tag } = this.wanted;
    if (tag) return tags.includes(tag) ? 2 : Number(rules.some((rule) => looksFor(tag, rule)));
    if (plain(word) === query) return 3;
    if (plain(word).includes(query)) return 2;
    const rest = [
      says,
      substitution,
      link,
      ...tags,
      ...rules.flatMap(({ pattern, answers }) => [pattern, ...answers]),
    ];
    return Number(rest.some((text) => text && plain(text).includes(query)));
  }

  /** @param {string} tag */
  #tagged(tag) {
    const seekers = this.entries.flatMap(({ word, rules }) => {
      const rule = rules.find((each) => looksFor(tag, each));
      return rule ? [this.#toWord(word, { pattern: rule.pattern })] : [];
    });
    const use = seekers.length
      ? [", which is looked for by ", between(seekers, " ")]
      : ", which no pattern looks for";
    return make("p", "Tagged ", this.#toTag(tag), use);
  }

  /** @param {Rule} rule @param {boolean} isFound */
  #rule({ pattern, answers }, isFound) {
    const { wanted } = this;
    const isSought = isFound && wanted.pattern && sameRule(pattern, wanted.pattern);
    const fits = isSought || (isFound && !wanted.pattern);
    /** @param {string} text */
    const term = (text) =>
      tagsIn(text).length
        ? [
            "(/",
            between(
              tagsIn(text).map((tag) => this.#toTag(tag)),
              " ",
            ),
            ")",
          ]
        : text;
    /** @param {string} text */
    const item = (text) =>
      fits && sameRule(text, wanted.answer ?? "")
        ? make("li.used", make("mark", this.#answer(text)))
        : make("li", this.#answer(text));
    return make(
      isSought ? "div.rule.sought" : "div.rule",
      this.isVerbatim ? make("span.pattern", pattern) : showPattern(pattern, term),
      make("ul", answers.map(item)),
    );
  }

  /** @param {string} text */
  #answer(text) {
    const [, reworded, next] = text.match(/^PRE \((.*)\) \(=(.+)\)$/) ?? [];
    if (next)
      return [
        "PRE ",
        make("i", "reword it as "),
        showTemplate(reworded),
        make("i", ", and see "),
        this.#toWord(next),
      ];
    if (text.startsWith("=")) return [make("i", "see "), this.#toWord(text.slice(1))];
    if (this.isVerbatim) return text;
    return text === "NEWKEY" ? [text, make("i", " try the next keyword")] : showTemplate(text);
  }
}

/** @param {Route} route @param {OpenedScript | string} script or else why it cannot be had */
function show({ wanted, scroll }, script) {
  const opened = typeof script === "string" ? null : script;
  // A reply's card names the rule that ran, which in a translated script is one of the working.
  const isWorking = Boolean(wanted.working || (wanted.answer && opened?.working));
  const dictionary = (isWorking && opened?.working) || opened?.dictionary || null;
  const catalogue = new Catalogue(dictionary, { ...wanted, working: isWorking ? "shown" : undefined });
  if ($("search").value !== (wanted.search ?? "")) $("search").value = wanted.search ?? "";
  $("order").value = wanted.order === "rank" ? "rank" : "";
  $("translated").hidden = !opened?.working;
  $("working").checked = isWorking;
  fill(
    $("cards"),
    catalogue.found.map((entry) => catalogue.card(entry)),
  );
  /** @param {Entry} entry */
  const tab = ({ word, rank }) =>
    link("word", catalogue.here({ word, order: wanted.order }), word, rank && make("sup", ` ${rank}`));
  fill($("index"), catalogue.found.map(tab));
  const errors = opened && !opened.dictionary && errorsOf(wanted.script ?? "", opened);
  if (errors)
    fill($("dictionary-count"), `${errors.text} `, link("link", errors.link.href, errors.link.text));
  else fill($("dictionary-count"), opened ? catalogue.summary() : String(script));

  /** @type {HTMLElement | null} */
  const element = $("cards").querySelector(".found");
  const used = element?.querySelector(".used") ?? element?.querySelector(".sought");
  element?.focus({ preventScroll: true });
  if (scroll !== undefined) scrollTo(0, scroll);
  else if (wanted.tag) scrollTo(0, 0);
  else (used ?? element)?.scrollIntoView({ block: used ? "center" : "start" });
}

/** @param {Page} page */
export function showDictionary(page) {
  const { store, router } = page;
  const fromTools = () => ({
    script: store.state.route.wanted.script,
    search: $("search").value,
    order: $("order").value,
    working: $("working").checked && "shown",
  });
  $("search").oninput = () => router.amend(fromTools());
  $("order").onchange = $("working").onchange = () => router.go("dictionary", fromTools());
  return followScript(page, "dictionary", show);
}
