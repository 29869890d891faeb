// Each module looks after its own part of the page. This one starts them.

import "./compare.js";
import { restore } from "./conversation.js";
import "./dictionary.js";
import { $ } from "./dom.js";
import "./editor.js";
import "./kiosk.js";
import "./panel.js";
import { connect, on } from "./server.js";
import "./start.js";
import "./think.js";
import "./typewriter.js";
import { followAddress } from "./views.js";
import "./whatif.js";

on("hello", ({ ctss, authentic }) => {
  const system = ctss ? "under CTSS, on an emulated IBM 7094" : "on an emulated IBM 7094";
  $("running-on").textContent = authentic ? `${system}, at its true speed` : system;
  followAddress();
});
restore();
followAddress();
connect();
