// A script's text on printer paper, and what that view shares with the dictionary: the choice of a script.

import { $, count, fill, make } from "./dom.js";
import { keyNamed, keys, title } from "./scripts.js";
import { current } from "./sheets.js";
import { messageOf, set } from "./state.js";

/**
 * Show the script that the address names: by default, the one that was last looked at or played.
 * @param {Page} page @param {"dictionary" | "listing"} view
 * @param {(route: Route, script: OpenedScript | string) => void} show is given the script, or why it cannot be had
 * @returns {Receiver}
 */
export function followScript({ store, router, library }, view, show) {
  const menu = $(`${view}-script`);

  /** @param {State} state */
  async function refresh(state) {
    const { route } = state;
    const key = route.wanted.script;
    if (route.view !== view || !state.isOnline) return;
    if (!key) {
      const [known, played] = [keys(state), keyNamed(current(state)?.record?.script ?? "")];
      return router.amend({
        ...route.wanted,
        script: [state.browsed ?? "", played].find((one) => known.includes(one)) ?? known[0],
      });
    }
    menu.value = key;
    store.change(set, { browsed: key });
    const script = await library.open(key).catch(messageOf);
    if (route === store.state.route) show(route, script);
  }

  library.fillMenu(menu);
  store.watch(({ route, isOnline }) => [route, isOnline], refresh);
  menu.onchange = () => {
    const { search, order } = store.state.route.wanted;
    router.go(view, { script: menu.value, search, order });
  };
  return ([script]) => {
    router.go(view, { script });
    return [script];
  };
}

/** @param {Page} page */
export const showListing = (page) =>
  followScript(page, "listing", ({ wanted, scroll }, script) => {
    const lines = typeof script === "string" ? [] : script.text.trimEnd().split("\n");
    const heading =
      typeof script === "string" ? [script] : [title(wanted.script ?? ""), count(lines.length, "line")];
    fill(
      $("listing-heading"),
      heading.map((words) => make("span", words)),
    );
    $("listing-numbers").textContent = lines.map((_, n) => n + 1).join("\n");
    $("listing-text").textContent = lines.join("\n");
    if (scroll) scrollTo(0, scroll);
  });
