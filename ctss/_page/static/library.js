// Scripts as the machine has laid them open, and the menus that offer them.

import { count, offerOptions } from "./dom.js";
import { address } from "./router.js";
import { isOwn, keyFor, keys, nameOf, put, reference, title } from "./scripts.js";

const MOST_BYTES = 256 * 1024;

export class Library {
  #store;
  #ask;
  /** @type {Map<string, { text?: string, script: Promise<OpenedScript> }>} */
  #opened = new Map();
  /** @type {Map<number, Sources>} */
  #sources = new Map();

  /** @param {import("./store.js").Store} store @param {Ask} ask */
  constructor(store, ask) {
    this.#store = store;
    this.#ask = ask;
    store.watch(
      ({ site }) => [site],
      () => {
        this.#opened.clear();
        this.#sources.clear();
      },
    );
  }

  /** @param {string} key */
  async open(key) {
    if (!keys(this.#store.state).includes(key)) {
      throw new Error(
        isOwn(key)
          ? `This browser has no script named ${nameOf(key)}. Drop its file on the page.`
          : `There is no tape ${key} on this machine. Choose a script from the menu.`,
      );
    }
    const named = reference(this.#store.state, key);
    const known = this.#opened.get(key);
    if (known && known.text === named.text) return known.script;
    const script = this.layOpen(named);
    script.catch(() => this.#opened.delete(key));
    this.#opened.set(key, { text: named.text, script });
    return script;
  }

  /** An ELIZA's, as it was installed. @param {number} version */
  async sources(version) {
    const sources = this.#sources.get(version) ?? (await this.#ask("sources", { version }));
    this.#sources.set(version, sources);
    return sources;
  }

  /** @param {ScriptChoice} named */
  async layOpen(named) {
    checkSize(new Blob([named.text ?? ""]));
    return /** @type {OpenedScript} */ ({ text: named.text, ...(await this.#ask("script", named)) });
  }

  /**
   * Gives its key. No other script is written over.
   * @param {string} name @param {OwnScript} script
   */
  add(name, script) {
    const key = keyFor(this.#store.state, name, script);
    this.#store.change(put, key, script);
    return key;
  }

  /**
   * Keep a menu filled with the scripts, after any other options.
   * @param {HTMLSelectElement} menu @param {string[][]} first
   */
  fillMenu(menu, first = []) {
    this.#store.watch(
      ({ site, scripts }) => [site, scripts],
      (state) => offerOptions(menu, [...first, ...keys(state).map((key) => [key, title(key)])]),
    );
  }

  /** Keep a menu filled with the programs. @param {HTMLSelectElement} menu */
  fillYears(menu) {
    this.#store.watch(
      ({ site }) => [site],
      ({ site }) =>
        offerOptions(
          menu,
          site.versions.map((year) => [`${year}`, `${year}`]),
          menu.value || "1966",
        ),
    );
  }
}

/** @param {Blob} blob */
export function checkSize(blob) {
  if (blob.size > MOST_BYTES)
    throw new Error("It is over the limit of 256 KB for a script. Is it the right file?");
  return blob;
}

/**
 * A faulty script's first error, and the way to the rest.
 * @param {string} key @param {OpenedScript} script
 */
export function errorsOf(key, { problems }) {
  const errors = problems.filter(({ severity, version }) => severity === "error" && !version);
  const [{ line, message }] = errors.length ? errors : problems;
  return {
    text: `${title(key)} has ${count(errors.length || 1, "error")}. Line ${line}: ${message}`,
    link: { href: address("write", { script: key }), text: "Mend it" },
  };
}
