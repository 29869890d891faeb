// A sheet is the paper of one visit. Those with anything typed on them are kept in the browser.
//
// A conversation's sheet has `record` (the saved format of ctss/_eliza/record.py), `opening` (the marks
// before its first turn), `unsent` (lines that have had no turn yet) and perhaps `transcript` (the server's
// name for it) and `branch` ({ of, at }: the sheet and the turn that it parted from).
// A plain line's sheet has `paper`, which is its marks.

import { inBrowser } from "./kept.js";
import { reportStorage } from "./messages.js";
import { site, tell } from "./server.js";

const FORMAT = 1;
const PREFIX = "sheet ";

const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 6);

export const create = (fields) => ({ ...fields, format: FORMAT, id: newId(), when: null });
export const find = (id) => inBrowser.get(PREFIX + id);

/** The latest first. */
export function all() {
  const sheets = inBrowser.names(PREFIX).map(find);
  return sheets.filter((sheet) => sheet?.format === FORMAT).sort((one, other) => other.when - one.when);
}

/** If another tab has written on the same sheet meanwhile, both are kept. */
export function keep(sheet) {
  if (site.kiosk) return;
  if ((find(sheet.id)?.when ?? sheet.when) !== sheet.when) sheet.id = newId();
  sheet.when = Math.max(Date.now(), sheet.when + 1);
  reportStorage(inBrowser.set(PREFIX + sheet.id, sheet), "this conversation");
  tell("sheets");
}

export function forget(ids) {
  for (const id of ids) inBrowser.delete(PREFIX + id);
  tell("sheets");
}

export function title({ record }) {
  if (!record) return "A plain line to CTSS";
  return `ELIZA of ${record.version}, ${typeof record.script === "number" ? "tape " : ""}${record.script}`;
}

export function marksOfTurn({ say, reply, notice, crashed }, number) {
  const printed = [
    { kind: "reply", text: reply, number },
    { kind: "notice", text: notice },
  ];
  const isShown = ({ text }) => text || crashed; // a loop that prints nothing still has a card
  return [{ kind: "said", text: say, number }, ...printed.filter(isShown)];
}

export function marks(sheet) {
  if (!sheet.record) return sheet.paper;
  const turns = sheet.record.turns.map((turn, n) => marksOfTurn(turn, n + 1));
  if (sheet.branch) turns.splice(sheet.branch.at, 0, { kind: "branch", text: "" });
  return [...sheet.opening, ...turns.flat()];
}

export const asJson = ({ record, paper }) =>
  `${JSON.stringify(record ?? { system: "ctss", paper }, null, 2)}\n`;

/** How a request names a record's program and script. */
export function choiceOf({ version, script, script_text }) {
  return {
    version,
    ...(typeof script === "number" ? { tape: script } : { name: script, text: script_text }),
  };
}

/** A record as a request hands it back: whole, but for the explanations and the script, which are large. */
export function toReplay(record) {
  return { ...record, script_text: undefined, turns: record.turns.map((turn) => ({ ...turn, why: undefined })) };
}

addEventListener("storage", () => tell("sheets"));
