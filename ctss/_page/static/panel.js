// The lamps of the operator's console. The server averages them; here they warm and cool like filaments.

import { $, fill, make, stillness } from "./dom.js";
import { ask, on, site } from "./server.js";
import { onView, view } from "./views.js";

const REAL_RATE = 1 / 3.5e-6; // instructions a second
const PITCH = Math.ceil(Math.max(3.5, innerWidth / 380) * devicePixelRatio) * 4; // pixels of canvas to a lamp
const COOLING = 110; // milliseconds
const FRAME = 50;
const BRIGHTEST = 9;
const REGISTERS = [
  ...[1, 2, 3, 4, 5, 6, 7].map((n) => [`xr${n}`, `Index ${n}`, 15]),
  ["ic", "Instruction counter", 15],
  ["instruction", "Instruction", 12],
  ["core", "Core", 2, "AB"],
  ["channels", "Channels", 8, "ABCDEFGH"],
  ["ac", "Accumulator", 38, "SQP"],
  ["mq", "Multiplier-quotient", 36, "S"],
];

function sprite(stops) {
  const canvas = Object.assign(make("canvas"), { width: 2 * PITCH, height: 2 * PITCH });
  const pen = canvas.getContext("2d");
  pen.fillStyle = stops.reduce(
    (gradient, [at, colour]) => (gradient.addColorStop(at, colour), gradient),
    pen.createRadialGradient(PITCH, PITCH, 0, PITCH, PITCH, PITCH),
  );
  pen.fillRect(0, 0, 2 * PITCH, 2 * PITCH);
  return canvas;
}

const DARK = sprite([
  [0, "#43362a"],
  [0.24, "#271f19"],
  [0.28, "#0a0a0b"],
  [0.33, "#565b61"],
  [0.37, "#565b6100"],
]);
const LIT = sprite([
  [0, "#fffbe8"],
  [0.14, "#ffdc85"],
  [0.28, "#ff9a1f"],
  [0.37, "#ff7a1470"],
  [0.64, "#ff6a0000"],
]);

class Register {
  constructor(name, label, width, letters = "") {
    this.name = name;
    this.glow = Array(width).fill(0);
    this.wanted = this.glow;
    this.canvas = Object.assign(make("canvas"), { width: (width + 0.5) * PITCH, height: 1.25 * PITCH });
    const legend =
      letters &&
      make(
        "span.letters",
        [...letters].map((letter) => make("span", letter)),
      );
    this.element = make(`div.register.${name}`, make("span.label", label), this.canvas, legend);
    this.element.style.setProperty("--lamps", width + 0.5);
    this.draw();
  }

  /** Move this share of the way to the last reading. True if there is further to go. */
  approach(share) {
    if (this.glow.every((glow, n) => Math.abs(glow - this.wanted[n]) < 0.02)) return false;
    this.glow = this.glow.map((glow, n) => glow + (this.wanted[n] - glow) * share);
    this.draw();
    return true;
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    const { width, height } = this.canvas;
    const left = (n) => (n - 0.25) * PITCH;
    pen.clearRect(0, 0, width, height);
    pen.globalAlpha = 1;
    pen.fillStyle = "#ffffff12"; // a band behind every other octal digit
    for (let n = this.glow.length - 3; n >= 0 && this.glow.length > 8; n -= 6) {
      pen.fillRect(left(n + 0.5), 0, 3 * PITCH, height);
    }
    this.glow.forEach((_, n) => pen.drawImage(DARK, left(n), height / 2 - PITCH));
    this.glow.forEach((glow, n) => {
      pen.globalAlpha = glow ** 0.6;
      pen.drawImage(LIT, left(n), height / 2 - PITCH);
    });
  }
}

const registers = REGISTERS.map((description) => new Register(...description));
let readings = [];
let timer = null;
let isConnected = false;
let hasCtss = false;

function animate() {
  const share = $("hold").checked ? 1 : 1 - Math.exp(-FRAME / COOLING);
  const moving = registers.filter((register) => register.approach(share));
  timer = moving.length ? setTimeout(animate, FRAME) : null;
}

function showRate(reading) {
  readings = [...readings.filter(({ seconds }) => reading.seconds - seconds < 1.5), reading];
  const [first] = readings;
  if (first === reading) return;
  const rate = (reading.instructions - first.instructions) / (reading.seconds - first.seconds);
  const times = rate / REAL_RATE;
  const atRest = hasCtss ? "mostly waiting" : reading.visits ? "waiting for typing" : "switched off";
  const remark = times < 0.05 ? atRest : `${times.toFixed(times < 10 ? 1 : 0)} × a real 7094`;
  fill($("rate"), rate.toLocaleString("en", { maximumSignificantDigits: 2 }), make("small", ` ${remark}`));
}

function showUsers({ users, visits }) {
  const names = String(hasCtss ? users : visits);
  if ($("users").textContent !== names) $("users").textContent = names;
}

function watch() {
  const isSeen = view === "room" && !document.hidden;
  // A refusal leaves the lamps as they are, and the next connection asks again.
  if (isConnected && !site.kiosk) ask("watch", { on: isSeen }).catch(() => {});
}

on("panel", (reading) => {
  showRate(reading);
  showUsers(reading);
  // While they are held, a register is still lit once, so that the panel is not left dark.
  for (const register of registers.filter(({ wanted }) => !$("hold").checked || !wanted.some(Boolean))) {
    register.wanted = [...reading.lamps[register.name]].map((digit) => digit / BRIGHTEST);
  }
  if (!timer) animate();
});

on("hello", ({ ctss }) => {
  isConnected = true;
  hasCtss = ctss;
  $("users-title").textContent = ctss ? "Logged in to CTSS" : "Machines in use";
  watch();
});
on("offline", () => {
  isConnected = false;
  readings = [];
  $("rate").textContent = $("users").textContent = "–";
  for (const register of registers) register.wanted = register.wanted.map(() => 0);
  if (!timer) animate();
});
onView(watch);
document.addEventListener("visibilitychange", watch);
$("hold").checked = stillness.matches;
fill(
  $("lamps"),
  registers.map(({ element }) => element),
);
