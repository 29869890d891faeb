// One view is shown at a time, named by the address's fragment.

import { $ } from "./dom.js";

const listeners = [];
export let view = "room";

/** Called with the view's name whenever it is shown. */
export function onView(listener) {
  listeners.push(listener);
}

export function showView(name) {
  if (name !== view) history.pushState(null, "", `#${name}`);
  followAddress();
}

export function followAddress() {
  const wanted = location.hash.slice(1);
  view = $(`view-${wanted}`) ? wanted : "room";
  for (const link of document.querySelectorAll(".masthead nav a")) {
    const isShown = link.hash === `#${view}`;
    $(`view-${link.hash.slice(1)}`).hidden = !isShown;
    link.setAttribute("aria-current", isShown ? "page" : "false");
  }
  for (const listener of listeners) listener(view);
}

addEventListener("hashchange", followAddress);
