// What the browser remembers of the state: in the tab, over a reload, and on the computer, for all tabs.
// If its storage is full or forbidden, the state lasts until the page is closed.

import { isPlain } from "./plainline.js";
import { DRAFT } from "./programs.js";
import { OWN } from "./scripts.js";
import { catchUp, FORMAT } from "./sheets.js";
import { BLANK, warn, withdraw } from "./state.js";
import { readSheet, upgradeTab } from "./upgrades.js";

const SHEET = "sheet ";

/** One of the browser's two areas, as named JSON values. */
export class Shelf {
  /**
   * Several servers may share one origin, so names have a prefix.
   * @param {() => Storage} area @param {string} path
   */
  constructor(area, path) {
    this.area = area;
    this.prefix = `eliza ${path} `;
  }

  /** @param {string} name @returns {any} */
  get(name) {
    try {
      return JSON.parse(this.area().getItem(this.prefix + name) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Undefined deletes it. False if the browser would not store it.
   * @param {string} name @param {unknown} value
   */
  set(name, value) {
    try {
      if (value === undefined) this.area().removeItem(this.prefix + name);
      else this.area().setItem(this.prefix + name, JSON.stringify(value));
      return true;
    } catch {
      return value === undefined;
    }
  }

  /** The names that start so. @param {string} start */
  names(start) {
    try {
      const keys = Object.keys(this.area()).filter((key) => key.startsWith(this.prefix + start));
      return keys.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}

/** @param {Shelf} shelf @returns {Sheets} */
function sheetsOn(shelf) {
  const sheets = shelf.names(SHEET).flatMap((name) => readSheet(shelf.get(name)) ?? []);
  return Object.fromEntries(sheets.map((sheet) => [sheet.id, sheet]));
}

/** @param {Sheets} sheets */
const named = (sheets) => Object.fromEntries(Object.values(sheets).map((sheet) => [SHEET + sheet.id, sheet]));

/**
 * What is typed on a plain line may be a password. The choice to keep is not made for the computer's next user.
 * @param {State} state
 */
function tabItems(state) {
  const { current, isOpen, isPaced, watched, deleted, keeps } = state;
  const [session, draft] = [state.session?.token ? state.session : null, isPlain(state) ? "" : state.draft];
  const tab = { current, isOpen, session, draft, isPaced, watched, deleted, keeps };
  return { ...named(state.inTab), tab: { format: FORMAT, ...tab } };
}

/** @param {State} state */
const computerItems = ({ onComputer, scripts, programs, deleted, lastWritten }) => ({
  deleted,
  "last written": lastWritten,
  ...named(onComputer),
  ...scripts,
  ...programs,
});

export class Memory {
  #tab;
  #computer;
  #given;
  /** What each shelf was last given. @type {Map<Shelf, Json>} */
  #stored = new Map();
  /** @type {Set<string>} */
  #refused = new Set();

  /**
   * The site's own scripts count as stored already, so a later site can change them.
   * @param {Shelf} tab @param {Shelf} computer @param {Record<string, string>} given
   */
  constructor(tab, computer, given = {}) {
    this.#given = Object.entries(given).map(([name, text]) => [OWN + name, { text, isDraft: false }]);
    this.#tab = tab;
    this.#computer = computer;
  }

  /** The state that a page starts with. @param {State} blank */
  load(blank) {
    upgradeTab(this.#tab);
    const { format, ...tab } = this.#tab.get("tab") ?? {};
    /** @type {State} */
    const state = { ...blank, ...(format === FORMAT && tab), inTab: sheetsOn(this.#tab) };
    const whole = state.inTab[state.current ?? ""] ? state : { ...state, current: null, isOpen: false };
    this.#stored.set(this.#tab, tabItems(whole));
    return this.#read(whole);
  }

  /**
   * Store each change. Gives the function to call when another tab may have stored something.
   * @param {import("./store.js").Store} store
   */
  follow(store) {
    store.watch(
      (s) => [
        s.inTab,
        s.current,
        s.isOpen,
        s.session?.token,
        s.draft,
        s.isPaced,
        s.watched,
        s.deleted,
        s.keeps,
      ],
      (state) => this.#save(store, this.#tab, tabItems(state)),
    );
    store.watch(
      (s) => [s.onComputer, s.scripts, s.programs, s.deleted, s.lastWritten],
      (state) => this.#save(store, this.#computer, computerItems(state)),
    );
    return () => store.state.site.kiosk || store.change(() => this.#read(store.state));
  }

  /**
   * The state with what is on the computer now. A script or a program that it would not store is not lost.
   * @param {State} state
   */
  #read(state) {
    const shelf = this.#computer;
    /** @param {string} start @param {Json} held */
    const own = (start, held) => [
      ...shelf
        .names(start)
        .map((key) => [key, shelf.get(key)])
        .filter(([, item]) => item),
      ...Object.entries(held).filter(([key]) => this.#refused.has(key)),
    ];
    const next = {
      ...catchUp(state, shelf.get("deleted") ?? BLANK.deleted),
      onComputer: sheetsOn(shelf),
      scripts: Object.fromEntries([...this.#given, ...own(OWN, state.scripts)]),
      programs: Object.fromEntries(own(DRAFT, state.programs)),
      lastWritten: shelf.get("last written"),
    };
    this.#stored.set(shelf, computerItems(next));
    return next;
  }

  /** @param {import("./store.js").Store} store @param {Shelf} shelf @param {Json} items */
  #save(store, shelf, items) {
    if (store.state.site.kiosk) return;
    const stored = this.#stored.get(shelf) ?? {};
    /** @param {string} name */
    const differs = (name) =>
      name === "tab"
        ? JSON.stringify(items.tab) !== JSON.stringify(stored.tab)
        : items[name] !== stored[name];
    const names = Object.keys({ ...stored, ...items }).filter(differs);
    names.sort((one, other) => Number(one in items) - Number(other in items)); // deleting makes room
    for (const name of names) {
      const label = shelf === this.#tab ? `tab ${name}` : name;
      if (shelf.set(name, items[name])) this.#refused.delete(label);
      else this.#refused.add(label);
    }
    this.#stored.set(shelf, items);
    const full =
      "This browser’s storage is full or turned off, so your latest work will go when the page is closed or " +
      "reloaded. Save it as a file, or delete old conversations and scripts.";
    if (this.#refused.size) store.change(warn, "storage", full);
    else store.change(withdraw, "storage");
  }
}
