// "Write your own": a script's text, the checker's messages by line, and a key to play it.
// A draft is kept at every keystroke. Typing in anything else first makes a draft of it.

import * as conversation from "./conversation.js";
import { $, button, count, download, fill, lineNumbers, make } from "./dom.js";
import { onScripts } from "./files.js";
import { inBrowser } from "./kept.js";
import * as library from "./library.js";
import { complain, withdraw } from "./messages.js";
import { ask, isOnline, on } from "./server.js";
import { takeSeat } from "./typewriter.js";
import { amend, go, onView, view, wanted } from "./views.js";

const PAUSE = 500; // milliseconds without typing before the script is checked
const EXAMPLE = `(WELCOME TO THE POTTING SHED)             ; the greeting comes first

(ME = YOU)                                ; a substitution
(ROSES DLIST(/FLOWER))                    ; a tag
(MY = YOUR 2                              ; a keyword of rank 2
  ((0 YOUR (/FLOWER) 0)                   ; a pattern of four parts
    (HOW MUCH SUN DO YOUR 3 GET)          ; and its replies
    (SO THE 3 4))
  (=WEEDS))                               ; if no pattern matches
(WEEDS
  ((0) (PULL THEM WHILE THEY ARE SMALL)))

(NONE ((0) (WHAT ELSE IS GROWING)))
`;

const source = $("source");
const menu = library.menu($("write-from"), new Option("A short example", "example"));
const years = $("write-version");
let key = null; // what the editor holds
let followed = null; // the program that the script was last found to need
let timer = null;

const name = () => (key === "example" ? "my script" : library.nameOf(key));

function showVerdict(text, problems = []) {
  $("verdict").textContent = text;
  fill($("problems"), problems.map(problem));
}

async function check() {
  const text = source.value;
  library.checkSize(new Blob([text]));
  const { problems, version = null } = await ask("script", { name: name(), text });
  if (text !== source.value) return;
  if (version && version !== followed) years.value = version;
  followed = version;
  const year = Number(years.value);
  const shown = problems.filter((problem) => (problem.version ?? year) === year);
  const errors = shown.filter(({ severity }) => severity === "error").length;
  const warnings = shown.length ? `, with ${count(shown.length, "warning")}` : "";
  const needs = version && version !== year ? ` It is meant for the ${version} program.` : "";
  showVerdict(
    (errors ? `${count(errors, "error")} to mend first.` : `Ready to play${warnings}.`) + needs,
    shown,
  );
  if (!errors) withdraw("request");
}

const recheck = () => check().catch((error) => showVerdict(error.message));

function problem({ line, severity, message }) {
  return make(
    `li.${severity}`,
    button("link", () => goToLine(line), `Line ${line}`),
    ` ${severity}: ${message}`,
  );
}

function goToLine(number) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  source.scrollTop = (number - 4) * parseFloat(getComputedStyle(source).lineHeight);
}

function hold(next) {
  menu.value = key = next;
  source.readOnly = false;
  if (library.isOwn(key)) inBrowser.set("last written", key);
  amend({ script: key });
  $("write-name").value = name();
  $("write-delete").disabled = !library.isOwn(key);
  $("write-clear").hidden = !library.ownKeys().length;
  $("gutter").textContent = lineNumbers(source.value);
}

function edited() {
  if (library.own(key)?.isDraft) library.write(key, source.value);
  else hold(library.add(key === "example" ? name() : `${name()}, edited`, source.value, true));
  $("gutter").textContent = lineNumbers(source.value);
  clearTimeout(timer);
  timer = setTimeout(recheck, PAUSE);
}

function rename() {
  if ($("write-name").value.trim() === name()) return;
  const old = library.own(key) && key;
  hold(library.add($("write-name").value, source.value, library.own(key)?.isDraft ?? true));
  if (old && old !== key) library.remove([old]);
}

async function refresh() {
  if (view !== "write") return;
  const last = key ?? inBrowser.get("last written");
  const asked = wanted;
  let next = asked.script ?? (library.keys().includes(last) ? last : "example");
  if (next !== "example" && !library.own(next) && !isOnline) return;
  let script = next === "example" ? { text: EXAMPLE } : library.own(next);
  script ??= await library.open(next).catch(complain);
  if (asked !== wanted) return;
  if (!script) [next, script] = ["example", { text: EXAMPLE }];
  if (next !== key || script.text !== source.value) {
    source.value = script.text;
    followed = null;
    showVerdict("Checking…");
  }
  hold(next);
  if (isOnline) await recheck();
}

function remove(keys, what) {
  if (!confirm(`Delete ${what} from this browser?`)) return;
  library.remove(keys);
  amend({ script: "example" });
  refresh();
}

async function play() {
  await recheck();
  const script = library.keys().includes(key) ? library.reference(key) : { name: name(), text: source.value };
  await takeSeat(conversation.begin(Number(years.value), script));
}

source.oninput = edited;
source.onscroll = () => ($("gutter").scrollTop = source.scrollTop);
menu.onchange = () => go("write", { script: menu.value });
years.onchange = recheck;
$("write-name").onchange = rename;
$("write-play").onclick = play;
$("write-save").onclick = () => download(/\.\w+$/.test(name()) ? name() : `${name()}.txt`, source.value);
$("write-delete").onclick = () => remove([key], name());
$("write-clear").onclick = () => remove(library.ownKeys(), `all your scripts (${library.ownKeys().length})`);
onScripts("write", ([script]) => (go("write", { script }), [script]), { takesFaulty: true });

// Another tab may be writing the same draft.
addEventListener("storage", () => {
  const text = key && library.own(key)?.text;
  if (view === "write" && text && text !== source.value) refresh();
});
on("hello", ({ versions }) => {
  if (years.length !== versions.length)
    fill(
      years,
      versions.map((year) => new Option(year, year, false, year === 1966)),
    );
});
onView(refresh);
