// The ways in which a request can fail, whatever carries it.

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
