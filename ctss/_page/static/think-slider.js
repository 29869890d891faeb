// @ts-nocheck: older than the check
// The slider over a whole turn. Each stage has an equal share of it, which its scenes divide between them.

import { button, fill, make } from "./dom.js";
import { STAGES } from "./think-words.js";

const NOTCHES = 10000;

export class Slider {
  /** Where it stands, which may be ahead of what the server has shown. */
  place = [0, 0];
  #scenes = [];
  #shares = []; // how far along each scene is, from 0 to 1
  #track = make("div.think-track");
  #input = Object.assign(make("input"), { type: "range", min: 0, max: NOTCHES, value: 0 });
  element = make("div.think-slider", this.#track, this.#input);

  constructor(goToScene) {
    this.goToScene = goToScene;
    this.#input.setAttribute("aria-label", "Place in the turn");
    this.#input.oninput = () => {
      const distances = this.#shares.map((share) => Math.abs(share - this.#input.value / NOTCHES));
      const nearest = distances.indexOf(Math.min(...distances));
      if (nearest !== this.place[0] || this.place[1]) goToScene(nearest);
      else this.show(this.place);
    };
    this.#input.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!by) return;
      event.preventDefault();
      goToScene(this.place[0] + by);
    };
  }

  layOut(scenes) {
    const names = [...new Set(scenes.map(({ stage }) => stage))];
    const stages = names.map((name) => scenes.filter(({ stage }) => stage === name));
    this.#scenes = scenes;
    this.#shares = stages.flatMap((some, n) =>
      some.map((_, k) => (n + (k + 0.5) / some.length) / stages.length),
    );
    const stretch = (some) => {
      const { name, meaning } = STAGES[some[0].stage];
      const label = button("think-stage-key", () => this.goToScene(scenes.indexOf(some[0])), name);
      const ticks = make(
        "div.think-ticks",
        some.map(({ kind }) => make(`i.think-${kind}-tick`)),
      );
      const element = make("div.think-stretch", Object.assign(label, { title: meaning }), ticks);
      element.dataset.stage = some[0].stage;
      return element;
    };
    fill(this.#track, stages.map(stretch));
  }

  show(place) {
    const [number, offset] = (this.place = place);
    const [scene, next] = this.#scenes.slice(number, number + 2);
    const [here, there] = this.#shares.slice(number, number + 2);
    const share = offset && next ? here + ((there - here) * offset) / (next.at - scene.at) : here;
    this.#input.value = share * NOTCHES;
    const where = `${STAGES[scene.stage].name}, ${number + 1} of ${this.#scenes.length}`;
    this.#input.setAttribute("aria-valuetext", where);
    this.element.style.setProperty("--along", share);
    for (const stretch of this.#track.children)
      stretch.firstChild.setAttribute(
        "aria-current",
        stretch.dataset.stage === scene.stage ? "step" : "false",
      );
  }
}
