// The disks of a visitor's own CTSS. They are in this tab's memory, and in IndexedDB if the visitor says so.
// Each tab asks that afresh, but disks that are on the computer already go on being kept there.
//
// Format 1 is one item for each site: { format, id, store }, where `store` is a whole disk store. So it needs
// nothing of the site that it came from. A lock keeps two tabs from running the kept disks at once; browsers
// have locks only under https, so a save also checks that the item is still the one that this tab read.

import { warn, withdraw } from "./state.js";
import { stamp } from "./store.js";
import { oneAtATime, Refused } from "./transport.js";

const FORMAT = 1;
const SHELF = "disks";
const IN_USE = "Your CTSS is in use in another tab. Hang up there, or close it, and try again.";
const LATER = "Your CTSS was kept by a later version of this site. Reload the page. Nothing was changed.";
const OVERTAKEN =
  "Another tab has changed the CTSS that is kept on this computer, so this tab’s changes are not kept. " +
  "To save them, choose Files, then “Download the disks”.";
const FULL =
  "This browser’s storage is full or turned off, so your latest changes to CTSS will go when the page is " +
  "closed. To save them, choose Files, then “Download the disks”.";

/** @typedef {{ format: number, id: string, store: Uint8Array }} Item */

/**
 * Read the item, and change it, in one transaction. Gives what was read.
 * @param {string} key @param {(item: Item | undefined, shelf: IDBObjectStore) => unknown} [change]
 * @returns {Promise<Item | undefined>}
 */
function withItem(key, change) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("eliza", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(SHELF, "readwrite", { durability: "strict" });
      const reading = transaction.objectStore(SHELF).get(key);
      reading.onsuccess = () => change?.(reading.result, transaction.objectStore(SHELF));
      transaction.oncomplete = () => resolve(reading.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export class OwnDisks {
  #store;
  #key;
  /** What this tab has changed and the computer does not have. @type {Uint8Array | null} */
  #unkept = null;
  /** The item that this tab's disks came from, or were last saved as. @type {string | undefined} */
  #id;
  /** Whether the item began in this tab. Then it goes again if the visitor thinks better of keeping it. */
  #isOurs = false;
  #wereKept = false;
  #isTaken = false;
  /** @type {(() => void) | null} */
  #unlock = null;
  #inTurn = oneAtATime();

  /** @param {import("./store.js").Store} store @param {string} path of the site */
  constructor(store, path) {
    this.#store = store;
    this.#key = path;
    store.watch(
      ({ keeps }) => [keeps],
      ({ keeps }) => this.#inTurn(() => (keeps ? this.#keep() : this.#takeOff())),
    );
    addEventListener("beforeunload", (event) => this.#unkept && event.preventDefault());
  }

  get #keeps() {
    return this.#store.state.keeps || this.#wereKept;
  }

  /** Until `release`. They are empty if the visitor has none yet. */
  take() {
    return this.#inTurn(async () => {
      const read = () => withItem(this.#key).catch(() => undefined);
      this.#wereKept ||= !this.#unkept && Boolean(await read());
      if (this.#keeps) await this.#lock();
      this.#isTaken = true;
      if (this.#unkept) return this.#unkept;
      const item = await read();
      if (item && item.format > FORMAT) {
        this.release();
        throw new Refused({ error: LATER });
      }
      this.#isOurs &&= item?.id === this.#id;
      this.#id = item?.id;
      return item?.store ?? new Uint8Array();
    });
  }

  release() {
    this.#isTaken = false;
    this.#unlock?.();
    this.#unlock = null;
  }

  /** @param {Uint8Array} store */
  save(store) {
    return this.#inTurn(() => {
      this.#unkept = store;
      return this.#keeps ? this.#keep() : undefined;
    });
  }

  /** Go back to the site's own. The machine must have released them. */
  startAfresh() {
    return this.#inTurn(async () => {
      await this.#lock();
      await withItem(this.#key, (_, shelf) => shelf.delete(this.#key)).catch(() => {});
      [this.#unkept, this.#id, this.#wereKept] = [null, undefined, false];
      this.#store.change(withdraw, "disks");
      this.release();
    });
  }

  /** A tab that has just been reloaded or closed may hold it for a moment. */
  async #lock() {
    if (this.#unlock || !navigator.locks) return;
    await new Promise((resolve, reject) => {
      const hold = () =>
        new Promise((unlock) => {
          this.#unlock = () => unlock(undefined);
          resolve(undefined);
        });
      navigator.locks
        .request(`eliza ${this.#key} disks`, { signal: AbortSignal.timeout(1500) }, hold)
        .catch((error) =>
          error.name === "SecurityError" ? resolve(null) : reject(new Refused({ error: IN_USE })),
        );
    });
  }

  async #keep() {
    const [store, id] = [this.#unkept, stamp().id];
    if (!store) return;
    const isFree = (/** @type {Item | undefined} */ item) => !item || item.id === this.#id;
    try {
      await this.#lock();
      const old = await withItem(
        this.#key,
        (item, shelf) => isFree(item) && shelf.put({ format: FORMAT, id, store }, this.#key),
      );
      if (!isFree(old)) throw new Refused({ error: OVERTAKEN });
      this.#isOurs ||= !old;
      [this.#unkept, this.#id] = [null, id];
      this.#store.change(withdraw, "disks");
    } catch (error) {
      this.#store.change(warn, "disks", error instanceof Refused ? OVERTAKEN : FULL);
    }
    if (!this.#isTaken) this.release();
  }

  async #takeOff() {
    this.#wereKept = false;
    if (!this.#isOurs) return;
    this.#isOurs = false;
    await withItem(this.#key, (item, shelf) => {
      if (!item || item.id !== this.#id) return;
      this.#unkept ??= item.store;
      shelf.delete(this.#key);
    });
  }
}
