// The page's one store. Its state is never altered: a change is a pure function that gives the next one.

export class Store {
  /** @type {{ select: (state: State) => unknown[], react: (state: State) => void, seen?: unknown[] }[]} */
  #watchers = [];
  #isTelling = false;

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * @template {unknown[]} Details
   * @param {(state: State, ...details: Details) => State} change
   * @param {Details} details
   */
  change(change, ...details) {
    this.state = change(this.state, ...details);
    this.#tell();
  }

  /**
   * Call `react` now, and whenever one of the values that `select` gives is another.
   * @param {(state: State) => unknown[]} select
   * @param {(state: State) => void} react
   */
  watch(select, react) {
    this.#watchers.push({ select, react });
    this.#tell();
  }

  /** A watcher may make changes of its own. It is then finished before any is called again. */
  #tell() {
    if (this.#isTelling) return;
    this.#isTelling = true;
    try {
      for (let told = null; told !== this.state; ) {
        told = this.state;
        for (const watcher of this.#watchers) {
          const [before, now] = [watcher.seen, watcher.select(this.state)];
          watcher.seen = now;
          if (!before || now.some((value, n) => value !== before[n])) watcher.react(this.state);
        }
      }
    } finally {
      this.#isTelling = false;
    }
  }
}

/** @returns {Stamp} */
export function stamp() {
  const when = Date.now();
  return { when, id: when.toString(36) + Math.random().toString(36).slice(2, 6) };
}
