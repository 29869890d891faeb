// The websocket: requests with their answers, and the server's events. It reconnects by itself.

import { $ } from "./dom.js";
import { recall } from "./kept.js";

const FULL = 1013;
const LOST = "The machine does not answer. Is “ctss serve” still running? Trying again…";
const listeners = new Map();
const asked = new Map();
let socket;
let lastId = 0;
let failures = 0;

/** Besides the server's events: "hello" on connecting, "lost" if that finds no visit, and "offline". */
export function on(event, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
}

function tell(event, message) {
  for (const listener of listeners.get(event) ?? []) listener(message);
}

export function ask(action, details = {}) {
  return new Promise((resolve, reject) => {
    if (socket.readyState !== WebSocket.OPEN)
      throw new Error("Not sent: the page has no connection. Try again.");
    asked.set(++lastId, { resolve, reject });
    socket.send(JSON.stringify({ do: action, id: lastId, ...details }));
  });
}

function receive(message) {
  if (message.event) return tell(message.event, message);
  const { resolve, reject } = asked.get(message.id);
  asked.delete(message.id);
  if (message.error) reject(new Error(message.error));
  else resolve(message);
}

function warn(text) {
  if ($("connection").textContent !== text)
    Object.assign($("connection"), { textContent: text, hidden: !text });
}

async function greet() {
  const hello = await ask("hello");
  failures = 0;
  warn("");
  tell("hello", hello);
  if (!(await ask("resume", { token: recall("token") })).resumed) tell("lost");
}

export function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => greet().catch((error) => socket.readyState === WebSocket.OPEN && warn(error.message));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code }) => {
    for (const { reject } of asked.values()) reject(new Error("The connection was lost. Try again."));
    asked.clear();
    tell("offline");
    if (failures || code === FULL)
      warn(code === FULL ? "The machine room is full. Waiting for a place…" : LOST);
    setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
  };
}
