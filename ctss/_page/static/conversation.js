// The changes of a conversation with ELIZA.
//
// The page owns the record. A session on the machine is only a convenience: whenever a line is to be typed and
// there is none, one is made by replaying the record. A line stays in `unsent` until its turn has come, so a
// lost connection neither loses nor doubles it.

import { all, choiceOf, create, current, hold, isTalk, show, toReplay, write } from "./sheets.js";
import { warn, withdraw } from "./state.js";

const TYPE_AHEAD = 20; // lines

/** @param {Start} choice @param {Stamp} stamp @returns {Talk} */
export function blank({ version, change, tape, name = "", text }, stamp) {
  /** @type {Turn[]} */
  const turns = [];
  return create({ record: { version, change, script: tape ?? name, script_text: text, turns } }, stamp);
}

/** @param {Replayed} replayed @param {Stamp} stamp @returns {Talk} */
export const fromReplay = ({ record, opening }, stamp) =>
  create({ record: /** @type {ConversationRecord} */ (record), paper: opening, isGreeted: true }, stamp);

/**
 * The request that makes a session for a sheet.
 * @param {Talk} sheet @returns {Start}
 */
export function startOf({ record, isGreeted, transcript }) {
  return {
    ...choiceOf(record),
    ...(isGreeted && { record: toReplay(record), transcript: transcript ?? undefined }),
  };
}

/** @param {State} state */
export function isWaiting(state) {
  const sheet = current(state);
  return isTalk(sheet) && (!sheet.isGreeted || sheet.unsent.length > 0);
}

/** What the machine has to be asked next, if anything. @param {State} state */
export function due(state) {
  const { isOnline, isOpen, session, trouble } = state;
  if (!isOnline) return null;
  if (session && !state.inTab[session.sheet]) return "end"; // its sheet has been deleted
  if (!isOpen || trouble || !isWaiting(state)) return null;
  return session?.sheet === state.current && current(state)?.isGreeted ? "type" : "start";
}

/**
 * The machine holds a session for that sheet.
 * @param {State} state @param {string} id @param {Started} answer
 */
export function started(state, id, { heading, opening, transcript }) {
  const sheet = state.inTab[id];
  const next = { ...state, session: { sheet: id } };
  if (!isTalk(sheet)) return next;
  const { script_text, turns } = sheet.record;
  const record = { .../** @type {ConversationRecord} */ (heading), script_text, turns };
  return hold(next, { ...sheet, record, transcript, paper: sheet.isGreeted ? sheet.paper : opening });
}

/** @param {State} state @param {Talk} sheet @param {Started} answer */
export const begun = (state, sheet, answer) => ({
  ...started(show(state, sheet), sheet.id, answer),
  edited: null,
  browsed: null,
});

/** The script has been loaded. @param {State} state */
export function greeted(state) {
  const sheet = state.inTab[state.session?.sheet ?? ""];
  return sheet ? hold(state, { ...sheet, isGreeted: true }) : state;
}

/** @param {State} state @param {Unsent} line @param {Stamp} stamp @returns {State} */
export function say(state, line, stamp) {
  const sheet = current(state);
  if (!isTalk(sheet)) return state;
  if (sheet.unsent.length >= TYPE_AHEAD) {
    const draft = state.draft || line.text;
    return warn({ ...state, draft }, "request", "The machine has not read the other lines yet. Wait for it.");
  }
  const trouble = state.trouble?.turn === undefined ? null : state.trouble;
  const next = { ...sheet, unsent: [...sheet.unsent, { ...line, line: stamp.id }] };
  return line.text.trim() ? write({ ...state, trouble }, next, stamp) : hold({ ...state, trouble }, next);
}

/**
 * The session's first unsent line has had its turn.
 * @param {State} state @param {Answered} answer @param {Stamp} stamp
 */
export function answered(state, answer, stamp) {
  const sheet = state.inTab[state.session?.sheet ?? ""];
  const turn = /** @type {Turn | null} */ (answer.turn);
  if (!isTalk(sheet)) return state;
  const unsent = sheet.unsent.slice(1);
  if (!turn) return hold(state, { ...sheet, unsent });
  const record = { ...sheet.record, turns: [...sheet.record.turns, turn] };
  const next = turn.ended
    ? { ...state, session: null, isOpen: state.isOpen && state.current !== sheet.id }
    : state;
  return write(next, { ...sheet, record, unsent, transcript: answer.transcript }, stamp);
}

/** @param {State} state @param {string} id @param {Refusal} trouble @returns {State} */
export const refused = (state, id, trouble) => (state.current === id ? { ...state, trouble } : state);

/** @param {State} state @returns {State} */
export const hangUp = (state) => ({ ...state, isOpen: false, wait: null });

/**
 * Return has been pressed. On a plain line the caller sends the text.
 * @param {State} state @param {boolean} isSecret @param {Stamp} stamp @returns {State}
 */
export function enter(state, isSecret, stamp) {
  const lastTyped = isSecret || !state.draft ? state.lastTyped : state.draft;
  return say(
    { ...withdraw(state, "request"), draft: "", lastTyped, isSetAside: false },
    { text: state.draft },
    stamp,
  );
}

/**
 * The Up key, which loses nothing that is in the keyboard.
 * @param {State} state @returns {State}
 */
export const recall = (state) =>
  state.lastTyped ? { ...state, draft: state.lastTyped, lastTyped: state.draft || state.lastTyped } : state;

/**
 * Go on from after so many turns, on a new sheet.
 * @param {State} state @param {Talk} sheet @param {number} at @param {Stamp} stamp
 */
function branch(state, sheet, at, stamp) {
  const { record, paper, transcript, isGreeted } = sheet;
  const of = sheet.when || !sheet.branch ? sheet.id : sheet.branch.of;
  const earlier = { ...record, turns: record.turns.slice(0, at) };
  return show(state, create({ record: earlier, paper, transcript, isGreeted, branch: { of, at } }, stamp));
}

/**
 * Offer a line to be edited, unless another is half typed.
 * @param {State} state @param {string} line
 */
function offer(state, line) {
  const isSetAside = Boolean(state.draft) && state.draft !== state.lastTyped;
  return { ...state, draft: isSetAside ? state.draft : line, lastTyped: line, isSetAside };
}

/**
 * Go back to just before that turn.
 * @param {State} state @param {number} number @param {Stamp} stamp @returns {State}
 */
export function takeBack(state, number, stamp) {
  const sheet = current(state);
  const turn = sheet?.record?.turns[number - 1];
  return isTalk(sheet) && turn ? offer(branch(state, sheet, number - 1, stamp), turn.say) : state;
}

/**
 * Take back the last line, which may have had no turn yet.
 * @param {State} state @param {Stamp} stamp @returns {State}
 */
export function takeBackLast(state, stamp) {
  const sheet = current(state);
  if (!isTalk(sheet)) return state;
  const [line, taken] = [sheet.unsent.at(-1), sheet.record.turns.length];
  if (!line) return takeBack(state, taken, stamp);
  const isOnItsWay = sheet.unsent.length === 1 && state.session?.sheet === sheet.id && !state.trouble;
  if (isOnItsWay) return offer(branch(state, sheet, taken, stamp), line.text);
  const trouble = sheet.unsent.length > 1 ? state.trouble : null;
  return offer(
    write({ ...state, trouble }, { ...sheet, unsent: sheet.unsent.slice(0, -1) }, stamp),
    line.text,
  );
}

/**
 * Type that turn's line again, with its digits.
 * @param {State} state @param {number} number @param {Stamp} stamp
 */
export function retypeWithDigits(state, number, stamp) {
  const sheet = current(state);
  const turn = sheet?.record?.turns[number - 1];
  if (!isTalk(sheet) || !turn) return state;
  return say(branch(state, sheet, number - 1, stamp), { text: turn.say, digits: true }, stamp);
}

/**
 * Go on with today's replies. The sheet with the old ones is kept.
 * @param {State} state @param {Talk} replayed @param {Stamp} stamp
 */
export function acceptChanges(state, replayed, stamp) {
  const old = current(state);
  if (!old) return state;
  const at = Math.max((state.trouble?.turn ?? 0) - 1, 0);
  const next = { ...replayed, unsent: old.unsent, branch: { of: old.id, at } };
  return write(show(write(state, { ...old, unsent: [] }, stamp), next), next, stamp);
}

/**
 * Put a sheet in that came from a file.
 * @param {State} state @param {Talk} sheet @param {Refusal | null} trouble @param {Stamp} stamp
 */
export const bringIn = (state, sheet, trouble, stamp) => ({
  ...write(show(state, sheet), sheet, stamp),
  trouble,
});

/** The conversation that the visitor would most likely carry on. @param {State} state */
export const lastTalk = (state) =>
  [current(state), ...all(state)].filter(isTalk).find(({ record }) => record.turns.length);
