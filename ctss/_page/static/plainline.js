// A plain line to CTSS. It is on the shared machine, so it cannot be replayed: the server holds it for a while.

import * as conversation from "./conversation.js";
import { inTab } from "./kept.js";
import { complain } from "./messages.js";
import { ask, on, site, tell } from "./server.js";
import * as sheets from "./sheets.js";

const MOST_MARKS = 2000;
const PAUSE = 1000; // milliseconds between savings of the paper

/** "command", "input", "password", "busy" or "closed" */
export let state = "closed";
let held = null; // the sheet that the line prints on
let timer = null;

function save() {
  clearTimeout(timer);
  timer = null;
  if (held?.paper.some(({ kind }) => kind === "typed")) sheets.keep(held);
  conversation.remember();
}

function print(mark) {
  if (held.paper.push(mark) > MOST_MARKS) held.paper.shift();
  if (held === conversation.sheet) tell("print", mark);
  timer ??= setTimeout(save, PAUSE);
}

function end(notice) {
  if (notice) print({ kind: "notice", text: notice });
  save();
  state = "closed";
  inTab.delete("token");
  if (held === conversation.sheet) conversation.close();
  held = null;
}

function take(line, sheet) {
  held = Object.assign(sheet, { paper: line.paper });
  state = line.state;
  inTab.set("token", line.token);
  conversation.release();
  conversation.show(held);
  if (state === "closed") end();
}

export const dial = async () => take(await ask("dial"), sheets.create({}));

on("mark", ({ kind, text }) => {
  if (!held) return;
  print({ kind, text });
  if (kind === "fault") complain(new Error(text));
});

on("state", (message) => {
  if (!held) return;
  state = message.state;
  if (state === "closed") end();
  else tell("change");
});

on("freed", () => held && end("This line has moved to another tab."));

on("hello", async () => {
  const { sheet, isOpen } = conversation;
  held = isOpen && sheet.paper ? sheet : null;
  if (!held) return;
  const answer = site.lines ? await ask("resume", { token: inTab.get("token") }).catch(() => null) : {};
  if (answer?.line) take(answer.line, sheet);
  else if (answer) end("The connection was broken, and CTSS has hung this line up. Log in again.");
});

addEventListener("pagehide", () => timer && save());
