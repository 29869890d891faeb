// "What if": two conversations side by side.

import { $, button, count, fill, link, make, offerOptions } from "./dom.js";
import { carryOn } from "./kept.js";
import { address } from "./router.js";
import { isOwn, reference } from "./scripts.js";
import { current, isSameText, lines, pairOf, talks, title, write } from "./sheets.js";
import { complain, withdraw } from "./state.js";
import { stamp } from "./store.js";
import { showChange } from "./workshop-change.js";

/** @param {Sheet} sheet */
const label = (sheet) =>
  `${title(sheet)}: ${count(lines(sheet).length, "line")}, to “${lines(sheet).at(-1)?.slice(0, 40) ?? ""}”`;

/** @param {Turn | undefined} one @param {Turn | undefined} other @param {"say" | "reply"} field */
const differ = (one, other, field) => !one || !other || !isSameText(one[field], other[field]);

/** @param {Turn | undefined} turn @param {Turn | undefined} other */
function cell(turn, other) {
  if (!turn) return make("td.absent");
  return make(
    "td",
    turn.say && make(differ(turn, other, "say") ? "p.line.differs" : "p.line", turn.say),
    make(differ(turn, other, "reply") ? "p.answer.differs" : "p.answer", turn.reply),
    turn.crashed && make("p.remark", "ELIZA broke down here, and was started again."),
  );
}

/** @param {Page} page @param {Talk[]} pair */
function showPair(page, pair) {
  const sides = pair.map(({ record }) => [{ say: "", reply: record.greeting ?? "" }, ...record.turns]);
  const [left = [], right] = sides;
  const rows = Array.from({ length: Math.max(left.length, right?.length ?? 0) }, (_, n) => n);
  const headings = pair.map((sheet) =>
    make(
      "th",
      title(sheet),
      " ",
      button("link", () => carryOn(page, sheet), "Carry on"),
    ),
  );
  /** @param {number} n */
  const row = (n) =>
    make(
      "tr",
      make("th", n > 0 && String(n)),
      cell(left[n], (right ?? left)[n]),
      right && cell(right[n], left[n]),
    );
  fill(
    $("branches"),
    pair.length && [make("thead", make("tr", make("td"), headings)), make("tbody", rows.map(row))],
  );

  const parting =
    right && rows.find((n) => differ(left[n], right[n], "say") || differ(left[n], right[n], "reply"));
  let verdict = "There is nothing to compare yet. Talk to ELIZA first.";
  if (right && parting === undefined) verdict = "These two are the same, word for word.";
  else if (right)
    verdict = `They part at ${parting ? `turn ${parting}` : "the greeting"}. What differs is marked.`;
  else if (pair.length) verdict = "Take a line back at the typewriter, or give these lines to another ELIZA.";
  $("whatif-count").textContent = verdict;
}

/** @param {Page} page @param {Talk} sheet */
async function changeIn({ library }, { id, record: { version, change } }) {
  if (!change) return null;
  const whose = version === 1965 ? "Weizenbaum’s program, but his" : "Weizenbaum’s program or ours, but ours";
  const toWorkshop = link("link", address("workshop", { sheet: id }), "Open it in the workshop");
  const sources = await library.sources(version).catch(() => null);
  return [
    make("p.count", `The changed ELIZA is not ${whose} with these lines changed. `, toWorkshop),
    sources && showChange(change, sources),
  ];
}

/** @param {Page} page */
export function showWhatIf(page) {
  const { store, router, operator, library } = page;
  const [leftMenu, rightMenu, scripts, years] = [
    $("whatif-left"),
    $("whatif-right"),
    $("other-script"),
    $("other-version"),
  ];

  /** Out of sight it is left empty, so that it never holds what has been deleted. @param {State} state */
  function refresh(state) {
    const isShown = state.route.view === "whatif";
    const options = isShown ? talks(state).map((sheet) => [sheet.id, label(sheet)]) : [];
    const pair = isShown ? pairOf(state) : [];
    offerOptions(leftMenu, options, pair[0]?.id);
    offerOptions(rightMenu, [["", "Nothing"], ...options], pair[1]?.id ?? "");
    $("whatif-tools").hidden = !options.length;
    showPair(page, pair);
    Promise.all(pair.map((sheet) => changeIn(page, sheet))).then((changes) => {
      if (state.route === store.state.route) fill($("whatif-change"), changes);
    });
  }

  async function playElsewhere() {
    const [left] = pairOf(store.state);
    const choice = { version: Number(years.value), ...reference(store.state, scripts.value) };
    const other = await operator.typeAll(choice, left.record.turns);
    if (!talks(store.state).some(({ id }) => id === left.id)) return; // it has been deleted meanwhile
    store.change(write, { ...other, branch: { of: left.id, at: 0 } }, stamp());
    store.change(withdraw, "request");
    router.go("whatif", { left: left.id, right: other.id });
  }

  library.fillMenu(scripts);
  library.fillYears(years);
  store.watch(
    (state) => [state.route, state.isOnline, state.inTab, state.onComputer, current(state)],
    refresh,
  );
  leftMenu.onchange = rightMenu.onchange = () =>
    router.go("whatif", { left: leftMenu.value, right: rightMenu.value });
  scripts.onchange = () => {
    if (isOwn(scripts.value) && store.state.site.versions.includes(1966)) years.value = "1966";
  };
  $("to-match").onclick = () => router.go("match");
  $("other-play").onclick = () => playElsewhere().catch((error) => store.change(complain, error));
}
