// The form on which a visitor chooses a program and a script.

import { lastTalk } from "./conversation.js";
import { $, count, say } from "./dom.js";
import { isOwn, keys, reference, title } from "./scripts.js";
import { focusLine, takeSeat } from "./seat.js";
import { all, show } from "./sheets.js";
import { inform, withdraw } from "./state.js";

/** @param {Page} page @param {import("./typewriter.js").Typewriter} typewriter @returns {Receiver} */
export function showStart(page, typewriter) {
  const { store, library, operator } = page;
  const menu = $("start-script");
  const version = () => ($("year-1965").checked ? 1965 : 1966);
  let isChosen = false;
  let isStarting = false;

  function suggestScript() {
    const usual = version() === 1965 ? "100" : "300";
    if (!isChosen && keys(store.state).includes(usual)) menu.value = usual;
    $("start-note").hidden = !isOwn(menu.value) || version() === 1966;
  }

  function followScript() {
    isChosen = true;
    if (isOwn(menu.value) && !$("year-1966").disabled) $("year-1966").checked = true;
    suggestScript();
  }

  /** @param {() => Promise<unknown>} start */
  async function startOnce(start) {
    if (isStarting) return;
    isStarting = true;
    await start();
    isStarting = false;
  }

  /** @param {State} state */
  function showOffer({ site: { versions, tapes, lines } }) {
    $("year-1965").disabled = !versions.includes(1965);
    $("year-1966").disabled = !versions.includes(1966);
    if (versions.length && !$("start").querySelector(":checked[name=version]:enabled"))
      $(versions[0] === 1965 ? "year-1965" : "year-1966").checked = true;
    $("about-1965").hidden = !versions.includes(1965);
    $("no-1965").hidden = $("how-to-install").hidden = versions.includes(1965);
    say(
      $("start-paper"),
      tapes.includes(200)
        ? "Watch the 1966 paper’s conversation"
        : "Watch it answer the 1966 paper’s prompts",
    );
    $("dial").hidden = !lines;
    suggestScript();
  }

  /** Offer the sheet that has just been hung up on, or else the last that was kept. @param {State} state */
  function offerEarlier(state) {
    const [last, sheets] = [lastTalk(state), all(state).length];
    $("carry-on").hidden = !last || Boolean(last.record.turns.at(-1)?.ended);
    $("carry-on").textContent = `Carry on ${last?.id === state.current ? "this" : "your last"} conversation`;
    $("earlier").hidden = !sheets;
    $("earlier").textContent = `See or delete ${count(sheets, "earlier sheet")}`;
  }

  library.fillMenu(menu);
  store.watch(({ site }) => [site], showOffer);
  store.watch(({ inTab, onComputer, current }) => [inTab, onComputer, current], offerEarlier);
  $("start").onchange = ({ target }) => (target === menu ? followScript() : suggestScript());
  $("start").onsubmit = (event) => {
    event.preventDefault();
    store.change(withdraw, "file");
    const choice = { version: version(), ...reference(store.state, menu.value) };
    if (store.state.site.versions.length) startOnce(() => takeSeat(page, operator.begin(choice)));
  };
  $("start-paper").onclick = () => startOnce(() => typewriter.play());
  $("dial").onclick = () => startOnce(() => takeSeat(page, operator.dial()));
  $("carry-on").onclick = () => {
    store.change(show, lastTalk(store.state) ?? null);
    focusLine();
  };

  return ([key]) => {
    menu.value = key;
    followScript();
    const next = store.state.isOpen ? "Hang up, and press" : "Press";
    store.change(inform, `file ${title(key)}`, `${title(key)} is chosen. ${next} Start talking to play it.`);
    return [key];
  };
}
