// What the paper says under its last line: about the last turn, a line that is held up, or an edited script.

import { newerScript } from "./scripts.js";
import { current } from "./sheets.js";

/** @typedef {"accept" | "retry" | "take back" | "leave lesson" | "swap" | "start again"} Action */
/** @typedef {{ action: Action, text: string, key?: string, turn?: number }} Choice */
/** @typedef {{ text?: string, isFault?: boolean, choices: Choice[] }} Advice */

/** @param {State} state @returns {Advice[]} */
export function adviceFor(state) {
  const sheet = current(state);
  if (!state.isOpen || !sheet?.record) return [];
  const advice = aboutTheLine(state, sheet.record.turns, sheet.unsent.length > 0);
  if (state.isSetAside) {
    const text = `You took back “${state.lastTyped}” and kept what you were typing.`;
    advice.push({ text, choices: [{ action: "swap", text: "Swap the two", key: "↑" }] });
  }
  if (newerScript(state)) {
    const text = "You have edited this script. This conversation goes on with the text that it began with.";
    advice.push({ text, choices: [{ action: "start again", text: "Start again with the new text" }] });
  }
  return advice;
}

/** The turn that did the damage, if the last one went wrong. @param {Turn[]} turns */
export function culprit(turns) {
  const last = turns.at(-1);
  return last?.cause ?? (last?.crashed ? turns.length : null);
}

/** @param {State} state @param {Turn[]} turns @param {boolean} hasUnsent @returns {Advice[]} */
function aboutTheLine({ trouble, isOnline }, turns, hasUnsent) {
  /** @type {Choice} */
  const retry = { action: "retry", text: "Try again" };
  if (trouble?.turn !== undefined) {
    const text = `${trouble.error} Nothing is lost: this sheet is kept as it is.`;
    return [
      { text, isFault: true, choices: [{ action: "accept", text: "Go on with today’s replies" }, retry] },
    ];
  }
  if (trouble) return [{ text: trouble.error, isFault: true, choices: [retry] }];
  if (hasUnsent) return isOnline ? [] : [{ text: "It will be sent when the machine answers.", choices: [] }];
  const turn = culprit(turns);
  if (turn) {
    const which =
      turn === turns.length ? "Take that line back" : `Go back to before “${turns[turn - 1]?.say}”`;
    return [
      {
        choices: [{ action: "take back", text: `${which}, with ELIZA’s memory whole`, key: "Ctrl-Z", turn }],
      },
    ];
  }
  if (!turns.at(-1)?.reply.endsWith("PLEASE INSTRUCT ME")) return [];
  const text =
    "A lone + begins a lesson, in which ELIZA takes orders such as “type my”. Type “start” to leave it.";
  return [{ text, choices: [{ action: "leave lesson", text: "Leave the lesson" }] }];
}
