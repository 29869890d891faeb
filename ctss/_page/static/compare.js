// Two scripts side by side, word by word of the dictionary, with their differences marked.

import { $, between, count, fill, make } from "./dom.js";
import { errorsOf, onScripts } from "./files.js";
import * as library from "./library.js";
import { isOnline } from "./server.js";
import { amend, go, onView, view, wanted } from "./views.js";

const menus = [library.menu($("compare-left")), library.menu($("compare-right"))];
let compared = []; // the keys that were last compared

/** Pairs of items in order, with undefined where a side has none: a longest common subsequence. */
function align(left, right) {
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] =
        left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    if (left[i] === right[j]) pairs.push([left[i++], right[j++]]);
    else if (j === right.length || (i < left.length && common[i + 1][j] >= common[i][j + 1]))
      pairs.push([left[i++]]);
    else pairs.push([undefined, right[j++]]);
  }
  return pairs;
}

/** Set each line that was taken out beside one that was put in at the same place. */
function closeUp(pairs) {
  const rows = [];
  let unmatched = [];
  for (const pair of pairs) {
    if (pair[0] === undefined && unmatched.length) unmatched.shift()[1] = pair[1];
    else rows.push(pair);
    if (pair[1] === undefined) unmatched.push(pair);
    else if (pair[0] !== undefined) unmatched = [];
  }
  return rows;
}

function linesByWord({ greeting, entries }) {
  const lines = ({ word, substitution, tags, rank, remembers, rules, link }) => [
    [word, remembers, substitution && `= ${substitution}`, tags.length && `DLIST(/${tags.join(" ")})`, rank]
      .filter(Boolean)
      .join(" "),
    ...rules.flatMap(({ pattern, answers }) => [
      `  (${pattern})`,
      ...answers.map((answer) => `    ${answer}`),
    ]),
    ...(link ? [`  (=${link})`] : []),
  ];
  return new Map([["(greeting)", [greeting]], ...entries.map((entry) => [entry.word, lines(entry)])]);
}

function row(pair) {
  const words = align(...pair.map((line) => line?.trim().split(" ") ?? []), []);
  const cell = (side, tag) => {
    if (pair[side] === undefined) return make("td.absent");
    const runs = []; // of words that both sides have, or that only this one has
    for (const both of words.filter((both) => both[side] !== undefined)) {
      const differs = both[0] !== both[1];
      if (runs.at(-1)?.differs === differs) runs.at(-1).text += ` ${both[side]}`;
      else runs.push({ differs, text: both[side] });
    }
    const depth = pair[side].search(/\S/) / 2;
    const text = between(
      runs.map(({ differs, text }) => (differs ? make(tag, text) : text)),
      " ",
    );
    return make(`td.depth-${depth}${pair[0] === pair[1] ? "" : `.${tag}`}`, text);
  };
  return make("tr", cell(0, "del"), cell(1, "ins"));
}

function show(keys, [left, right]) {
  const words = [...new Set([...left.keys(), ...right.keys()])].sort();
  const differs = (word) => left.get(word)?.join("\n") !== right.get(word)?.join("\n");
  const changed = words.filter((word) => left.has(word) && right.has(word) && differs(word));
  const only = (side) => words.length - side.size;
  $("compare-count").textContent = words.some(differs)
    ? `${count(changed.length, "word")} changed, ${only(right)} only on the left, ${only(left)} only on the right, ` +
      `${words.filter((word) => !differs(word)).length} the same.`
    : "These two scripts say the same.";
  const entry = (word) => make("tbody", closeUp(align(left.get(word) ?? [], right.get(word) ?? [])).map(row));
  fill(
    $("comparison"),
    make(
      "thead",
      make(
        "tr",
        keys.map((key) => make("th", library.title(key))),
      ),
    ),
    words.filter((word) => differs(word) || !$("only-differences").checked).map(entry),
  );
}

async function refresh() {
  if (view !== "compare" || !isOnline) return;
  const known = library.keys();
  const [left = known[0], right = known[1] ?? known[0]] = compared.every((key) => known.includes(key))
    ? compared
    : [];
  amend({ left, right, ...wanted });
  const asked = wanted;
  compared = [asked.left, asked.right];
  menus.forEach((menu, side) => (menu.value = compared[side]));
  $("only-differences").checked = !asked.all;
  const scripts = await Promise.all(compared.map((key) => library.open(key).catch((error) => ({ error }))));
  if (asked !== wanted) return;
  if (scripts.every(({ dictionary }) => dictionary))
    return show(
      compared,
      scripts.map(({ dictionary }) => linesByWord(dictionary)),
    );
  const fault = (script, side) =>
    !script.dictionary && make("span.fault-of", script.error?.message ?? errorsOf(compared[side], script));
  fill($("compare-count"), scripts.map(fault));
  fill($("comparison"));
}

const compare = (left, right) =>
  go("compare", { left, right, all: !$("only-differences").checked && "shown" });

for (const control of [...menus, $("only-differences")])
  control.onchange = () => compare(...menus.map((menu, side) => menu.value || compared[side]));

// Two files are compared with each other. One is compared with the last file, or else with the left script.
onScripts("compare", (keys) => {
  const other = library.isOwn(compared[1] ?? "") && compared[1] !== keys[0] ? compared[1] : compared[0];
  compare(...(keys.length > 1 ? keys : [other, keys[0]]));
  return keys.slice(0, 2);
});
onView(refresh);
