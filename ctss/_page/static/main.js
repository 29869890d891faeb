// Puts the page together. Importing a module does nothing: each part is handed what it needs, here.

import { showAlerts } from "./alerts.js";
import { showComparison } from "./compare.js";
import { showDictionary } from "./dictionary.js";
import { stillness } from "./dom.js";
import { showEditor } from "./editor.js";
import { takeFiles } from "./files.js";
import { showKept } from "./kept.js";
import { runKiosk } from "./kiosk.js";
import { Library } from "./library.js";
import { takeLinks } from "./links.js";
import { showListing } from "./listing.js";
import { showMatching } from "./match.js";
import { Operator } from "./operator.js";
import { showPanel } from "./panel.js";
import { Router } from "./router.js";
import { showStart } from "./start.js";
import { BLANK } from "./state.js";
import { Memory, Shelf } from "./storage.js";
import { Store } from "./store.js";
import { Thinking } from "./think.js";
import { Typewriter } from "./typewriter.js";
import { showWhatIf } from "./whatif.js";
import { showCard } from "./why.js";
import { Workshop } from "./workshop.js";

/**
 * @param {Transport} transport
 * @param {string} pathname of the site, under which the browser keeps things
 * @param {Record<string, string>} scripts that the site comes with, by their names
 * @returns {Page}
 */
export function start(transport, pathname, scripts = {}) {
  document.body.classList.toggle("framed", new URLSearchParams(location.search).has("typewriter"));
  const memory = new Memory(
    new Shelf(() => sessionStorage, pathname),
    new Shelf(() => localStorage, pathname),
    scripts,
  );
  const store = new Store(memory.load({ ...BLANK, isPaced: !stillness.matches }));
  const lookAgain = memory.follow(store);
  addEventListener("storage", lookAgain);
  addEventListener("pageshow", ({ persisted }) => persisted && lookAgain());

  const { ask } = transport;
  const operator = new Operator(store, transport);
  const page = { store, ask, operator, router: new Router(store), library: new Library(store, ask) };
  const typewriter = new Typewriter(page);
  showAlerts(page);
  showCard(page);
  new Thinking(page);
  showWhatIf(page);
  showKept(page);
  runKiosk(page, typewriter);
  takeFiles(
    page,
    {
      room: showStart(page, typewriter),
      dictionary: showDictionary(page),
      listing: showListing(page),
      compare: showComparison(page),
      write: showEditor(page),
    },
    { match: showMatching(page), workshop: new Workshop(page) },
  );
  takeLinks(page);
  operator.connect(showPanel(page));
  return page;
}
