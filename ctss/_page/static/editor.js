// "Write your own": a script's text, the checker's messages by line, and a key to play it.
// A draft is kept at every keystroke. Typing in anything else first makes a draft of it.

import { $, button, count, download, fill, make } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { draft, isOwn, keyFor, keys, nameOf, put, reference, remove } from "./scripts.js";
import { takeSeat } from "./seat.js";
import { complain, messageOf, set, withdraw } from "./state.js";

const PAUSE = 500; // milliseconds without typing before the script is checked
const BLANK = "Begin with a greeting in brackets, such as (HELLO).";

/** An unseen copy of the text lies under it. It sizes the box, and numbers each line wherever it wraps. */
function numberLines() {
  fill(
    $("gutter"),
    $("source")
      .value.split("\n")
      .map((line) => make("div", line || " ")),
  );
}

/** @param {number} number */
function goToLine(number) {
  const lines = $("source").value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  $("source").focus({ preventScroll: true });
  $("source").setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  $("gutter").children[number - 1]?.scrollIntoView({ block: "center" });
}

/** @param {"ready" | "broken" | "unknown"} kind @param {string} text @param {Problem[]} problems */
function showVerdict(kind, text, problems = []) {
  /** @param {Problem} problem */
  const item = ({ line, severity, message }) =>
    make(
      `li.${severity}`,
      button("link", () => goToLine(line), `Line ${line}`),
      ` ${severity}: ${message}`,
    );
  Object.assign($("verdict"), { textContent: text, className: kind });
  fill($("problems"), problems.map(item));
  numberLines();
  for (const { line, severity } of problems) $("gutter").children[line - 1]?.classList.add(severity);
}

/** @param {Page} page @returns {Receiver} */
export function showEditor(page) {
  const { store, router, library, operator } = page;
  const [source, menu, years] = [$("source"), $("write-from"), $("write-version")];
  let key = ""; // of what the editor holds
  let timer = 0;

  const name = () => (key in EXAMPLES ? "my script" : nameOf(key));

  async function check() {
    const text = source.value;
    if (!text.trim()) return showVerdict("unknown", BLANK);
    const script = await library.layOpen({ name: name(), text }).catch(messageOf);
    if (text !== source.value) return;
    if (typeof script === "string") return showVerdict("unknown", script);
    const year = Number(years.value);
    const shown = script.problems.filter((problem) => (problem.version ?? year) === year);
    const errors = shown.filter(({ severity }) => severity === "error").length;
    const warnings = shown.length ? `, with ${count(shown.length, "warning")}` : "";
    const needs =
      script.version && script.version !== year ? ` It is meant for the ${script.version} program.` : "";
    if (errors) return showVerdict("broken", `${count(errors, "error")} to mend first.${needs}`, shown);
    showVerdict("ready", `Ready to play${warnings}.${needs}`, shown);
    store.change(withdraw, "request");
  }

  /** @param {string} next */
  function hold(next) {
    menu.value = key = next;
    source.readOnly = false;
    if (isOwn(key)) store.change(set, { lastWritten: key });
    router.amend({ script: key });
    $("write-name").value = name();
    $("write-delete").disabled = !isOwn(key);
  }

  function edited() {
    const script = { text: source.value, isDraft: true };
    if (store.state.scripts[key]?.isDraft) store.change(put, key, script);
    else {
      const copy = keyFor(store.state, key in EXAMPLES ? name() : `${name()}, edited`, script);
      store.change(draft, key, copy, script);
      hold(copy);
    }
    numberLines();
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE);
  }

  function rename() {
    const [old, wanted] = [key, $("write-name").value];
    if (wanted.trim() === name()) return;
    hold(library.add(wanted, { text: source.value, isDraft: store.state.scripts[key]?.isDraft ?? true }));
    if (old !== key) store.change(remove, [old]);
  }

  /** @param {State} state */
  async function refresh(state) {
    const { route, scripts, isOnline } = state;
    if (route.view !== "write") return;
    const last = key || state.lastWritten || "";
    const next = route.wanted.script ?? (last in EXAMPLES || keys(state).includes(last) ? last : "first");
    const isAtHand = Object.hasOwn(EXAMPLES, next) || Object.hasOwn(scripts, next);
    if (!isAtHand && !isOnline) return;
    const script = isAtHand
      ? (scripts[next] ?? EXAMPLES[next])
      : await library.open(next).catch((error) => store.change(complain, error));
    if (route !== store.state.route) return;
    if (!script) return router.amend({ script: "first" });
    if (next !== key || script.text !== source.value) {
      source.value = script.text;
      showVerdict("unknown", "Checking…");
    }
    hold(next);
    if (isOnline && route === store.state.route) await check();
  }

  /** @param {string[]} unwanted @param {string} what */
  function removeAfterAsking(unwanted, what) {
    if (!confirm(`Delete ${what} from this browser?`)) return;
    router.amend({ script: "first" });
    store.change(remove, unwanted);
  }

  async function play() {
    await check();
    const script = key in EXAMPLES ? { name: name(), text: source.value } : reference(store.state, key);
    await takeSeat(page, operator.begin({ version: Number(years.value), ...script }));
  }

  library.fillMenu(
    menu,
    Object.entries(EXAMPLES).map(([value, { title }]) => [value, title]),
  );
  library.fillYears(years);
  store.watch(({ route, isOnline }) => [route, isOnline], refresh);
  store.watch(
    ({ scripts }) => [scripts],
    (state) => {
      const text = state.scripts[key]?.text;
      $("write-clear").hidden = !Object.keys(state.scripts).length;
      if (text !== undefined && text !== source.value) refresh(state); // another tab is writing the same draft
    },
  );
  source.oninput = edited;
  menu.onchange = () => router.go("write", { script: menu.value });
  years.onchange = check;
  $("write-name").onchange = rename;
  $("write-play").onclick = play;
  $("write-save").onclick = () => download(/\.\w+$/.test(name()) ? name() : `${name()}.txt`, source.value);
  $("write-delete").onclick = () => removeAfterAsking([key], name());
  $("write-clear").onclick = () => {
    const own = Object.keys(store.state.scripts);
    removeAfterAsking(own, `all your scripts (${own.length})`);
  };

  return ([script]) => {
    router.go("write", { script });
    return [script];
  };
}
