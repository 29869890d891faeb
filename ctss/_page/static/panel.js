// The lamps of the operator's console. The server averages them; here they warm and cool like filaments.

import { $, fill, make, say, stillness } from "./dom.js";

const REAL_RATE = 1 / 3.5e-6; // instructions a second
const PITCH = Math.ceil(Math.max(3.5, innerWidth / 380) * devicePixelRatio) * 4; // pixels of canvas to a lamp
const COOLING = 110; // milliseconds
const FRAME = 50;
const BRIGHTEST = 9;
/** @typedef {[name: string, label: string, width: number, letters?: string]} Description */
/** @type {Description[]} */
const REGISTERS = [
  ...[1, 2, 3, 4, 5, 6, 7].map((n) => /** @type {Description} */ ([`xr${n}`, `Index ${n}`, 15])),
  ["ic", "Instruction counter", 15],
  ["instruction", "Instruction", 12],
  ["core", "Core", 2, "AB"],
  ["channels", "Channels", 8, "ABCDEFGH"],
  ["ac", "Accumulator", 38, "SQP"],
  ["mq", "Multiplier-quotient", 36, "S"],
];

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {[number, string][]} stops */
function sprite(stops) {
  const canvas = Object.assign(make("canvas"), { width: 2 * PITCH, height: 2 * PITCH });
  const pen = penOf(canvas);
  const gradient = pen.createRadialGradient(PITCH, PITCH, 0, PITCH, PITCH, PITCH);
  for (const stop of stops) gradient.addColorStop(...stop);
  pen.fillStyle = gradient;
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
  /** @param {Description} description */
  constructor([name, label, width, letters = ""]) {
    this.name = name;
    /** @type {number[]} */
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
    this.element.style.setProperty("--lamps", String(width + 0.5));
    this.draw();
  }

  /** Move this share of the way to the last reading. True if there is further to go. @param {number} share */
  approach(share) {
    if (this.glow.every((glow, n) => Math.abs(glow - this.wanted[n]) < 0.02)) return false;
    this.glow = this.glow.map((glow, n) => glow + (this.wanted[n] - glow) * share);
    this.draw();
    return true;
  }

  draw() {
    const pen = penOf(this.canvas);
    const { width, height } = this.canvas;
    const left = (/** @type {number} */ n) => (n - 0.25) * PITCH;
    pen.clearRect(0, 0, width, height);
    pen.globalAlpha = 1;
    pen.fillStyle = "#ffffff12"; // a band behind every other octal digit
    for (let n = this.glow.length - 3; n >= 0 && this.glow.length > 8; n -= 6) {
      pen.fillRect(left(n + 0.5), 0, 3 * PITCH, height);
    }
    for (const n of this.glow.keys()) pen.drawImage(DARK, left(n), height / 2 - PITCH);
    for (const [n, glow] of this.glow.entries()) {
      pen.globalAlpha = glow ** 0.6;
      pen.drawImage(LIT, left(n), height / 2 - PITCH);
    }
  }
}

/** Gives the function that shows a reading. @param {Page} page */
export function showPanel({ store, ask, operator }) {
  const registers = REGISTERS.map((description) => new Register(description));
  /** @type {PanelEvent[]} */
  let readings = [];
  let timer = 0;
  let hasWarmedUp = false;

  function animate() {
    const share = $("hold").checked ? 1 : 1 - Math.exp(-FRAME / COOLING);
    const moving = registers.filter((register) => register.approach(share));
    timer = moving.length ? setTimeout(animate, FRAME) : 0;
  }

  /** @param {PanelEvent} reading */
  function showRate(reading) {
    readings = [...readings.filter(({ seconds }) => reading.seconds - seconds < 1.5), reading];
    const [first] = readings;
    if (first === reading) return;
    const rate = (reading.instructions - first.instructions) / (reading.seconds - first.seconds);
    const times = rate / REAL_RATE;
    const remark = times < 0.05 ? "waiting for typing" : `${times.toFixed(times < 10 ? 1 : 0)} × a real 7094`;
    fill($("rate"), rate.toLocaleString("en", { maximumSignificantDigits: 2 }), make("small", ` ${remark}`));
  }

  /** A refusal leaves the lamps as they are, and the next connection asks again. */
  function watch() {
    const { isOnline, site, route } = store.state;
    if (isOnline && !site.kiosk)
      ask("watch", { on: route.view === "room" && !document.hidden }).catch(() => {});
  }

  /** @param {State} state */
  function showConnection({ isOnline, site }) {
    $("users-title").textContent = site.ctss ? "People logged in" : "Machines in use";
    if (isOnline) return;
    readings = [];
    $("rate").textContent = $("users").textContent = "–";
    for (const register of registers) register.wanted = register.wanted.map(() => 0);
    if (!timer) animate();
  }

  $("hold").checked = stillness.matches;
  fill(
    $("lamps"),
    registers.map(({ element }) => element),
  );
  store.watch(({ isOnline }) => [isOnline], showConnection);
  store.watch(({ isOnline, route }) => [isOnline, route.view === "room"], watch);
  document.addEventListener("visibilitychange", watch);

  return (/** @type {PanelEvent} */ reading) => {
    showRate(reading);
    say($("users"), String(store.state.site.ctss ? reading.users : reading.visits));
    // While they are held, a register is still lit once, so that the panel is not left dark.
    for (const register of registers.filter(({ wanted }) => !$("hold").checked || !wanted.some(Boolean)))
      register.wanted = [...reading.lamps[register.name]].map((digit) => Number(digit) / BRIGHTEST);
    if (!timer) animate();
    if (hasWarmedUp || /[1-9]/.test(Object.values(reading.lamps).join(""))) return;
    hasWarmedUp = true;
    operator.warmUp();
  };
}
