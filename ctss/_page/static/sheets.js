// A sheet is the paper of one visit. Here is what can be read from one, and the changes that keep and delete them.
// The tab holds every sheet that it has typed on. The computer gets a copy only if the visitor has said so.

import { set, withdraw, without } from "./state.js";

export const FORMAT = 2;
const MOST_DELETED = 200; // that other tabs are told of singly
const AFTER_LOGIN = "Above, you were logged in to CTSS, MIT’s time-sharing system, and ELIZA was started.";

/** @template {Partial<Sheet>} Fields @param {Fields} fields @param {Stamp} stamp @returns {Sheet & Fields} */
export const create = (fields, { id }) => ({
  paper: [],
  unsent: [],
  ...fields,
  format: FORMAT,
  id,
  when: null,
});

/** @param {Sheet | undefined} sheet @returns {sheet is Talk} */
export const isTalk = (sheet) => Boolean(sheet?.record);

/**
 * The sheet in the typewriter.
 * @param {State} state @returns {Sheet | undefined}
 */
export const current = (state) => state.inTab[state.current ?? ""];

/** @param {State} state @returns {Sheet | undefined} */
export const find = ({ inTab, onComputer }, id = "") => inTab[id] ?? onComputer[id];

/** @param {State} state */
export const turnsOf = (state) => current(state)?.record?.turns ?? [];

/** Every sheet that has been typed on, the latest first. @param {State} state */
export function all({ inTab, onComputer }) {
  const typed = [...Object.values(inTab), ...Object.values(onComputer)].filter(({ when }) => when);
  typed.sort((one, other) => Number(other.when) - Number(one.when));
  return typed.filter((sheet) => typed.find(({ id }) => id === sheet.id) === sheet);
}

/** The conversations that can be compared: those, and a branch that is still blank. @param {State} state */
export function talks(state) {
  const sheet = current(state);
  return [...(sheet?.branch && !sheet.when ? [sheet] : []), ...all(state)].filter(isTalk);
}

/**
 * Those that the address asks for, or else the latest and the one that it parted from.
 * @param {State} state
 */
export function pairOf(state) {
  const [known, { wanted }] = [talks(state), state.route];
  /** @param {string | null | undefined} sought */
  const talk = (sought) => known.find(({ id }) => id === sought);
  const latest = talk(state.current) ?? known.at(0);
  const left = talk(wanted.left) ?? talk(latest?.branch?.of) ?? latest;
  return [left, wanted.left ? talk(wanted.right) : left === latest ? undefined : latest].filter(isTalk);
}

/** @param {Sheet} sheet */
export function title({ record }) {
  if (!record) return "A plain line to CTSS";
  const program = record.change ? `A changed ELIZA of ${record.version}` : `ELIZA of ${record.version}`;
  return `${program}, ${typeof record.script === "number" ? "tape " : ""}${record.script}`;
}

/** What the visitor typed. @param {Sheet} sheet */
export function lines({ record, paper, unsent }) {
  if (!record) return paper.filter(({ kind }) => kind === "typed").map(({ text }) => text);
  return [...record.turns.map(({ say }) => say), ...unsent.map(({ text }) => text)];
}

/** @param {Turn} turn @param {number} number @returns {PaperMark[]} */
function marksOfTurn({ say, reply, notice, crashed, cause }, number) {
  return [
    { kind: "said", text: say, number },
    ...(reply || crashed || cause ? [{ kind: "reply", text: reply, number }] : []), // a failure still has a card
    ...(notice ? [{ kind: "notice", text: notice, number }] : []),
  ];
}

/**
 * All that is printed on it. Later marks only ever follow these.
 * @param {Sheet} sheet @returns {PaperMark[]}
 */
export function marks({ record, paper, branch, isGreeted }) {
  if (!record) return paper;
  const login = paper.filter(({ kind }) => kind === "system" || kind === "command");
  if (!isGreeted) return login;
  const turns = record.turns.map((turn, n) => marksOfTurn(turn, n + 1));
  if (branch) turns.splice(branch.at, 0, [{ kind: "branch", text: "" }]);
  const gloss = login.length ? [{ kind: "gloss", text: AFTER_LOGIN }] : [];
  return [...login, ...gloss, ...paper.filter((mark) => !login.includes(mark)), ...turns.flat()];
}

/** @param {Mark} mark */
export const asPrinted = ({ kind, text }) =>
  text.replaceAll("\r", "") + (kind === "command" || kind === "typed" ? "\n" : "");

/** @param {Sheet} sheet */
export function asText(sheet) {
  /** @param {Mark} mark */
  const piece = (mark) => {
    if (mark.kind === "said") return `You: ${mark.text}\n`;
    if (mark.kind === "reply" || mark.kind === "greeting") return `ELIZA: ${mark.text}\n`;
    if (mark.kind === "notice" || mark.kind === "fault") return `[${mark.text}]\n`;
    return mark.kind === "gloss" ? "\n" : asPrinted(mark);
  };
  return marks(sheet).map(piece).join("");
}

/** @param {Sheet} sheet */
export const asJson = ({ record, paper }) =>
  `${JSON.stringify(record ?? { system: "ctss", paper }, null, 2)}\n`;

/**
 * How a request names a record's program and script.
 * @param {ConversationRecord} record @returns {Start}
 */
export const choiceOf = ({ version, change, script, script_text: text }) => ({
  version,
  ...(change && { change }),
  ...(typeof script === "number" ? { tape: script } : { name: script, text }),
});

/**
 * A record as it is handed back: whole, but for the explanations, the script and the change.
 * @param {ConversationRecord} record
 */
export const toReplay = (record) => ({
  ...record,
  script_text: undefined,
  change: undefined,
  turns: record.turns.map((turn) => ({ ...turn, why: undefined })),
});

/**
 * The two programs space and fold their replies differently.
 * @param {string} one @param {string} other
 */
export function isSameText(one, other) {
  /** @param {string} text */
  const words = (text) => text.match(/[\p{L}\p{N}]+|\S/gu)?.join(" ");
  return words(one) === words(other);
}

// Changes

/**
 * Hold a sheet in the tab, in place of any with its id.
 * @param {State} state @param {Sheet} sheet @returns {State}
 */
export const hold = (state, sheet) => ({ ...state, inTab: { ...state.inTab, [sheet.id]: sheet } });

/** @param {State} state @param {Sheet} sheet @param {Stamp} stamp */
export function write(state, sheet, stamp) {
  const written = { ...sheet, when: Math.max(stamp.when, Number(sheet.when) + 1) };
  return state.keeps ? copy(hold(state, written), written, stamp) : hold(state, written);
}

/**
 * Copy a sheet to the computer. If another tab has taken it a different way, ours gets a new id.
 * @param {State} state @param {Sheet} sheet @param {Stamp} stamp @returns {State}
 */
function copy(state, sheet, stamp) {
  const theirs = state.onComputer[sheet.id]?.record?.turns ?? [];
  if (theirs.every(({ say }, n) => say === sheet.record?.turns[n]?.say))
    return { ...state, onComputer: { ...state.onComputer, [sheet.id]: sheet } };
  const ours = { ...sheet, id: `${sheet.id.slice(0, 12)}-${stamp.id}` };
  return {
    ...state,
    inTab: { ...without(state.inTab, [sheet.id]), [ours.id]: ours },
    onComputer: { ...state.onComputer, [ours.id]: ours },
    current: state.current === sheet.id ? ours.id : state.current,
    session: state.session?.sheet === sheet.id ? { ...state.session, sheet: ours.id } : state.session,
  };
}

/**
 * The visitor's choice. It moves this tab's sheets to the computer or off it, and leaves earlier ones there.
 * @param {State} state @param {boolean} keeps @param {Stamp} stamp @returns {State}
 */
export function keep(state, keeps, stamp) {
  const ours = Object.values(state.inTab).filter(({ when }) => when);
  if (keeps) return ours.reduce((next, sheet) => copy(next, sheet, stamp), set(state, { keeps }));
  const copied = ours.filter(({ id, when }) => state.onComputer[id]?.when === when).map(({ id }) => id);
  return { ...state, keeps, onComputer: without(state.onComputer, copied) };
}

/**
 * Put a sheet in the typewriter, or none. The last is thrown away if it was never typed on.
 * @param {State} state @param {Sheet | null} sheet @param {boolean} isOpen @returns {State}
 */
export function show(state, sheet, isOpen = true) {
  const blank = Object.values(state.inTab).filter(({ id, when }) => !when && id !== state.session?.sheet);
  const cleared = {
    ...withdraw(state, "request"),
    inTab: without(
      state.inTab,
      blank.map(({ id }) => id),
    ),
  };
  const isSame = sheet && state.inTab[sheet.id] === sheet;
  return {
    ...(sheet ? hold(cleared, sheet) : cleared),
    ...(state.session?.sheet === sheet?.id && !isSame && { session: null }), // another tab has typed on it
    ...(state.session?.state === "password" && { draft: "" }),
    current: sheet?.id ?? null,
    fed: state.fed + 1,
    isOpen: Boolean(isOpen && sheet && !sheet.record?.turns.at(-1)?.ended),
    trouble: null,
    wait: null,
    explained: null,
    isSetAside: false,
  };
}

/**
 * Leave nothing in this tab of those sheets.
 * @param {State} state @param {string[]} ids @returns {State}
 */
function drop(state, ids) {
  const isCurrent = ids.includes(state.current ?? "");
  const next = isCurrent ? { ...show(state, null), draft: "", watched: null } : state;
  const isRecalled =
    isCurrent || ids.some((id) => state.inTab[id] && lines(state.inTab[id]).includes(state.lastTyped));
  return { ...next, inTab: without(next.inTab, ids), lastTyped: isRecalled ? "" : state.lastTyped };
}

/**
 * Leave no word of the visitor's in this tab.
 * @param {State} state @returns {State}
 */
export function clearTab(state) {
  const cleared = withdraw(show(state, null), "file");
  return { ...cleared, inTab: {}, draft: "", lastTyped: "", watched: null };
}

/** @param {State} state @param {string} id @returns {State} */
export function forget(state, id) {
  const deleted = { ...state.deleted, ids: [...state.deleted.ids, id].slice(-MOST_DELETED) };
  return { ...drop(state, [id]), onComputer: without(state.onComputer, [id]), deleted };
}

/** @param {State} state @param {Stamp} stamp @returns {State} */
export const forgetAll = (state, { when }) => ({
  ...clearTab(state),
  onComputer: {},
  deleted: { all: Math.max(when, state.deleted.all + 1), ids: [] },
});

/**
 * Delete what other tabs have deleted since this one last looked.
 * @param {State} state @param {Deleted} deleted
 */
export function catchUp(state, deleted) {
  if (deleted.all < state.deleted.all) return state; // the computer's storage is turned off, or has been erased
  return { ...(deleted.all === state.deleted.all ? drop(state, deleted.ids) : clearTab(state)), deleted };
}
