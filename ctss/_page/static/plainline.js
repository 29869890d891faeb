// The changes of a plain line to CTSS. It is on the shared machine, so it cannot be replayed.

import { create, current, hold, show, write } from "./sheets.js";
import { warn } from "./state.js";

const MOST_MARKS = 2000;

/** @param {State} state */
export const isPlain = (state) => Boolean(current(state) && !current(state)?.record);

/**
 * A new line, or the one that this tab had.
 * @param {State} state @param {Connected} line @param {Stamp} stamp
 */
export function connected(state, { token, paper, state: waiting }, stamp) {
  const had = state.session?.token === token ? state.inTab[state.session.sheet] : undefined;
  const sheet = { ...(had ?? create({}, stamp)), paper, torn: 0 };
  const next = had && had.id !== state.current ? hold(state, sheet) : show(state, sheet);
  return waitsFor({ ...next, session: { sheet: sheet.id, token } }, waiting);
}

/** @param {State} state @param {Mark} mark @param {Stamp} stamp @returns {State} */
export function printed(state, { kind, text }, stamp) {
  const sheet = state.session?.token && state.inTab[state.session.sheet];
  if (!sheet) return state;
  const excess = sheet.paper.length < MOST_MARKS ? 0 : 1;
  const longer = {
    ...sheet,
    paper: [...sheet.paper.slice(excess), { kind, text }],
    torn: (sheet.torn ?? 0) + excess,
  };
  const next = kind === "fault" ? warn(state, "request", text) : state;
  return sheet.when || kind === "typed" ? write(next, longer, stamp) : hold(next, longer);
}

/**
 * While the line is busy it keeps its last state, so that a password is not shown half way through.
 * @param {State} state @param {string} waiting @returns {State}
 */
export function waitsFor(state, waiting) {
  const { session } = state;
  if (!session?.token || waiting === "busy") return state;
  const isShown = session.sheet === state.current;
  const draft = isShown && session.state === "password" && waiting !== "password" ? "" : state.draft;
  if (waiting !== "closed") return { ...state, draft, session: { ...session, state: waiting } };
  return { ...state, draft, session: null, isOpen: state.isOpen && !isShown };
}

/**
 * The machine holds no session for this page now.
 * @param {State} state @param {string} notice for a plain line @param {Stamp} stamp
 */
export function lost(state, notice, stamp) {
  return { ...waitsFor(printed(state, { kind: "notice", text: notice }, stamp), "closed"), session: null };
}
