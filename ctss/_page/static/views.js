// One view is shown at a time. The address's fragment names it, and what it shows: #dictionary?script=200

import { $ } from "./dom.js";
import { withdraw } from "./messages.js";
import { site } from "./server.js";

const listeners = [];
export let view = "room";
/** The fragment's parameters. */
export let wanted = {};

/** Called with the view's name whenever the address has changed, and on connecting. */
export function onView(listener) {
  listeners.push(listener);
}

export function address(name, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return `#${name}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

export function go(name, parameters) {
  const next = address(name, parameters);
  if (!site.kiosk && next !== (location.hash || "#room")) history.pushState(null, "", next);
  followAddress();
}

/** Change this view's address, with no new step for Back. Some browsers refuse to do so often. */
export function amend(parameters) {
  wanted = parameters;
  try {
    history.replaceState(null, "", address(view, parameters));
  } catch {
    // the address catches up at the next change
  }
}

export function followAddress() {
  const [name, query] = (site.kiosk ? "" : location.hash.slice(1)).split("?");
  const before = view;
  view = $(`view-${name}`) ? name : "room";
  wanted = Object.fromEntries(new URLSearchParams(query));
  for (const section of document.querySelectorAll(".view")) section.hidden = section.id !== `view-${view}`;
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.setAttribute("aria-current", link.dataset.view === view ? "page" : "false");
  if (view !== before) {
    withdraw("request");
    withdraw("file");
    scrollTo(0, 0);
  }
  for (const listener of listeners) listener(view);
}

addEventListener("hashchange", followAddress);
