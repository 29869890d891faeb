// The websocket: requests with their answers, and the server's events. It reconnects by itself.

import { warn, withdraw } from "./messages.js";

const FULL = 1013;
const LONGEST_MESSAGE = 3 * 256 * 1024 + 1024; // bytes, as in page.py; the server hangs up on more
const LOST = "The machine does not answer. Your paper is safe, and the page will carry on when it does.";
const listeners = new Map();
const asked = new Map();
let socket;
let lastId = 0;
let failures = 0;

/** The server's answer to "hello": what it offers. */
export const site = { versions: [], tapes: [] };
export let isOnline = false;

export class Offline extends Error {
  message = "The page has no connection to the machine. Try again when it is back.";
}

/** Besides the server's events there are "hello" on connecting, "offline", and those given to `tell`. */
export function on(event, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
}

export function tell(event, message) {
  for (const listener of listeners.get(event) ?? []) listener(message);
}

/** A refusal is an Error, with `turn` if a replay differed. */
export function ask(action, details = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Offline();
    const request = JSON.stringify({ do: action, id: ++lastId, ...details });
    if (new Blob([request]).size >= LONGEST_MESSAGE)
      throw new Error("That is too long for the page to send. The command “ctss eliza” can take it.");
    asked.set(lastId, { resolve, reject });
    socket.send(request);
  });
}

function receive(message) {
  if (message.event) return tell(message.event, message);
  const { resolve, reject } = asked.get(message.id);
  asked.delete(message.id);
  if (message.error) reject(Object.assign(new Error(message.error), { turn: message.turn }));
  else resolve(message);
}

async function greet() {
  Object.assign(site, await ask("hello"));
  failures = 0;
  isOnline = true;
  withdraw("connection");
  withdraw("request");
  tell("hello", site);
}

export function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () =>
    greet().catch((error) => error instanceof Offline || warn("connection", error.message));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    isOnline = false;
    for (const { reject } of asked.values()) reject(new Offline());
    asked.clear();
    tell("offline");
    if (code === FULL) warn("connection", "The machine room is full. Waiting for a place…");
    else if (failures) warn("connection", LOST);
    // At random, lest a whole class call a restarted server in the same instant.
    setTimeout(connect, Math.min(250 * 2 ** failures++, 4000) * (0.75 + Math.random() / 2));
  };
}
