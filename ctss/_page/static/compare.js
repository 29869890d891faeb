// Two scripts side by side, word by word of the dictionary, with their differences marked.

import { align } from "./align.js";
import { $, between, count, fill, link, make } from "./dom.js";
import { errorsOf } from "./library.js";
import { isOwn, keys, title } from "./scripts.js";
import { messageOf } from "./state.js";

/** @typedef {import("./align.js").Pair} Pair */

/** Set each line that was taken out beside one that was put in at the same place. @param {Pair[]} pairs */
function closeUp(pairs) {
  const rows = [];
  /** @type {Pair[]} */
  let unmatched = [];
  for (const pair of pairs) {
    if (pair[0] === undefined && unmatched.length) unmatched.splice(0, 1)[0][1] = pair[1];
    else rows.push(pair);
    if (pair[1] === undefined) unmatched.push(pair);
    else if (pair[0] !== undefined) unmatched = [];
  }
  return rows;
}

/** @param {Dictionary} dictionary @returns {Map<string, string[]>} */
function linesByWord({ form, greeting, entries }) {
  /** @param {Entry} entry */
  const lines = ({ word, substitution, tags, rank, remembers, rules, link }) => [
    [word, remembers, substitution && `= ${substitution}`, tags.length && `DLIST(/${tags.join(" ")})`, rank]
      .filter(Boolean)
      .join(" "),
    ...rules.flatMap(({ pattern, answers }) => [
      form === "other" ? `  ${pattern}` : `  (${pattern})`,
      ...answers.map((answer) => `    ${answer}`),
    ]),
    ...(link ? [`  (=${link})`] : []),
  ];
  return new Map([
    ["(greeting)", [greeting]],
    ...entries.map((entry) => /** @type {[string, string[]]} */ ([entry.word, lines(entry)])),
  ]);
}

/** @param {Pair} pair */
function row(pair) {
  const [left, right] = pair.map((line) => line?.trim().split(" ") ?? []);
  const words = align(left, right ?? []);
  /** @param {number} side @param {string} tag */
  const cell = (side, tag) => {
    const line = pair[side];
    if (line === undefined) return make("td.absent");
    /**
     * Runs of words that both sides have, or that only this one has.
     * @type {{ differs: boolean, text: string }[]}
     */
    const runs = [];
    for (const both of words.filter((both) => both[side] !== undefined)) {
      const [differs, last] = [both[0] !== both[1], runs.at(-1)];
      if (last?.differs === differs) last.text += ` ${both[side]}`;
      else runs.push({ differs, text: both[side] ?? "" });
    }
    const depth = Math.floor(Math.max(line.search(/\S/), 0) / 2);
    const text = between(
      runs.map(({ differs, text }) => (differs ? make(tag, text) : text)),
      " ",
    );
    return make(`td.depth-${depth}${pair[0] === pair[1] ? "" : `.${tag}`}`, text);
  };
  return make("tr", cell(0, "del"), cell(1, "ins"));
}

/** @param {string[]} compared @param {Map<string, string[]>[]} sides */
function show(compared, [left, right]) {
  const words = [...new Set([...left.keys(), ...right.keys()])].sort();
  const differs = (/** @type {string} */ word) => left.get(word)?.join("\n") !== right.get(word)?.join("\n");
  const changed = words.filter((word) => left.has(word) && right.has(word) && differs(word));
  const only = (/** @type {typeof left} */ side) => words.length - side.size;
  $("compare-count").textContent = words.some(differs)
    ? `${count(changed.length, "word")} changed, ${only(right)} only on the left, ${only(left)} only on the right, ` +
      `${words.filter((word) => !differs(word)).length} the same.`
    : "These two scripts say the same.";
  const entry = (/** @type {string} */ word) =>
    make("tbody", closeUp(align(left.get(word) ?? [], right.get(word) ?? [])).map(row));
  fill(
    $("comparison"),
    make(
      "thead",
      make(
        "tr",
        compared.map((key) => make("th", title(key))),
      ),
    ),
    words.filter((word) => differs(word) || !$("only-differences").checked).map(entry),
  );
}

/** @param {Page} page @returns {Receiver} */
export function showComparison({ store, router, library }) {
  const menus = [$("compare-left"), $("compare-right")];
  /** The keys that were last compared. @type {string[]} */
  let compared = [];

  /** Its dictionary, or else what is wrong. @param {string} key */
  async function open(key) {
    try {
      const script = await library.open(key);
      if (script.dictionary) return linesByWord(script.dictionary);
      const { text, link: cure } = errorsOf(key, script);
      return make("span.fault-of", `${text} `, link("link", cure.href, cure.text));
    } catch (error) {
      return make("span.fault-of", messageOf(error));
    }
  }

  /** @param {State} state */
  async function refresh(state) {
    const { route } = state;
    if (route.view !== "compare" || !state.isOnline) return;
    const known = keys(state);
    const [left = known[0], right = known[1] ?? known[0]] = compared.every((key) => known.includes(key))
      ? compared
      : [];
    if (!route.wanted.left || !route.wanted.right)
      return router.amend({
        ...route.wanted,
        left: route.wanted.left || left,
        right: route.wanted.right || right,
      });
    compared = [route.wanted.left, route.wanted.right];
    [menus[0].value, menus[1].value] = compared;
    $("only-differences").checked = !route.wanted.all;
    const sides = await Promise.all(compared.map(open));
    if (route !== store.state.route) return;
    if (sides.every((side) => side instanceof Map)) show(compared, sides);
    else {
      fill(
        $("compare-count"),
        sides.filter((side) => side instanceof Element),
      );
      fill($("comparison"));
    }
    if (route.scroll) scrollTo(0, route.scroll);
  }

  /** @param {string[]} pair */
  const compare = ([left, right]) =>
    router.go("compare", { left, right, all: !$("only-differences").checked && "shown" });

  for (const menu of menus) library.fillMenu(menu);
  for (const control of [...menus, $("only-differences")])
    control.onchange = () => compare(menus.map((menu, side) => menu.value || compared[side]));
  store.watch(({ route, isOnline }) => [route, isOnline], refresh);

  // Two files are compared with each other. One is compared with the last file, or else with the left script.
  return (dropped) => {
    const other = isOwn(compared[1] ?? "") && compared[1] !== dropped[0] ? compared[1] : compared[0];
    compare(dropped.length > 1 ? dropped : [other, dropped[0]]);
    return dropped.slice(0, 2);
  };
}
