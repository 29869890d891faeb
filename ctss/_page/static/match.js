// Which ELIZA wrote a transcript: the verdict, the ranking, the figure and each candidate's differences.

import { $, count, download, fill, inBase64, make } from "./dom.js";
import { isOwn, keys, reference } from "./scripts.js";
import { asJson, find, title } from "./sheets.js";
import { complain } from "./state.js";

const MOST_SCRIPTS = 8;
/** For those who cannot tell the colours apart. @type {Record<string, string>} */
const LETTERS = { "other-reply": "R", "near-miss": "N", "other-rule": "O", impossible: "X" };

/** @param {string} kind @param {string} tip */
const square = (kind, tip) => Object.assign(make(`span.square.${kind}`, LETTERS[kind]), { title: tip });

/** @param {Json} candidate @param {Matched["kinds"]} kinds */
function differences({ replies, assumptions, warning }, kinds) {
  /** @param {Json} reply */
  const item = ({ turn, kind, say, transcript, reply, inferred, assumed }) =>
    make(
      "li",
      make("h4", square(kind, ""), ` Turn ${turn}: ${kinds[kind]}`),
      make(
        "dl",
        [make("dt", "Typed"), make("dd.line", say)],
        [make("dt", "Transcript"), make("dd", transcript)],
        [make("dt", "The 7094"), make("dd", reply, assumed && make("i", " under an earlier assumption"))],
        [make("dt", "Inferred"), make("dd", make("i", inferred))],
      ),
    );
  const different = replies.filter((/** @type {Json} */ { kind }) => kind !== "same");
  return [
    warning && make("p.count", warning),
    make(
      "p.count",
      different.length ? `${count(different.length, "difference")}.` : "Every reply is the same.",
    ),
    assumptions.map((/** @type {Json} */ { text }) => make("p.assumed", make("i", "Assumed: "), text)),
    make("ol.differences", different.map(item)),
  ];
}

/** @param {Matched} matched */
function show({ ranking, table: [headings, ...rows], kinds, html, svg }) {
  const { candidates, transcript, verdict, left_out: leftOut } = ranking;
  const stem = `${transcript.name.replace(/\.\w+$/, "")}-match`;
  $("match-verdict").textContent = verdict;
  fill(
    $("match-ranking"),
    make(
      "thead",
      make(
        "tr",
        headings.map((words) => make("th", words)),
      ),
    ),
    make(
      "tbody",
      rows.map((row) =>
        make(
          "tr",
          row.map((words) => make("td", words)),
        ),
      ),
    ),
  );
  fill(
    $("match-left-out"),
    leftOut.map((/** @type {Json} */ { version, script, reason }) =>
      make("p", `Left out: ${version}, ${script}. ${reason}`),
    ),
  );
  /** @param {Json} candidate @param {number} n */
  const band = ({ replies }, n) => [
    make("dt", rows[n][1]),
    make(
      "dd",
      replies.map((/** @type {Json} */ { kind, turn }) => square(kind, `Turn ${turn}: ${kinds[kind]}`)),
    ),
  ];
  fill($("match-figure"), candidates.map(band));
  fill(
    $("match-legend"),
    Object.entries(kinds).map(([kind, name]) => make("span", square(kind, ""), ` ${name}`)),
  );
  const choose = () =>
    fill($("match-differences"), differences(candidates[$("match-candidate").selectedIndex], kinds));
  fill(
    $("match-candidate"),
    rows.map((row) => new Option(row[1])),
  ).onchange = choose;
  choose();
  $("match-html").onclick = () => download(`${stem}.html`, html);
  $("match-svg").onclick = () => download(`${stem}.svg`, svg);
}

/** Gives the function that matches a file. It fails, and shows nothing, if that is no transcript. @param {Page} page */
export function showMatching({ store, router, ask, library }) {
  /** @param {string} name @param {string} verdict */
  function clear(name = "this transcript", verdict = "") {
    $("match-title").textContent = `Which ELIZA wrote ${name}?`;
    $("match-verdict").textContent = verdict;
    $("match-result").hidden = true;
    fill($("match-differences"));
  }

  /** The visitor's own that can be played. */
  async function ownScripts() {
    const own = keys(store.state).filter(isOwn).slice(0, MOST_SCRIPTS);
    const opened = await Promise.all(own.map((key) => library.open(key).catch(() => null)));
    return own.filter((_, n) => opened[n]?.dictionary).map((key) => reference(store.state, key));
  }

  /** @param {Blob} file @param {string} name */
  async function match(file, name) {
    clear(name, "Its lines are being typed to each ELIZA…");
    try {
      const scripts = await ownScripts();
      show(await ask("match", { name, base64: await inBase64(file), scripts }));
      $("match-result").hidden = false;
    } catch (error) {
      clear();
      throw error;
    }
  }

  store.watch(
    ({ route, isOnline }) => [route, isOnline],
    (state) => {
      const sheet = find(state, state.route.wanted.sheet);
      if (state.route.view !== "match" || !sheet?.record || !state.isOnline) return;
      const turns = sheet.record.turns.map((turn) => ({ ...turn, why: undefined }));
      const bare = { ...sheet, record: { ...sheet.record, turns } };
      match(new Blob([asJson(bare)]), `your conversation (${title(sheet)})`).catch((error) =>
        store.change(complain, error),
      );
    },
  );
  store.watch(
    ({ deleted }) => [deleted.all, deleted.ids.at(-1)],
    () => clear(), // it may hold the words of a deleted conversation
  );

  return async (/** @type {File} */ file) => {
    const { view, wanted } = store.state.route;
    router.go("match");
    await match(file, file.name).catch((error) => {
      router.go(view, wanted);
      throw error;
    });
  };
}
