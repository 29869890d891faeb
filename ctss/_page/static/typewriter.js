// The typewriter: the sheet on its roll, the keyboard, and the keys on its body.

import * as conversation from "./conversation.js";
import { $, button, download, fill, link, make, stillness } from "./dom.js";
import { inTab } from "./kept.js";
import { complain, withdraw } from "./messages.js";
import { Paper, asText, moveBall } from "./paper.js";
import * as plainLine from "./plainline.js";
import { Player } from "./player.js";
import { tapeForPrompts } from "./prompts.js";
import { ask, isOnline, on, site } from "./server.js";
import * as sheets from "./sheets.js";
import { address, go, onView, view } from "./views.js";
import * as why from "./why.js";

const HINTS = { command: "Type a command", input: "Type here", password: "Password" };
const line = $("line");
const byTouch = matchMedia("(pointer: coarse)"); // where the focus would bring a keyboard up
export const paper = new Paper({ onMark: decorate, onRest: refresh });
export const player = new Player(paper);
let lastTyped = "";
let advised = null; // what the advice under the paper is about

const turns = () => conversation.sheet?.record?.turns ?? [];
const isPlain = () => Boolean(conversation.sheet?.paper);
const isSecret = () => isPlain() && line.type === "password";

export function focusLine() {
  if (view === "room") line.focus({ preventScroll: true });
}

/** Show the typewriter once `starting` has put a sheet in it. True if it did. */
export async function takeSeat(starting) {
  player.stop();
  try {
    await starting;
  } catch (error) {
    complain(error);
    return false;
  }
  go("room");
  focusLine();
  return true;
}

export function setLine(text) {
  line.value = text;
  moveBall(text.length);
  if (!site.kiosk && !isPlain()) inTab.set("line", text); // on a plain line it may be a password
}

/** Leave no word of a visitor's in the keyboard. */
export function clearKeyboard() {
  player.stop();
  setLine((lastTyped = ""));
}

function type(text) {
  const giveBack = (error) => {
    if (!isSecret() && !line.value) setLine(text);
    player.stop();
    complain(error);
  };
  withdraw("request");
  if (paper.isPrinting) paper.finish();
  try {
    if (isPlain()) ask("send", { text }).catch(giveBack);
    else conversation.say(text);
  } catch (error) {
    giveBack(error);
  }
  paper.feed();
}

function enter() {
  const text = line.value;
  if (!isSecret()) lastTyped = text;
  setLine("");
  type(text);
}

export function takeBack(number = turns().length) {
  if (!number) return;
  player.stop();
  lastTyped = line.value || lastTyped;
  setLine(conversation.takeBack(number));
  focusLine();
  line.select();
}

function decorate(mark, element) {
  if (mark.kind === "reply") why.offer(conversation.sheet, mark.number, element);
  if (site.kiosk) return;
  if (mark.kind === "said") {
    const key = button("retype", () => takeBack(mark.number), "what if?");
    key.title = "Take this line back, and type another";
    element.append(key);
  } else if (mark.kind === "branch") {
    const { branch } = conversation.sheet;
    const both = address("whatif", { left: branch.of, right: conversation.sheet.id });
    fill(
      element,
      "What followed here is kept on another sheet. ",
      link("link", both, "See both side by side"),
    );
  }
}

/** What the visitor can do about the last turn, or about a line that is held up. */
function advice() {
  const { trouble, isOpen, sheet } = conversation;
  const last = turns().at(-1);
  if (!isOpen || isPlain() || paper.isPrinting) return [];
  const offer = (text, action, key) =>
    site.kiosk
      ? key && make("p", `${text}: `, make("kbd", key))
      : button("offer", action, text, key && make("kbd", key));
  if (trouble?.turn !== undefined) {
    const accept = () => takeSeat(conversation.acceptChanges());
    const cure = "Nothing is lost: this sheet is kept as it is.";
    return [
      trouble,
      make("p.fault", `${trouble.message} ${cure}`),
      offer("Go on with today’s replies", accept),
      " ",
      offer("Try again", conversation.tryAgain),
    ];
  }
  if (trouble) return [trouble, make("p.fault", trouble.message), offer("Try again", conversation.tryAgain)];
  if (sheet.unsent.length)
    return isOnline ? [] : ["offline", make("p.notice", "It will be sent when the machine answers.")];
  if (last?.crashed)
    return [last, offer("Take that line back, with ELIZA’s memory whole", () => takeBack(), "Ctrl-Z")];
  if (last?.reply.endsWith("PLEASE INSTRUCT ME")) {
    const lesson =
      "A lone + begins a lesson, in which ELIZA takes orders such as “type my”. Type “start” to leave it.";
    return [last, make("p.notice", lesson), offer("Leave the lesson", () => (type("start"), focusLine()))];
  }
  return [];
}

function describe() {
  const { sheet, isOpen } = conversation;
  if (!isOnline) return "Calling the machine…";
  if (!isOpen) return "The line is free";
  return isPlain() || sheet.isGreeted
    ? sheets.title(sheet)
    : `Starting the ELIZA of ${sheet.record.version}…`;
}

/** Make the controls agree with the sheet. */
export function refresh() {
  const { sheet, isOpen } = conversation;
  const roll = $("roll");
  const isFollowing = roll.scrollHeight - roll.scrollTop - roll.clientHeight < 60;
  const hadFocus = document.activeElement === line || document.activeElement === $("hang-up");
  const state = isPlain() ? plainLine.state : conversation.isWaiting() ? "busy" : "input";
  if (conversation.trouble || (!isOpen && !site.kiosk)) player.stop();
  if ($("status").textContent !== describe()) $("status").textContent = describe();
  $("start").hidden = isOpen || site.kiosk || !(sheet || site.versions.length);
  $("keyboard").hidden = !isOpen && !site.kiosk;
  $("keyboard").classList.toggle("waiting", paper.isPrinting || state === "busy" || player.isPlaying);
  if (!isOpen || sheet.isGreeted) $("loading").hidden = true;
  if (state !== "busy" || !isPlain()) {
    if (line.type === "password" && state !== "password") line.value = "";
    line.type = state === "password" ? "password" : "text";
    line.placeholder = HINTS[state] ?? HINTS.input;
    line.setAttribute("aria-label", state === "password" ? "Password" : "Type a line");
  }
  fill(
    $("unsent"),
    sheet?.unsent?.map((text) => make("p.unsent", text)),
  );
  const [subject = null, ...content] = advice();
  if (subject !== advised) fill($("advice"), content);
  advised = subject;

  $("interrupt").hidden = $("quit").hidden = !isOpen || !isPlain();
  $("play").hidden = $("take-back").hidden = isOpen && isPlain();
  $("play").textContent = player.isPlaying ? "Stop playing" : "Play the 1966 prompts";
  $("take-back").disabled = !turns().length;
  $("hang-up").disabled = !isOpen;
  $("save-text").disabled = $("save-json").disabled = !(sheet?.paper || sheet?.isGreeted);
  $("save-script").hidden =
    sheet?.record?.version !== 1965 || !turns().some(({ say }) => /^\s*[+*]/.test(say));
  if (!isOpen && hadFocus && !site.kiosk) $("start-title").focus(); // not a button, which a stray space would press
  if (isFollowing) paper.feed();
  if (state === "input" && !paper.isPrinting) player.cue();
}

export async function play() {
  if (player.isPlaying) {
    player.stop();
  } else if (
    conversation.isOpen ||
    (await takeSeat(conversation.begin(1966, { tape: tapeForPrompts(site.tapes) })))
  ) {
    player.start(enter);
  }
  refresh();
  if (byTouch.matches) line.blur();
  else focusLine();
}

function skip() {
  if (paper.isPrinting) paper.finish();
  conversation.skip();
}

async function saveScript() {
  await conversation.connect();
  download("taught script.txt", (await ask("taught")).text);
}

on("sheet", () => {
  why.reset();
  paper.replace(conversation.sheet ? sheets.marks(conversation.sheet) : []);
});
on("print", (mark) => paper.print(mark));
on("change", refresh);
on("hello", ({ authentic, transcripts }) => {
  paper.hurriesLogin = !authentic;
  Object.assign($("transcripts"), { textContent: transcripts, hidden: !transcripts });
  refresh();
});
on("progress", ({ share, seconds }) => {
  if (!conversation.isOpen || conversation.sheet.isGreeted) return;
  $("loading").hidden = false;
  $("loading").querySelector("progress").value = share;
  $("loading-time").textContent = `A real 7094 takes ${Math.round(seconds)} seconds to load this script.`;
  paper.feed();
});
onView(() => {
  if (view !== "room") return;
  refresh();
  paper.feed();
  if (!byTouch.matches && !$("why").contains(document.activeElement)) focusLine();
});

$("keyboard").onsubmit = (event) => {
  event.preventDefault();
  if (!player.isPlaying && conversation.isOpen) enter();
};
line.value = inTab.get("line", "");
line.onbeforeinput = () => {
  if (player.isPlaying) play();
};
line.oninput = () => setLine(line.value);
line.onkeydown = (event) => {
  if (line.value || isSecret()) return;
  if (event.key === "ArrowUp") setLine(lastTyped);
  else if (event.key.toLowerCase() === "z" && !event.shiftKey && (event.ctrlKey || event.metaKey)) takeBack();
  else return;
  event.preventDefault();
};
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (view !== "room" || document.querySelector("dialog[open]")) return;
  if (key === "Escape") skip();
  // Whatever has the focus, a letter is meant for ELIZA.
  const isForAField = target.matches?.("select, textarea, input:not([type=radio], [type=checkbox])");
  if (/^\S$/u.test(key) && !ctrlKey && !metaKey && !isForAField) focusLine();
});
$("roll").onclick = ({ target }) => {
  const isReply = target.closest(".reply");
  const isFree = isReply ? document.activeElement !== $("why") : !target.closest("a, button, form");
  if (isFree && getSelection().isCollapsed) focusLine();
};

$("play").onclick = play;
$("skip").onclick = () => (skip(), focusLine());
$("take-back").onclick = () => takeBack();
$("hang-up").onclick = () => {
  if (!isPlain() || !isOnline) conversation.close();
  conversation.hangUp();
  paper.finish();
};
for (const key of ["interrupt", "quit"]) {
  $(key).onclick = () => {
    paper.finish();
    focusLine();
    ask(key).catch(complain);
  };
}
const fileName = () => (isPlain() ? "ctss" : "eliza");
$("save-text").onclick = () => download(`${fileName()}.txt`, asText(sheets.marks(conversation.sheet)));
$("save-json").onclick = () =>
  download(`${fileName()}.json`, sheets.asJson(conversation.sheet), "application/json");
$("save-script").onclick = () => saveScript().catch(complain);

for (const choice of document.getElementsByName("pace")) {
  choice.checked = choice.value === inTab.get("pace", stillness.matches ? "instant" : "1050");
  if (choice.checked) paper.isPaced = choice.value === "1050";
  choice.onchange = () => {
    inTab.set("pace", choice.value);
    paper.isPaced = choice.value === "1050";
  };
}
