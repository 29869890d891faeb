// The operator stands between the store and the machine. It asks for whatever the state is waiting for, one
// job at a time, and turns what the machine says into changes. It needs no browser.

import * as conversation from "./conversation.js";
import * as plainLine from "./plainline.js";
import { usualChoice } from "./scripts.js";
import { choiceOf, current, isTalk, toReplay } from "./sheets.js";
import { goOffline, goOnline, messageOf, set, warn } from "./state.js";
import { stamp } from "./store.js";
import { Offline, oneAtATime, Refused } from "./transport.js";

const RECORD_FORMAT = 3; // a record that names none is an old one, whose numbers were typed as digits

export class Operator {
  #store;
  #transport;
  #inTurn = oneAtATime();
  #stopWaiting = () => {};

  /** @param {import("./store.js").Store} store @param {Transport} transport */
  constructor(store, transport) {
    this.#store = store;
    this.#transport = transport;
    store.watch(
      (state) => [conversation.due(state), state.current],
      () => this.#inTurn(() => this.#catchUp()),
    );
    store.watch(
      ({ wait }) => [wait],
      ({ wait }) => wait || this.#stopWaiting(),
    );
  }

  /**
   * The panel's readings come five times a second, and are no part of the state.
   * @param {(reading: PanelEvent) => void} onPanel
   */
  connect(onPanel) {
    const store = this.#store;
    this.#transport.connect({
      onOpen: () =>
        this.#inTurn(() => this.#greet()).catch(
          (error) => error instanceof Offline || store.change(warn, "connection", messageOf(error)),
        ),
      onClose: (notice) => store.change(goOffline, notice),
      onEvent: (event) => {
        if (event.event === "panel") onPanel(event);
        else if (event.event === "mark") store.change(plainLine.printed, event, stamp());
        else if (event.event === "state") store.change(plainLine.waitsFor, event.state);
        else store.change(plainLine.lost, "This line has moved to another tab.", stamp());
      },
    });
  }

  /**
   * Start a conversation. If that fails, the paper stays as it was.
   * @param {Start} choice @returns {Promise<void>}
   */
  begin(choice) {
    this.skip();
    return new Promise((resolve, reject) => {
      this.#inTurn(async () => {
        const answer = await this.#askForSession("start", choice);
        this.#store.change(conversation.begun, conversation.blank(choice, stamp()), answer);
        resolve();
        await this.#load(answer);
      }).catch(reject);
    });
  }

  /** Start the usual ELIZA and leave it again, so that a machine that has had no visitor has lamps to show. */
  warmUp() {
    this.#inTurn(async () => {
      const { site, session, isOpen } = this.#store.state;
      if (session || isOpen) return;
      await this.#transport.ask("start", usualChoice(site));
      await this.#end();
    });
  }

  /** Take a plain line to CTSS. */
  dial() {
    this.skip();
    return this.#inTurn(async () => {
      const line = await this.#askForSession("dial", {});
      this.#store.change(plainLine.connected, line, stamp());
    });
  }

  /** Ask about the conversation that is on the paper, which is replayed first if need be. @type {Ask} */
  askAbout = (name, fields) => {
    this.skip();
    return this.#inTurn(async () => {
      const { state } = this.#store;
      const sheet = current(state);
      if (isTalk(sheet) && state.session?.sheet !== sheet.id) await this.#start(sheet);
      return this.#transport.ask(name, fields);
    });
  };

  /** Type a saved record's lines again, and give the sheet. @param {ConversationRecord} record */
  replay(record, acceptsChanges = false) {
    return this.#replay({ ...choiceOf(record), record: toReplay(record), accept_changes: acceptsChanges });
  }

  /**
   * Give lines to an ELIZA as a visitor would type them today, and give the sheet.
   * @param {Start} choice @param {{ say: string, digits?: boolean }[]} lines
   */
  typeAll(choice, lines) {
    const turns = lines.map(({ say, digits }) => ({ say, digits, reply: "" }));
    return this.#replay({ ...choice, record: { format: RECORD_FORMAT, turns }, accept_changes: true });
  }

  async acceptChanges() {
    const old = current(this.#store.state);
    if (!isTalk(old)) return;
    const next = await this.replay(old.record, true);
    if (this.#store.state.current === old.id) this.#store.change(conversation.acceptChanges, next, stamp());
  }

  hangUp() {
    const { state } = this.#store;
    if (!plainLine.isPlain(state)) this.#store.change(conversation.hangUp);
    return this.#inTurn(() => this.#end());
  }

  /** Stop waiting as a real 7094 would make one wait. */
  skip() {
    this.#store.change(set, { wait: null });
  }

  /** @param {Start} request */
  async #replay(request) {
    return conversation.fromReplay(await this.#transport.ask("replay", request), stamp());
  }

  async #greet() {
    const site = await this.#transport.ask("hello", {});
    const token = this.#store.state.session?.token;
    const { line } = token && site.lines ? await this.#transport.ask("resume", { token }) : { line: null };
    const broken = "The connection was broken, and CTSS has hung this line up. Log in again.";
    if (line) this.#store.change(plainLine.connected, line, stamp());
    else this.#store.change(plainLine.lost, broken, stamp());
    this.#store.change(goOnline, site);
  }

  async #catchUp() {
    for (let due = conversation.due(this.#store.state); due; due = conversation.due(this.#store.state)) {
      const sheet = current(this.#store.state);
      try {
        if (due === "end" || !isTalk(sheet)) await this.#end();
        else await (due === "start" ? this.#start(sheet) : this.#type(sheet));
      } catch (error) {
        if (error instanceof Offline) return;
        const wasFreed = due === "type" && !this.#store.state.session;
        const refusal = error instanceof Refused ? error.refusal : { error: messageOf(error) };
        if (!wasFreed) this.#store.change(conversation.refused, sheet?.id ?? "", refusal);
      }
    }
  }

  /** Ask for a new session. A refusal may have ended the last conversation's, so that is not relied on. @type {Ask} */
  #askForSession = (name, fields) => {
    if (!this.#store.state.session?.token) this.#store.change(set, { session: null });
    return this.#transport.ask(name, fields);
  };

  /** @param {Talk} sheet */
  async #start(sheet) {
    const answer = await this.#askForSession("start", conversation.startOf(sheet));
    this.#store.change(conversation.started, sheet.id, answer);
    if (!sheet.isGreeted) await this.#load(answer);
  }

  /** A kiosk's visitor is not kept waiting for it. @param {Started} answer */
  async #load({ loading }) {
    if (!this.#store.state.site.kiosk) await this.#wait(loading.seconds, true);
    this.#store.change(conversation.greeted);
  }

  /** @param {Talk} sheet */
  async #type(sheet) {
    const answer = await this.#transport.ask("type", sheet.unsent[0]);
    await this.#wait(answer.turn?.seconds ?? 0, false);
    this.#store.change(conversation.answered, answer, stamp());
  }

  async #end() {
    await this.#transport.ask("end", {}).catch(() => {}); // a machine that cannot be reached frees it itself
    this.#store.change(plainLine.lost, "You have hung up.", stamp());
  }

  /** @param {number} seconds @param {boolean} isLoading */
  async #wait(seconds, isLoading) {
    const { site, session, current: shown, isOpen } = this.#store.state;
    if (!site.authentic || !isOpen || session?.sheet !== shown) return;
    const timer = setTimeout(() => this.skip(), seconds * 1000);
    await new Promise((resolve) => {
      this.#stopWaiting = () => resolve(clearTimeout(timer));
      this.#store.change(set, { wait: { seconds, isLoading } });
    });
  }
}
