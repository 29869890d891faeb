// The readers of what earlier releases left in a browser. No other module knows those forms.

import { FORMAT } from "./sheets.js";

/**
 * Before format 3 of a record, numbers were typed as digits. Each turn must say so itself, for the machine
 * gives the record today's heading when it is carried on.
 * @param {ConversationRecord} record @returns {ConversationRecord}
 */
export function readRecord(record) {
  if ((record.format ?? 1) >= 3) return record;
  const turns = record.turns.map((turn) => (/\p{N}/u.test(turn.say) ? { ...turn, digits: true } : turn));
  return { ...record, turns };
}

/**
 * In format 1 of a sheet, a conversation's `paper` was `opening`, and an unsent line was only its text.
 * A sheet of a later release is not shown, and is left where it is.
 * @param {Json | null} stored @returns {Sheet | null}
 */
export function readSheet(stored) {
  if (stored?.format !== 1) return stored?.format === FORMAT ? /** @type {Sheet} */ (stored) : null;
  const { opening, paper, unsent = [], id, when, record, ...rest } = stored;
  const lines = unsent.map((/** @type {string} */ text) => ({ text }));
  return {
    ...rest,
    format: FORMAT,
    id,
    when,
    record: record && readRecord(record),
    paper: paper ?? opening,
    unsent: lines,
  };
}

/**
 * Format 1 of a tab had an item for each thing, and the whole of its one sheet in "current".
 * @param {import("./storage.js").Shelf} shelf
 */
export function upgradeTab(shelf) {
  const names = ["current", "line", "pace", "token", "think"];
  const [current, line, pace, token, think] = names.map((name) => shelf.get(name));
  if (!current && !line && !pace) return;
  const sheet = readSheet(current?.sheet);
  const tab = {
    format: FORMAT,
    current: sheet?.id ?? null,
    isOpen: Boolean(sheet && current.isOpen && (sheet.record || token)),
    session: sheet && !sheet.record && token ? { sheet: sheet.id, token } : null,
    draft: line ?? "",
    watched: think,
    ...(pace && { isPaced: pace === "1050" }),
  };
  for (const name of names) shelf.set(name, undefined);
  shelf.set("tab", tab);
  if (sheet) shelf.set(`sheet ${sheet.id}`, sheet);
}
