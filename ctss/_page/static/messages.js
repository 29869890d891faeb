// Messages, under the navigation. Each has a topic, by which it is replaced or withdrawn.

import { $, button, make } from "./dom.js";

const shown = new Map();

function post(kind, topic, content) {
  if (shown.get(topic)?.firstChild.textContent === content[0]) return;
  withdraw(topic);
  const close = button("close", () => withdraw(topic), "×");
  close.setAttribute("aria-label", "Dismiss");
  shown.set(topic, make(`div.alert.${kind}`, make("p", content), close));
  $("alerts").append(shown.get(topic));
}

export const inform = (topic, ...content) => post("news", topic, content);
export const warn = (topic, ...content) => post("warning", topic, content);

/** For a request that failed. The message goes when the visitor moves on, or the connection is back. */
export const complain = (error) => warn("request", error.message);

/** Withdraws the messages whose topics start so. */
export function withdraw(start) {
  for (const [topic, element] of shown) {
    if (topic !== start && !topic.startsWith(`${start} `)) continue;
    element.remove();
    shown.delete(topic);
  }
}

/** Says so while the browser refuses to store `what`. */
export function reportStorage(isStored, what) {
  if (isStored) return withdraw(`storage ${what}`);
  warn(
    `storage ${what}`,
    `This browser’s storage is full or turned off, so ${what} will go when the page is closed. ` +
      "Save it as a file, or delete old conversations and scripts.",
  );
}
