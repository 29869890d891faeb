// The list of a visitor's sheets, and the choice of whether the computer keeps them.

import { $, button, count, download, fill, link, make } from "./dom.js";
import { address } from "./router.js";
import { takeSeat } from "./seat.js";
import { all, asJson, forget, forgetAll, keep, lines, pairOf, show, title } from "./sheets.js";
import { stamp } from "./store.js";

/**
 * A plain line can be read, and goes on only while it is connected.
 * @param {Page} page @param {Sheet} sheet
 */
export function carryOn(page, sheet) {
  page.store.change(show, sheet, Boolean(sheet.record) || page.store.state.session?.sheet === sheet.id);
  takeSeat(page);
}

/** @param {Page} page @param {Sheet} sheet @param {Talk[]} pair */
function entry(page, sheet, pair) {
  const { store } = page;
  const time = new Date(sheet.when ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const stored = store.state.onComputer[sheet.id];
  let place = "Kept until this tab is closed";
  if (stored)
    place =
      stored.when === sheet.when ? "Kept on this computer" : "Its earlier lines are kept on this computer";
  const beside = address("whatif", { left: pair[0]?.id, right: sheet.id });
  return make(
    "li",
    make("h4", title(sheet)),
    make("p.when", `${time} · ${count(lines(sheet).length, "line")}`),
    make("p.when.place", place),
    make("p.line", lines(sheet).at(-1)),
    make(
      "p.actions",
      button("link", () => carryOn(page, sheet), sheet.record ? "Carry on" : "Read"),
      sheet.record && !pair.some(({ id }) => id === sheet.id) && link("link", beside, "Compare"),
      sheet.record && link("link", address("match", { sheet: sheet.id }), "Match"),
      button("link", () => download(sheet.record ? "eliza.json" : "ctss.json", asJson(sheet)), "Save"),
      button("link", () => confirm("Delete this sheet?") && store.change(forget, sheet.id), "Delete"),
    ),
  );
}

/** @param {Page} page @param {HTMLInputElement} box */
export function bindKeeping({ store }, box) {
  store.watch(
    ({ keeps }) => [keeps],
    ({ keeps }) => Object.assign(box, { checked: keeps }),
  );
  box.onchange = () => {
    if (box.checked) navigator.storage?.persist?.(); // which a browser is free to refuse
    store.change(keep, box.checked, stamp());
  };
}

/** @param {Page} page */
export function showKept(page) {
  const { store } = page;
  store.watch(
    ({ route, inTab, onComputer }) => [route, inTab, onComputer],
    (state) => {
      const [sheets, pair] = state.route.view === "whatif" ? [all(state), pairOf(state)] : [[], []];
      fill(
        $("sheets"),
        sheets.map((sheet) => entry(page, sheet, pair)),
      );
    },
  );
  for (const box of [$("keep-start"), $("keep")]) bindKeeping(page, box);
  $("forget-all").onclick = () => {
    if (confirm("Delete every conversation, from this computer and all its tabs?"))
      store.change(forgetAll, stamp());
  };
}
