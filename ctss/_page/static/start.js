// The form on which a visitor chooses a program and a script.

import * as conversation from "./conversation.js";
import { $, count } from "./dom.js";
import { onScripts } from "./files.js";
import * as library from "./library.js";
import { inform, withdraw } from "./messages.js";
import { dial } from "./plainline.js";
import { on, site } from "./server.js";
import * as sheets from "./sheets.js";
import { play, takeSeat } from "./typewriter.js";
import { onView, view } from "./views.js";

const years = $("start").elements.version;
const scripts = library.menu($("start-script"));
let isChosen = false;
let following = null; // the request that finds which program the chosen script needs
let isStarting = false;

function suggestScript() {
  if (!isChosen) library.choose(scripts, library.usualFor(Number(years.value)));
}

async function followScript() {
  const key = scripts.value;
  isChosen = true;
  $("start-note").textContent = "";
  const script = library.isOwn(key) && (await library.open(key).catch(() => null));
  if (!script?.version || key !== scripts.value) return;
  years.value = script.version;
  $("start-note").textContent = `Only the ${script.version} program plays this script as its author meant.`;
}

async function startOnce(start) {
  if (isStarting) return;
  isStarting = true;
  await following;
  await start();
  isStarting = false;
}

const begin = () => takeSeat(conversation.begin(Number(years.value), library.reference(scripts.value)));

/** Offer the sheet that has just been hung up on, or else the last that was kept. */
function offerEarlier() {
  if (conversation.isOpen || view !== "room") return;
  const kept = sheets.all();
  const last = [conversation.sheet, ...kept].find((sheet) => sheet?.record?.turns.length);
  $("carry-on").hidden = !last || last.record.turns.at(-1).ended;
  $("carry-on").textContent = `Carry on ${last === conversation.sheet ? "this" : "your last"} conversation`;
  $("carry-on").onclick = () => takeSeat(conversation.show(last));
  $("earlier").hidden = !kept.length;
  $("earlier").textContent = `${count(kept.length, "sheet")} kept in this browser`;
}

on("hello", ({ versions, tapes, lines }) => {
  for (const year of years) year.disabled = !versions.includes(Number(year.value));
  if (!versions.includes(Number(years.value))) years.value = versions[0];
  $("about-1965").hidden = !versions.includes(1965);
  $("no-1965").hidden = $("how-to-install").hidden = versions.includes(1965);
  if (!tapes.includes(200)) $("start-paper").textContent = "Watch it answer the 1966 paper’s prompts";
  $("dial").hidden = !lines;
  suggestScript();
});
on("change", offerEarlier);
on("sheets", offerEarlier);
onView(offerEarlier);

onScripts("room", ([key]) => {
  library.choose(scripts, key);
  following = followScript();
  const name = library.title(key);
  const next = conversation.isOpen ? "Hang up, and press" : "Press";
  inform(`file ${name}`, `${name} is chosen. ${next} Start talking to play it.`);
  return [key];
});

$("start").onchange = ({ target }) => (target === scripts ? (following = followScript()) : suggestScript());
$("start").onsubmit = (event) => {
  event.preventDefault();
  withdraw("file");
  if (site.versions.length) startOnce(begin);
};
$("start-paper").onclick = () => startOnce(play);
$("dial").onclick = () => startOnce(() => takeSeat(dial()));
