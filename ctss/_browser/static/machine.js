// The transport to a 7094 in this browser: a worker, which is asked one thing at a time.

import { Offline, oneAtATime, Refused } from "./transport.js";

/** @implements {Transport} */
export class Machine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {(listener: Parameters<Transport["connect"]>[0]) => void} */
  #connected = () => {};
  /** @type {Parameters<Transport["connect"]>[0] | undefined} */
  #listener;
  /** What the worker says is dealt with in order, so a ready line waits until its disks are stored. */
  #heard = new Promise((resolve) => {
    this.#connected = (listener) => {
      this.#listener = listener;
      resolve(undefined);
    };
  });
  #inTurn = oneAtATime();
  /** @type {(answer: Json | null) => void} */
  #answered = () => {};
  #isUp = false;
  /** @type {import("./disks.js").OwnDisks | undefined} */
  disks;
  /** @type {(text: string) => void} */
  onProgress = () => {};

  /** @param {PublishedSettings} settings */
  constructor(settings) {
    /** @param {Json} message */
    const hear = (message) => {
      this.#heard = this.#heard.then(() => this.#hear(message)).catch(reportError);
    };
    this.#worker.onmessage = ({ data }) => hear(data);
    this.#worker.onerror = ({ message }) => hear({ failure: message ?? "A part of the site is missing." });
    this.#worker.postMessage({ settings, root: location.href });
  }

  /** @param {Parameters<Transport["connect"]>[0]} listener */
  connect(listener) {
    this.#connected(listener);
  }

  /** @type {Ask} */
  ask = (name, fields) => {
    const request = JSON.stringify({ do: name, ...fields });
    return this.#inTurn(async () => {
      let said = await this.#send({ request });
      if (said.disks === "wanted") said = await this.#send({ request, disks: await this.disks?.take() });
      if (said.error) throw new Refused(/** @type {Refusal} */ (said));
      return /** @type {any} */ (said);
    });
  };

  /** @param {Json} message @returns {Promise<Json>} */
  #send(message) {
    return new Promise((resolve, reject) => {
      if (!this.#isUp) throw new Offline();
      this.#answered = (answer) => (answer ? resolve(answer) : reject(new Offline()));
      this.#worker.postMessage(message);
    });
  }

  /** @param {Json} message */
  async #hear({ said, store, isReady, failure, progress }) {
    if (said) {
      const message = JSON.parse(said);
      if (message.event) this.#listener?.onEvent(message);
      else if (message.disks === "free") this.disks?.release();
      else {
        this.#answered(message);
        await new Promise((resolve) => setTimeout(resolve)); // the page acts on it before it hears more
      }
    } else if (store) await this.disks?.save(store);
    else if (failure) this.#stop(failure);
    else if (isReady) {
      this.#isUp = true;
      this.#listener?.onOpen();
    } else this.onProgress(inWords(progress));
  }

  /** @param {string} cause */
  #stop(cause) {
    const what = this.#isUp ? "has stopped" : "could not be started. Check the network";
    this.onProgress = () => {};
    this.#isUp = false;
    this.#worker.terminate();
    this.#answered(null);
    this.disks?.release();
    this.#listener?.onClose(`The machine ${what}. Reload the page to try again. (${cause})`);
  }
}

/** @param {{ wanted: number, had: number } | null} bytes */
function inWords(bytes) {
  if (!bytes) return "Switching the 7094 on…";
  if (bytes.had >= bytes.wanted) return "The computer has arrived. Unpacking it…";
  const megabytes = (/** @type {number} */ n) => Math.round(n / 1e6);
  return `Bringing the computer to your browser: ${megabytes(bytes.had)} of ${megabytes(bytes.wanted)} MB…`;
}
