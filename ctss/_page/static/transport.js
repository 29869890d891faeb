// What requests share, whatever carries them: the ways in which they fail, and taking turns.

export class Offline extends Error {
  constructor() {
    super("The page has no connection to the machine. Try again when it is back.");
  }
}

export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, turn }) {
    super(error);
    this.refusal = { error, turn };
  }
}

/** Gives a function that starts each job when those before it have ended, however they did. */
export function oneAtATime() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @template T @param {() => T | Promise<T>} job */
  return (job) => {
    const done = last.then(job);
    last = done.catch(() => {});
    return done;
  };
}
