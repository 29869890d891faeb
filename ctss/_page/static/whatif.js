// "What if": two conversations side by side, and the list of all that the browser keeps.

import * as conversation from "./conversation.js";
import { $, button, count, download, fill, link, make } from "./dom.js";
import * as library from "./library.js";
import { complain, withdraw } from "./messages.js";
import { on } from "./server.js";
import * as sheets from "./sheets.js";
import { takeSeat } from "./typewriter.js";
import { address, go, onView, view, wanted } from "./views.js";

const menus = [$("whatif-left"), $("whatif-right")];
const scripts = library.menu($("other-script"));
const years = $("other-version");
let pair = [];

const time = ({ when }) =>
  when ? new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "just now";
const lines = ({ record, paper, unsent }) =>
  record
    ? [...record.turns.map(({ say }) => say), ...unsent]
    : paper.filter(({ kind }) => kind === "typed").map(({ text }) => text);
const label = (sheet) =>
  `${sheets.title(sheet)}: ${count(lines(sheet).length, "line")}, to “${lines(sheet).at(-1)?.slice(0, 40) ?? ""}”`;

function open(kept) {
  const isCurrent = kept.id === conversation.sheet?.id;
  const sheet = isCurrent ? conversation.sheet : kept;
  takeSeat(conversation.show(sheet, Boolean(sheet.record) || (isCurrent && conversation.isOpen)));
}

function cell(turn, other) {
  if (!turn) return make("td.absent");
  const differs = (field) => (other !== null && turn[field] !== other?.[field] ? ".differs" : "");
  return make(
    "td",
    turn.say !== undefined && make(`p.line${differs("say")}`, turn.say),
    make(`p.answer${differs("reply")}`, turn.reply),
    turn.crashed && make("p.remark", "ELIZA broke down here, and was started again."),
  );
}

function showPair() {
  const sides = pair.map(({ record }) => [{ reply: record.greeting }, ...record.turns]);
  const [left = [], right] = sides;
  const rows = Array.from({ length: Math.max(left.length, right?.length ?? 0) }, (_, n) => n);
  const differing = rows.filter(
    (n) => right && (left[n]?.say !== right[n]?.say || left[n]?.reply !== right[n]?.reply),
  );
  const heading = (sheet) =>
    make(
      "th",
      sheets.title(sheet),
      " ",
      button("link", () => open(sheet), "Carry on"),
    );
  const row = (n) =>
    make(
      "tr",
      make("th", n > 0 && String(n)),
      cell(left[n], right ? right[n] : null),
      right && cell(right[n], left[n]),
    );
  fill(
    $("branches"),
    pair.length && [make("thead", make("tr", make("td"), pair.map(heading))), make("tbody", rows.map(row))],
  );

  let verdict = "There is nothing to compare yet. Talk to ELIZA first.";
  if (right && !differing.length) verdict = "These two are the same, word for word.";
  else if (right)
    verdict = `They part at ${differing[0] ? `turn ${differing[0]}` : "the greeting"}. What differs is marked.`;
  else if (pair.length) verdict = "Take a line back at the typewriter, or give these lines to another ELIZA.";
  $("whatif-count").textContent = verdict;
}

function entry(sheet) {
  const save = () =>
    download(sheet.record ? "eliza.json" : "ctss.json", sheets.asJson(sheet), "application/json");
  const beside = address("whatif", { left: pair[0]?.id, right: sheet.id });
  return make(
    "li",
    make("h4", sheets.title(sheet)),
    make("p.when", `${time(sheet)} · ${count(lines(sheet).length, "line")}`),
    make("p.line", lines(sheet).at(-1)),
    make(
      "p.actions",
      button("link", () => open(sheet), sheet.record ? "Carry on" : "Read"),
      sheet.record && !pair.some(({ id }) => id === sheet.id) && link("link", beside, "Compare"),
      button("link", save, "Save"),
      button("link", () => forget([sheet], "this sheet"), "Delete"),
    ),
  );
}

function forget(unwanted, what) {
  if (!confirm(`Delete ${what} from this browser?`)) return;
  const ids = unwanted.map(({ id }) => id);
  if (ids.includes(conversation.sheet?.id)) {
    conversation.hangUp();
    conversation.show(null);
  }
  sheets.forget(ids);
}

function refresh() {
  if (view !== "whatif") return;
  const kept = sheets.all();
  const { sheet } = conversation;
  const isUnkept = sheet?.branch && !kept.some(({ id }) => id === sheet.id);
  const talks = [...(isUnkept ? [sheet] : []), ...kept].filter(({ record }) => record);
  const find = (wantedId) => talks.find(({ id }) => id === wantedId);
  const latest = find(sheet?.id) ?? talks[0];
  const left = find(wanted.left) ?? find(latest?.branch?.of) ?? latest;
  const right = wanted.left ? find(wanted.right) : left !== latest && latest;
  pair = [left, right].filter(Boolean);
  menus.forEach((menu, side) => {
    fill(
      menu,
      side && new Option("Nothing", ""),
      talks.map((each) => new Option(label(each), each.id)),
    );
    menu.value = pair[side]?.id ?? "";
  });
  $("whatif-tools").hidden = !talks.length;
  showPair();
  fill($("sheets"), kept.map(entry));
  $("kept").hidden = !kept.length;
}

async function playElsewhere() {
  const [left] = pair;
  const choice = { version: Number(years.value), ...library.reference(scripts.value) };
  const other = await conversation.replay({ ...left.record, raw: false }, choice, true);
  other.branch = { of: left.id, at: 0 };
  sheets.keep(other);
  withdraw("request");
  go("whatif", { left: left.id, right: other.id });
}

for (const menu of menus) menu.onchange = () => go("whatif", { left: menus[0].value, right: menus[1].value });
scripts.onchange = async () => {
  const script = library.isOwn(scripts.value) && (await library.open(scripts.value).catch(complain));
  if (script?.version) years.value = script.version;
};
$("other-play").onclick = () => playElsewhere().catch(complain);
$("forget-all").onclick = () => forget(sheets.all(), "every sheet");
on("hello", ({ versions }) => {
  if (years.length !== versions.length)
    fill(
      years,
      versions.map((year) => new Option(year, year, false, year === 1966)),
    );
});
on("sheets", refresh);
onView(refresh);
