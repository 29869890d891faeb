// What the browser remembers. If its storage is full or forbidden, values last until the page is closed.

const PREFIX = `eliza ${location.pathname} `; // several servers may share one origin

class Store {
  #area;
  #unstored = new Map();
  #prefix;

  constructor(findArea, prefix = PREFIX) {
    this.#prefix = prefix;
    try {
      this.#area = findArea();
    } catch {
      this.#area = null;
    }
  }

  get(name, otherwise = null) {
    try {
      return JSON.parse(this.#unstored.get(name) ?? this.#area.getItem(this.#prefix + name)) ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /** False if the browser would not store it. */
  set(name, value) {
    const text = JSON.stringify(value);
    try {
      this.#area.setItem(this.#prefix + name, text);
      this.#unstored.delete(name);
      return true;
    } catch {
      this.#unstored.set(name, text);
      return false;
    }
  }

  delete(name) {
    this.#unstored.delete(name);
    this.#area?.removeItem(this.#prefix + name);
  }

  /** The rest of each name that starts so. */
  names(start) {
    const stored = Object.keys(this.#area ?? {}).filter((key) => key.startsWith(this.#prefix));
    const all = new Set([...stored.map((key) => key.slice(this.#prefix.length)), ...this.#unstored.keys()]);
    return [...all].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
  }

  /** From here on, neither read nor write the browser's storage. */
  detach() {
    this.#area = null;
    this.#unstored.clear();
  }
}

export const inTab = new Store(() => sessionStorage);
export const inBrowser = new Store(() => localStorage);
/** Where version 0.1.0 kept a tab's scripts. */
export const inOldTab = new Store(() => sessionStorage, "");
