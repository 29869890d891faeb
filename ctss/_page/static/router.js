// One view is shown at a time. The address's fragment names it, and what it shows: #dictionary?script=200
// Each step of the browser's history remembers how far the page was scrolled, so that Back finds the place.

import { targetOf } from "./dom.js";
import { arrive } from "./state.js";

const SETTLING = 200; // milliseconds after scrolling

/** @param {string} view @param {Record<string, string | false | undefined>} wanted */
export function address(view, wanted = {}) {
  const given = Object.entries(wanted).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${view}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

/** @param {string} fragment @returns {Route} */
function routeOf(fragment) {
  const [name, query] = fragment.slice(1).split("?");
  const view = document.getElementById(`view-${name}`) ? name : "room";
  return { view, wanted: Object.fromEntries(new URLSearchParams(query)) };
}

export class Router {
  #store;
  #settling = 0;

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.#store = store;
    history.scrollRestoration = "manual";
    this.#follow();
    store.watch(({ route }) => [route.view], showView);
    addEventListener("popstate", () => this.#follow());
    addEventListener("scroll", () => {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.#notePlace(), SETTLING);
    });
    addEventListener("click", (event) => {
      const href = targetOf(event).closest("a")?.getAttribute("href");
      if (!href?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#visit(href);
    });
  }

  /** @param {Parameters<typeof address>} place */
  go(...place) {
    this.#visit(address(...place));
  }

  /** Change this view's address, with no new step for Back. @param {Parameters<typeof address>[1]} wanted */
  amend(wanted) {
    const { route } = this.#store.state;
    const next = address(route.view, wanted);
    if (next === address(route.view, route.wanted)) return;
    this.#replace(history.state, next);
    this.#store.change(arrive, routeOf(next));
  }

  /** Go back to that view: by the browser's own Back, if that is where it leads. @param {string} view */
  leaveFor(view) {
    if (history.state?.from === address(view)) history.back();
    else this.amend({});
  }

  /** @param {string} fragment */
  #visit(fragment) {
    const { site, route } = this.#store.state;
    const from = address(route.view, route.wanted);
    if (site.kiosk) return;
    this.#notePlace();
    if (fragment !== from) history.pushState({ from }, "", fragment);
    const next = routeOf(fragment);
    this.#store.change(arrive, next);
    if (next.view !== route.view) scrollTo(0, 0);
  }

  #follow() {
    clearTimeout(this.#settling);
    const scroll = history.state?.scroll;
    this.#store.change(arrive, { ...routeOf(location.hash), scroll });
    scrollTo(0, scroll ?? 0);
  }

  #notePlace() {
    clearTimeout(this.#settling);
    this.#replace({ ...history.state, scroll: scrollY }, location.href);
  }

  /** @param {unknown} memo @param {string} url */
  #replace(memo, url) {
    try {
      history.replaceState(memo, "", url);
    } catch {
      // Safari refuses to do so often. The address catches up at the next change.
    }
  }
}

/** @param {State} state */
function showView({ route: { view } }) {
  for (const section of document.querySelectorAll(".view"))
    section.toggleAttribute("hidden", section.id !== `view-${view}`);
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.setAttribute("aria-current", link.getAttribute("data-view") === view ? "page" : "false");
}
