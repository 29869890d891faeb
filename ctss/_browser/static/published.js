// The first module of a published site. It starts the machine before it loads the rest of the page.

import { Machine } from "./machine.js";

/** A module with an empty `try`, for Pyodide needs WebAssembly's exceptions. */
const TRY = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 6, 64, 25, 11, 11];

function whatIsLacking() {
  if (!globalThis.WebAssembly) return "WebAssembly, which a strict security setting can turn off";
  if (!WebAssembly.validate(new Uint8Array(TRY))) return "WebAssembly’s exceptions";
  if (!globalThis.DecompressionStream) return "a way to unpack the machine’s files";
  return globalThis.Worker ? null : "workers";
}

/** @param {PublishedSettings} settings */
async function open(settings) {
  const machine = new Machine(settings);
  const [{ start }, { OwnDisks }, { showDrawer }, { inform }] = await Promise.all([
    import("./main.js"),
    import("./disks.js"),
    import("./drawer.js"),
    import("./state.js"),
  ]);
  if (settings.view && !location.hash && !location.search)
    history.replaceState(null, "", `#${settings.view}`);
  const home = location.pathname.replace(/index\.html$/, "");
  const page = start(machine, home, settings.scripts);
  machine.onProgress = (text) => page.store.change(inform, "connection", text);
  machine.disks = new OwnDisks(page.store, home);
  showDrawer(page, machine.disks);
  page.store.watch(
    ({ isOnline }) => [isOnline],
    ({ isOnline }) => isOnline && setTimeout(keepForOffline, 1000), // after the greeting has what it needs
  );
}

/** Browsers allow it only under https, and not in every private window. The site works without it. */
function keepForOffline() {
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

const lacking = whatIsLacking();
document.body.classList.add("published");
document.querySelector(".not-started")?.remove();
if (lacking) {
  const textContent =
    `This browser cannot run the 7094, for it lacks ${lacking}. ` +
    "Use Safari 16.4, Chrome 112, Firefox 114, or any later one.";
  const words = Object.assign(document.createElement("p"), { textContent });
  const alert = Object.assign(document.createElement("div"), { className: "alert warning" });
  document.getElementById("alerts")?.appendChild(alert).append(words);
} else open(JSON.parse(document.querySelector("[data-settings]")?.textContent ?? ""));
