// "Write your own": a script's text, the checker's messages by line, and a key to play it.

import { $, button, complain, count, download, fill, lineNumbers, make } from "./dom.js";
import { keep, recall } from "./kept.js";
import * as library from "./library.js";
import { ask, on } from "./server.js";
import { begin } from "./typewriter.js";
import { onView, view } from "./views.js";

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
const from = library.menu(
  $("write-from"),
  new Option("Choose…", ""),
  new Option("A short example", "example"),
);
let name = recall("draft-name", "my script");
let isEdited = recall("draft") !== null;
let timer = null;

function sendable() {
  library.checkSize(name, new Blob([source.value]));
  return library.plainText(source.value);
}

async function check() {
  const text = source.value;
  const { problems, dictionary } = await ask("script", { name, text: sendable() });
  if (text !== source.value) return;
  const version = Number($("write-version").value);
  const shown = problems.filter((problem) => (problem.version ?? version) === version);
  const errors = shown.filter(({ severity }) => severity === "error").length;
  const warnings = shown.length ? `, with ${count(shown.length, "warning")}` : "";
  $("verdict").textContent = dictionary
    ? `Ready to play${warnings}.`
    : `${count(errors, "error")} to mend first.`;
  fill($("problems"), shown.map(problem));
}

const recheck = () => check().catch((error) => ($("verdict").textContent = error.message));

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

function changed() {
  $("gutter").textContent = lineNumbers(source.value);
  keep("draft", source.value);
  keep("draft-name", name);
  clearTimeout(timer);
  timer = setTimeout(recheck, PAUSE);
}

async function load(key) {
  const script = key === "example" ? { text: EXAMPLE } : await library.open(key);
  if (isEdited && script.text !== source.value) library.add("my earlier draft", source.value);
  name = script.name ?? "my script";
  source.value = script.text;
  isEdited = false;
  changed();
}

async function play() {
  await begin(Number($("write-version").value), library.add(name, sendable()));
}

source.value = recall("draft", EXAMPLE);
$("gutter").textContent = lineNumbers(source.value);
source.oninput = () => {
  isEdited = true;
  changed();
};
source.onscroll = () => ($("gutter").scrollTop = source.scrollTop);
from.onchange = () => from.value && load(from.value).catch(complain);
library.onFile("write", (key) => load(key).catch(complain));
$("write-version").onchange = recheck;
$("write-play").onclick = () => play().catch(complain);
$("write-save").onclick = () => download(name.includes(".") ? name : `${name}.txt`, source.value);

on("hello", ({ versions }) => {
  const menu = $("write-version");
  if (menu.length !== versions.length)
    fill(
      menu,
      versions.map((year) => new Option(year, year, false, year === 1966)),
    );
});
onView(() => view === "write" && $("write-version").length && recheck());
