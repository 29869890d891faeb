// The transport to a server: a web socket, which reconnects by itself.

import { Offline, Refused } from "./transport.js";

const FULL = 1013;
const LONGEST_MESSAGE = 1024 * 1024; // bytes; the server hangs up on more
const LOST = "The machine does not answer. Your paper is safe, and the page will carry on when it does.";

/** @implements {Transport} */
export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, { resolve: (answer: any) => void, reject: (error: Error) => void }>} */
  #asked = new Map();
  #lastId = 0;
  #failures = 0;

  /** @type {Ask} */
  ask = (name, fields) =>
    new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) throw new Offline();
      const request = JSON.stringify({ do: name, id: ++this.#lastId, ...fields });
      if (new Blob([request]).size >= LONGEST_MESSAGE)
        throw new Refused({
          error: "That is too long for the page to send. The command “ctss eliza” can take it.",
        });
      this.#asked.set(this.#lastId, { resolve, reject });
      this.#socket.send(request);
    });

  /** @param {Parameters<Transport["connect"]>[0]} listener */
  connect(listener) {
    this.#socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => listener.onOpen();
    this.#socket.onmessage = ({ data }) => {
      const { id, ...message } = JSON.parse(data);
      this.#failures = 0;
      if (message.event) listener.onEvent(message);
      else if (message.error) this.#asked.get(id)?.reject(new Refused(message));
      else this.#asked.get(id)?.resolve(message);
      this.#asked.delete(id);
    };
    this.#socket.onclose = ({ code }) => {
      for (const { reject } of this.#asked.values()) reject(new Offline());
      this.#asked.clear();
      if (code === FULL) listener.onClose("The machine room is full. Waiting for a place…");
      else listener.onClose(this.#failures ? LOST : undefined);
      // At random, lest a whole class call a restarted server in the same instant.
      const pause = Math.min(250 * 2 ** this.#failures++, 4000) * (0.75 + Math.random() / 2);
      setTimeout(() => this.connect(listener), pause);
    };
  }
}
