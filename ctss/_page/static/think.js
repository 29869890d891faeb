// "Watch it think": one turn in the source debugger, over the rest of the page.
// The server keeps no place in the turn. Each request says where it is, so any server can answer it.

import * as conversation from "./conversation.js";
import { button, fill, make } from "./dom.js";
import { inTab } from "./kept.js";
import { Offline, ask, on, site } from "./server.js";
import { CodePane } from "./think-code.js";
import { ListsPane } from "./think-lists.js";
import { Slider } from "./think-slider.js";
import { STAGES } from "./think-words.js";
import { onCard } from "./why.js";

const OFFLINE = "The machine does not answer. This will carry on from here when it does.";
const GAP = 70; // milliseconds between requests, which is as fast as the server lets a page ask
const MOST_WAITING = 4;
const LINE_PACE = 700; // milliseconds
const readingTime = (text) => 900 + 32 * text.length;

let watched = null; // { sheet, turn, place, level }, and once the server has answered, its `outline`
let waiting = []; // requests
let isAsking = false;
let playing = null; // a timer
let opener = null;

const slider = new Slider(goToScene);
const lists = new ListsPane();
const code = new CodePane({
  move: (move) => byHand({ move }),
  lookFrom: (level) => byHand({ level }),
  findChange: (changed) => byHand({ changed }),
  onDepth: (isDeep) => dialog.classList.toggle("deep", isDeep),
});
const exchange = make("div.think-exchange");
const stage = make("p.think-stage");
const told = make("p.think-told");
const remark = Object.assign(make("p.think-remark"), { role: "status" });
const toCause = button("think-cause", () => goToScene(cause()), "Go back to the cause");
const play = button("think-play", () => (playing ? pause() : start()), "Play");
const pace = make("select", new Option("the story", "story"), new Option("line by line", "lines"));
const story = make("div.think-story", stage, make("div", told, toCause), remark);
const dialog = make(
  "dialog.think",
  make(
    "header",
    Object.assign(make("h2", "Watch it think"), { id: "think-title" }),
    exchange,
    button("think-close", () => dialog.close(), "Back to the paper"),
  ),
  make(
    "div.think-guide",
    make(
      "div.think-transport",
      button("think-back", () => turnScene(-1), "Back"),
      play,
      button("think-next", () => turnScene(1), "Next"),
      make("label", make("span", "What to play"), pace),
    ),
    slider.element,
    story,
  ),
  make("div.think-panes", lists.element, code.element),
);
dialog.id = "think";
dialog.setAttribute("aria-labelledby", "think-title");
told.setAttribute("aria-live", "polite");
document.body.append(dialog);

/** `turn` counts from 1. */
function watch(turn, place = null) {
  pause();
  opener = document.activeElement;
  watched = { sheet: conversation.sheet, turn, place, level: null };
  waiting = [];
  code.forget();
  dialog.classList.add("opening");
  fill(exchange);
  fill(told, "Taking the turn again, on a copy of your machine…");
  fill(remark);
  if (!dialog.open) dialog.showModal();
  play.focus();
  request({ outline: true });
}

// Asking

function request(details) {
  if (details.place) waiting = waiting.filter((earlier) => earlier.outline);
  if (waiting.length < MOST_WAITING) waiting.push(details);
  if (!isAsking) askInTurn();
}

async function askInTurn() {
  dialog.ariaBusy = isAsking = true;
  while (waiting.length && watched) {
    const [asker, details] = [watched, waiting.shift()];
    const { turn, place, level } = watched;
    const rest = new Promise((resolve) => setTimeout(resolve, GAP));
    try {
      if (details.outline) await conversation.connect();
      const view = await ask("think", { turn, place, level, files: code.files, ...details });
      if (asker === watched) show(view, details);
    } catch (error) {
      if (asker === watched) fail(error);
    }
    await rest;
  }
  dialog.ariaBusy = isAsking = false;
}

function fail(error) {
  pause();
  waiting = [];
  if (watched.outline) slider.show(watched.place);
  else fill(told);
  fill(remark, error instanceof Offline ? OFFLINE : error.message);
}

// Showing

function show(view, asked) {
  if (view.outline) begin(view.outline);
  const { scenes, fault, note } = watched.outline;
  const [number, offset] = view.place;
  const scene = scenes[number];
  Object.assign(watched, { place: view.place, level: view.level });
  inTab.set("think", { sheet: watched.sheet.id, turn: watched.turn, place: view.place });
  dialog.dataset.stage = scene.stage;
  story.dataset.kind = scene.kind;
  story.classList.toggle("past", offset > 0);
  fill(stage, make("b", STAGES[scene.stage].name), " ", STAGES[scene.stage].meaning);
  if (told.dataset.text !== scene.text || asked.outline)
    fill(
      told,
      scene.text.split("`").map((piece, n) => (n % 2 ? make("code", piece) : piece.replaceAll("'", "’"))),
    );
  told.dataset.text = scene.text;
  if (number !== fault && document.activeElement === toCause) play.focus();
  toCause.hidden = number !== fault;
  fill(remark, asked.changed ? `The marked line is about to change ${asked.changed}.` : note);
  if (!waiting.some((later) => later.place)) slider.show(view.place);
  lists.show(view.lists, scene.stage, Boolean(asked.place));
  code.show(view, scene.at + offset);
  if (playing) playOn();
}

function begin(outline) {
  watched.outline = outline;
  dialog.classList.remove("opening");
  fill(exchange, make("p.think-said", outline.say), make("p.think-reply", outline.reply));
  toCause.textContent = outline.cause === null ? "Go back to just before" : "Go back to the cause";
  slider.layOut(outline.scenes);
  code.version = outline.version;
}

// Moving

const cause = () => watched.outline.cause ?? watched.outline.fault - 1;
const isAtEnd = () => watched.place[0] === watched.outline.scenes.length - 1;

function byHand(details) {
  pause();
  if (watched.outline) request(details);
}

function goToScene(number) {
  if (!watched.outline) return;
  const place = [Math.max(0, Math.min(number, watched.outline.scenes.length - 1)), 0];
  slider.show(place);
  byHand({ place, level: null });
}

/** From the middle of a scene, Back goes to its beginning. */
function turnScene(by) {
  const [number, offset] = slider.place;
  goToScene(number + (by < 0 && offset ? 0 : by));
}

function start() {
  if (!watched.outline) return;
  play.textContent = "Pause";
  playing = -1;
  request(isAtEnd() ? { place: [0, 0], level: null } : onward());
}

const onward = () =>
  pace.value === "lines" ? { move: "over" } : { place: [watched.place[0] + 1, 0], level: null };

function playOn() {
  clearTimeout(playing);
  if (isAtEnd()) return pause();
  const wait = pace.value === "lines" ? LINE_PACE : readingTime(told.textContent);
  playing = setTimeout(() => request(onward()), wait);
}

function pause() {
  clearTimeout(playing);
  playing = null;
  play.textContent = "Play";
}

const KEYS = {
  ArrowLeft: () => turnScene(-1),
  ArrowRight: () => turnScene(1),
  p: () => play.click(),
  s: () => byHand({ move: "step" }),
  o: () => byHand({ move: "over" }),
  b: () => byHand({ move: "back" }),
};

dialog.onkeydown = (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const hasOwnArrows = event.key.startsWith("Arrow") && event.target.matches("input, .think-source");
  if (!action || hasOwnArrows || event.target === pace || event.ctrlKey || event.metaKey || event.altKey)
    return;
  event.preventDefault();
  action();
};

dialog.onclose = () => {
  if (dialog.open) return; // it has been opened again already
  pause();
  watched = null;
  inTab.delete("think");
  opener?.focus();
};

// After a reload, or on another server, it opens again where it was.
on("hello", () => {
  const kept = inTab.get("think");
  if (watched) request({ outline: true });
  else if (kept && !site.kiosk && kept.sheet === conversation.sheet?.id) watch(kept.turn, kept.place);
});
on("offline", () => watched && fail(new Offline()));
on("sheet", () => conversation.sheet !== watched?.sheet && dialog.close());
addEventListener("popstate", () => dialog.close());

// A kiosk has no pointer and few keys, and must always be ready for the next visitor: it has the card alone.
onCard(({ number, turn }) => {
  if (site.kiosk || !turn.instructions) return null;
  const open = button("think-open", () => watch(number), "Watch it think");
  return make(
    "p.think-offer",
    open,
    make("span", turn.crashed ? "See where it failed, and why." : "See the program make this reply."),
  );
});
