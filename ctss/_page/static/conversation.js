// The sheet in the typewriter, and the conversation on it.
//
// The page owns the record. A session on the server is only a convenience: whenever a line is to be typed and
// there is none, one is made by replaying the record. A line stays in `unsent` until its "turn" event has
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
let starting = null; // { sheet, isNew, done }
let flight = null; // the line that is being answered: { isHeard, hasFailed, why }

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

async function attach(wanted, isNew = false) {
  while (starting) await starting.done.catch(() => {});
  if (held === wanted) return;
  const { record, transcript, isGreeted } = wanted;
  const replay = isGreeted && { record: sheets.toReplay(record), transcript };
  starting = {
    sheet: wanted,
    isNew,
    done: ask("start", { ...sheets.choiceOf(record), ...replay, own_paper: true }),
  };
  try {
    await starting.done;
  } finally {
    starting = null;
  }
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

async function send() {
  const sending = sheet;
  if (flight || trouble || !isOnline || !isOpen || !isWaiting()) return;
  try {
    if (held !== sending) {
      await attach(sending);
      return send();
    }
    if (!sending.unsent.length) return;
    const own = (flight = {});
    await ask("type", { text: sending.unsent[0] }).catch((error) => {
      if (flight !== own) return; // the session has ended, and the line has been sent again
      flight = null;
      throw error;
    });
  } catch (error) {
    if (error instanceof Offline || sending !== sheet) return;
    trouble = error;
    changed();
  }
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
export const hangUp = () => ask("end").catch(() => {});

function release() {
  held = flight = null;
}

on("visit", ({ about, heading }) => {
  release();
  if (about.mode !== "eliza") return;
  held = starting.sheet;
  held.record = { ...heading, script_text: held.record.script_text, turns: held.record.turns };
  held.transcript = about.transcript;
  if (!held.isGreeted) held.opening = [];
  if (starting.isNew || (held === sheet && !held.isGreeted)) show(held);
});

on("mark", ({ kind, text, why }) => {
  if (!held) return;
  if (kind === "fault") {
    if (flight) flight.hasFailed = true;
    if (held === sheet) trouble = new Error(text);
  } else if (!held.isGreeted) {
    if (text === site.transcripts) return; // which is always in view
    held.opening.push({ kind, text });
    if (held === sheet) tell("print", { kind, text });
  } else if (kind === "reply" && flight) {
    flight.why = why ?? undefined;
  }
});

on("turn", ({ number, turn, transcript }) => {
  if (!flight) return;
  held.record.turns[number - 1] = { ...turn, why: flight.why };
  held.transcript = transcript;
  held.unsent.shift();
  flight = null;
  if (held === sheet) {
    if (turn.ended) isOpen = false;
    for (const mark of sheets.marksOfTurn(turn, number)) tell("print", mark);
  }
  changed(held);
});

on("state", ({ state }) => {
  if (!held) return;
  if (state === "busy") {
    if (flight) flight.isHeard = true;
    return;
  }
  if (state === "closed") release();
  else if (!held.isGreeted) held.isGreeted = true;
  else if (flight?.isHeard) {
    if (!flight.hasFailed) held.unsent.shift(); // a blank line, which is no turn
    flight = null;
  }
  changed();
  send();
});

on("moved", release);
on("offline", () => {
  release();
  tell("change");
});
on("hello", tryAgain);
