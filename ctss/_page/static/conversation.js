// The sheet in the typewriter, and the conversation on it.
//
// The page owns the record. A session on the server is only a convenience: whenever a line is to be typed and
// there is none, one is made by replaying the record. A line stays in `unsent` until its turn has
// come, so a lost connection neither loses nor doubles it.
//
// It tells "sheet" when the sheet is another, "print" with each new mark, and "change" after anything else.

import { inTab } from "./kept.js";
import { withdraw } from "./messages.js";
import { Offline, ask, isOnline, on, site, tell } from "./server.js";
import * as sheets from "./sheets.js";

const TYPE_AHEAD = 20; // lines

export let sheet = null;
/** False once the visitor has hung up, or the script has said goodbye. */
export let isOpen = false;
/** The error that holds the unsent lines up. */
export let trouble = null;
let held = null; // the sheet whose turns the server's session has
let starting = null; // the request that makes a session
let isSending = false;
let hurry = () => {};

export const isWaiting = () => Boolean(sheet?.record && (!sheet.isGreeted || sheet.unsent.length));

export function remember() {
  if (!sheet) inTab.delete("current");
  else if (!site.kiosk) inTab.set("current", { sheet, isOpen });
}

function changed(written) {
  if (written) sheets.keep(written);
  remember();
  tell("change");
}

/** Put another sheet in the typewriter, or none. The last is among the kept ones, unless it was blank. */
export function show(next, open = true, error = null) {
  sheet = next;
  isOpen = Boolean(open && next && !next.record?.turns.at(-1)?.ended);
  trouble = error;
  withdraw("request");
  tell("sheet");
  changed();
  send();
}

export function restore() {
  const current = inTab.get("current", {});
  show(current.sheet ?? null, current.isOpen ?? false);
}

/** Stop waiting as a real 7094 would make one wait. */
export const skip = () => hurry();

function wait(seconds, isLoading) {
  if (!site.authentic || (isLoading && site.kiosk)) return;
  const began = performance.now();
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      const share = (performance.now() - began) / 1000 / seconds;
      if (share >= 1 || !isOpen) hurry();
      else if (isLoading) tell("progress", { share, seconds });
    }, 50);
    hurry = () => resolve(clearInterval(timer));
  });
}

async function start(wanted, isNew) {
  const { record, transcript, isGreeted } = wanted;
  const replay = isGreeted && { record: sheets.toReplay(record), transcript };
  held = null;
  const started = await ask("start", { ...sheets.choiceOf(record), ...replay });
  held = wanted;
  wanted.record = { ...started.heading, script_text: record.script_text, turns: record.turns };
  wanted.transcript = started.transcript;
  if (isGreeted) return;
  wanted.opening = [];
  if (isNew || wanted === sheet) show(wanted);
  greet(wanted, started);
}

async function greet(wanted, { opening, loading }) {
  for (const mark of opening) {
    if (mark.kind === "greeting" && site.authentic) await wait(loading.seconds, true);
    wanted.opening.push(mark);
    if (wanted === sheet && isOpen) tell("print", mark);
  }
  wanted.isGreeted = true;
  changed();
  send();
}

async function attach(wanted, isNew = false) {
  while (starting) await starting.catch(() => {});
  if (held !== wanted) await (starting = start(wanted, isNew)).finally(() => (starting = null));
}

/** Have the server hold the conversation that is on the paper. */
export const connect = () => attach(sheet);

/** `script` is as `library.reference` gives it. */
function blank(version, { tape, name, text }) {
  const record = { version, script: tape ?? name, script_text: text, turns: [] };
  return sheets.create({ record, opening: [], unsent: [] });
}

/** If this fails, the paper stays as it was. */
export const begin = (version, script) => attach(blank(version, script), true);

/** Put a blank sheet in at once, which can be typed on before the server has answered. */
export const prepare = (version, script) => show(blank(version, script));

export function say(text) {
  if (sheet.unsent.length >= TYPE_AHEAD)
    throw new Error("The machine has not read the other lines yet. Wait for it.");
  sheet.unsent.push(text);
  if (trouble?.turn === undefined) trouble = null;
  changed(text.trim() && sheet);
  send();
}

async function takeTurn(sending) {
  const { turn, number, transcript } = await ask("type", { text: sending.unsent[0] });
  if (turn) await wait(turn.seconds ?? 0, false);
  sending.unsent.shift();
  if (!turn) return changed();
  sending.record.turns[number - 1] = turn;
  sending.transcript = transcript;
  if (turn.ended) held = null;
  if (sending === sheet) {
    if (turn.ended) isOpen = false;
    for (const mark of sheets.marksOfTurn(turn, number)) tell("print", mark);
  }
  changed(sending);
}

async function send() {
  const sending = sheet;
  if (isSending || trouble || !isOnline || !isOpen || !isWaiting()) return;
  const hasSession = held === sending;
  if (hasSession && !sending.isGreeted) return;
  isSending = true;
  try {
    await (hasSession ? takeTurn(sending) : attach(sending));
  } catch (error) {
    const wasFreed = hasSession && held !== sending;
    if (!(error instanceof Offline || sending !== sheet || wasFreed)) trouble = error;
    changed();
  }
  isSending = false;
  send();
}

export function tryAgain() {
  trouble = null;
  changed();
  send();
}

function branch(at) {
  const { record, opening, transcript, isGreeted, id } = sheet;
  const of = sheets.find(id) || !sheet.branch ? id : sheet.branch.of;
  const earlier = { ...record, turns: record.turns.slice(0, at) };
  return sheets.create({ record: earlier, opening, transcript, isGreeted, unsent: [], branch: { of, at } });
}

/** Go on from before that turn, on a new sheet. Gives the line that was typed there. */
export function takeBack(number) {
  const line = sheet.record.turns[number - 1].say;
  show(branch(number - 1));
  return line;
}

/** Type a record's lines again, and give the sheet that they make. `choice` is as from `sheets.choiceOf`. */
export async function replay(record, choice, acceptsChanges) {
  const made = await ask("replay", {
    ...choice,
    record: sheets.toReplay(record),
    accept_changes: acceptsChanges,
  });
  return sheets.create({ record: made.record, opening: made.opening, unsent: [], isGreeted: true });
}

/** Go on with the replies that the program gives today. The sheet with the old ones is kept. */
export async function acceptChanges() {
  const old = sheet;
  const at = Math.max(trouble.turn - 1, 0);
  const next = await replay(old.record, sheets.choiceOf(old.record), true);
  sheets.keep(Object.assign(next, { unsent: old.unsent.splice(0), branch: { of: old.id, at } }));
  sheets.keep(old);
  show(next);
}

export function close() {
  isOpen = false;
  changed();
}

/** Free the server's session, if there is one. */
export function hangUp() {
  release();
  return ask("end").catch(() => {});
}

export function release() {
  held = null;
}

on("freed", release);
on("offline", () => {
  release();
  tell("change");
});
on("hello", tryAgain);
