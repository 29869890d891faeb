// @ts-nocheck: older than the check
// ELIZA's SLIP lists, drawn cell by cell as the server read them from core.

import { count, fill, make } from "./dom.js";
import { LISTS } from "./think-words.js";

const COLOURS = 6;
const RULES_NEAR = 3; // that are drawn, up to the one that is being tried
const MOST_MEMORIES = 4; // that are drawn: the first few, and the last

const octal = (address) => address.toString(8).padStart(5, "0");
const wording = (cell) => cell.text ?? cell.note ?? cell.number?.toString() ?? `(${spoken(cell.list)})`;
const spoken = ({ cells }) =>
  cells
    .map((cell) => wording(cell) + (cell.joined ? "" : " "))
    .join("")
    .trim();
const isRule = (cell) => Boolean(cell.list?.cells[0]?.list);

export class ListsPane {
  #body = make("div.think-lists-body");
  element = make(
    "section.think-lists",
    make("h3", "Its lists, at this moment"),
    this.#body,
    make(
      "p.think-legend",
      "These are SLIP lists, read from the machine’s core memory. Each begins at a header ",
      make("span.slip-header"),
      ", and each cell is linked to the cells on both sides of it.",
    ),
  );
  #before = new Set(); // the cells of the last drawing, so that new ones can be made to stand out
  #drawn = new Set();
  #name = "";

  /** If the story has moved, the list that it speaks of is brought into view. */
  show(drawings, stage, hasStoryMoved) {
    [this.#before, this.#drawn] = [this.#drawn, new Set()];
    this.element.hidden = !drawings.length;
    const hasText = drawings.some(({ name, list }) => name === "text" && list);
    const isSpent = ({ name }) =>
      name === "keys"
        ? ["reassemble", "print"].includes(stage)
        : name === "sentence" && hasText && stage !== "scan";
    const isUnborn = ({ name, list }) => name === "text" && !list;
    fill(
      this.#body,
      drawings.filter((one) => !isSpent(one) && !isUnborn(one)).map((one) => this.#drawing(one, stage)),
    );
    const last = [...this.#body.querySelectorAll(".active")].at(-1);
    const toSee = [last, this.#body.querySelector(".active .slip-marked")].filter(Boolean);
    if (hasStoryMoved) for (const one of toSee) one.scrollIntoView({ block: "nearest" });
  }

  #drawing({ name, variable, caption, list, is_tried_in_order: isInOrder }, stage) {
    const { title, stages, unset } = LISTS[name];
    const layOut =
      { rules: this.#rules, parts: this.#parts, memory: this.#memories }[name] ?? ((one) => this.#row(one));
    this.#name = name;
    const element = make(
      `div.think-list.list-${name}`,
      make("h4", title, " ", make("code", variable)),
      make("div.think-rows", list ? layOut.call(this, list, caption, isInOrder) : make("p.think-unset", unset)),
    );
    element.classList.toggle("active", Boolean(list) && stages.includes(stage));
    return element;
  }

  /** A chain with a label, if it has one. A screen reader is given its words. */
  #row(list, label = "", cells = list.cells) {
    const chain = this.#chain(list, cells);
    chain.setAttribute("role", "img");
    chain.setAttribute("aria-label", spoken({ cells }) || "empty");
    const row = make("div.think-row", label && make("span.think-label", label), chain);
    row.classList.toggle("slip-marked", Boolean(list.marked));
    return row;
  }

  #chain(list, cells = list.cells) {
    const words = [];
    cells.forEach((cell, n) => (cells[n - 1]?.joined ? words.at(-1).push(cell) : words.push([cell])));
    return make(
      "div.slip",
      list.at > 0 && addressed(make("span.slip-header"), list.at),
      words.map((pieces) => this.#word(pieces)),
      !cells.length && !list.damage && make("span.slip-empty", "empty"),
      cells === list.cells && trouble(list),
    );
  }

  #word(pieces) {
    const word = make(
      "span.slip-word",
      pieces.map((cell) => this.#cell(cell)),
    );
    word.classList.toggle(
      "slip-marked",
      pieces.some((cell) => cell.marked),
    );
    return word;
  }

  #cell(cell) {
    if (cell.list) return make("span.slip-sublist", this.#chain(cell.list));
    const kind = "text" in cell ? "text" : "note" in cell ? "note" : "number";
    const element = addressed(make(`span.slip-cell.slip-${kind}`, wording(cell) || " "), cell.at);
    const identity = `${this.#name} ${cell.at} ${wording(cell)}`;
    if (this.#before.size && !this.#before.has(identity)) element.classList.add("slip-new");
    if (cell.number > 0) element.dataset.tint = (cell.number - 1) % COLOURS;
    this.#drawn.add(identity);
    return element;
  }

  /** The keyword, and then a row for each rule. Only the rule that has fitted shows its templates. */
  #rules(entry, caption, isInOrder) {
    const firstRule = entry.cells.findIndex((cell) => isRule(cell) || cell.list?.marked);
    const head = firstRule < 0 ? entry.cells : entry.cells.slice(0, firstRule);
    const rules = entry.cells.slice(head.length).filter((cell) => cell.list);
    const chosen = rules.findIndex(({ list }) => list.marked);
    const rule = ({ list }, n) => {
      if (!list.cells[0]?.list)
        return make("div.think-rule", this.#row(list, list.cells.length > 2 ? "rule" : "link"));
      const [pattern, ...templates] = list.cells.filter((cell) => cell.list).map((cell) => cell.list);
      const first = this.#row(pattern, "pattern");
      const isUsed = templates.some((template) => template.marked);
      const isOpen = list.marked && (isUsed || templates.length === 1);
      if (!isOpen) first.append(make("span.think-more", count(templates.length, "template")));
      if (!list.marked) {
        return make(isInOrder && n < chosen ? "div.think-rule.tried" : "div.think-rule", first);
      }
      first.classList.toggle("slip-marked", !isUsed);
      first.classList.add("numbered");
      return make(
        "div.think-rule.open",
        first,
        isOpen && templates.map((template) => withClass(this.#row(template, "template"), "think-template")),
      );
    };
    const heading = this.#row(entry, "", head);
    if (caption) heading.append(make("span.think-more", caption));
    const [from, to] = chosen < 0 ? [0, RULES_NEAR + 1] : [Math.max(0, chosen - RULES_NEAR + 1), chosen + 2];
    const omitted = (n, where) => n > 0 && make("p.think-more", `${count(n, "more rule")} ${where}`);
    const rows = rules.slice(from, to).map((cell, n) => rule(cell, from + n));
    return [
      heading,
      omitted(from, "came first"),
      rows,
      omitted(rules.length - to, "below"),
      head !== entry.cells && trouble(entry),
    ];
  }

  #parts(list) {
    const part = (cell, n) =>
      make(`div.think-part.tint-${n % COLOURS}`, this.#row(cell.list ?? { cells: [cell] }, String(n + 1)));
    return make("div.think-parts", list.cells.length ? list.cells.map(part) : this.#row(list), trouble(list));
  }

  #memories(list) {
    const memories = list.cells.filter((cell) => cell.list).map((cell) => this.#row(cell.list));
    if (!memories.length) return this.#row(list);
    const omitted = memories.length - MOST_MEMORIES;
    if (omitted > 0)
      memories.splice(MOST_MEMORIES - 1, omitted, make("p.think-unset", `and ${omitted} more`));
    return [memories, trouble(list)];
  }
}

function withClass(element, name) {
  element.classList.add(name);
  return element;
}

function addressed(element, address) {
  element.dataset.at = octal(address);
  return element;
}

/** A list is open like this for a moment whenever a cell is being linked in. */
function trouble({ damage, is_cut: isCut }) {
  if (isCut) return make("span.slip-empty", "and more");
  return damage && Object.assign(make("span.slip-damage", "the links break off here"), { title: damage });
}
