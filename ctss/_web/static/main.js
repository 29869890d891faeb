// Each module looks after its own part of the page. This one starts them.

import "./compare.js";
import { $ } from "./dom.js";
import "./editor.js";
import "./panel.js";
import { connect, on } from "./server.js";
import { followAddress } from "./views.js";

on("hello", ({ ctss, authentic }) => {
  const system = ctss ? "under CTSS, on an emulated IBM 7094" : "on an emulated IBM 7094";
  $("running-on").textContent = authentic ? `${system}, at its true speed` : system;
  followAddress();
});
$("alert").onclick = () => ($("alert").hidden = true);
followAddress();
connect();
