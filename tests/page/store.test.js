// The page's store, its changes, its storage and its operator, with no browser. test_store.py runs this.

import assert from "node:assert/strict";
import { test } from "node:test";
import { adviceFor } from "../../ctss/_page/static/advice.js";
import * as conversation from "../../ctss/_page/static/conversation.js";
import { Operator } from "../../ctss/_page/static/operator.js";
import * as plainLine from "../../ctss/_page/static/plainline.js";
import * as programs from "../../ctss/_page/static/programs.js";
import * as scripts from "../../ctss/_page/static/scripts.js";
import * as sheets from "../../ctss/_page/static/sheets.js";
import { BLANK, goOnline, set } from "../../ctss/_page/static/state.js";
import { Memory, Shelf } from "../../ctss/_page/static/storage.js";
import { Store, stamp } from "../../ctss/_page/static/store.js";
import { Offline, Refused } from "../../ctss/_page/static/transport.js";
import { readSheet } from "../../ctss/_page/static/upgrades.js";

const SITE = { ...BLANK.site, versions: [1966], tapes: [300] };
const settle = () => new Promise(setImmediate);

function freeze(value) {
  if (value && typeof value === "object" && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** As a browser's storage, whose items are its own keys. */
const area = (items = {}) =>
  Object.assign(
    Object.create({
      getItem(key) {
        return this[key] ?? null;
      },
      setItem(key, text) {
        if (text.includes("TOO LARGE")) throw new Error("quota");
        this[key] = text;
      },
      removeItem(key) {
        delete this[key];
      },
    }),
    items,
  );

/** A transport to a machine that numbers its replies, so that a lost or doubled line shows. */
class Counter {
  turns = null;
  asked = [];
  site = SITE;
  loses = () => false;

  connect(listener) {
    this.listener = listener;
    this.open();
  }

  open() {
    this.isOpen = true;
    this.listener.onOpen();
  }

  close() {
    [this.isOpen, this.turns] = [false, null];
    this.listener.onClose();
  }

  ask = async (name, fields) => {
    if (!this.isOpen) throw new Offline();
    this.asked.push([name, JSON.parse(JSON.stringify(fields))]);
    const answer = this[name](fields);
    if (!this.loses(name)) return answer;
    this.close();
    throw new Offline();
  };

  hello = () => this.site;

  start({ version, tape, name, record }) {
    this.turns = record?.turns.length ?? 0;
    const heading = { version, script: tape ?? name, greeting: "HI", novelty: "of a later format" };
    return { heading, opening: [{ kind: "greeting", text: "HI" }], loading: { seconds: 1000 } };
  }

  type({ text }) {
    if (this.turns === null) throw new Refused({ error: "This page has no line." });
    const turn = text.trim() ? { say: text, reply: `${++this.turns} ${text}`, typed: [text], why: {} } : null;
    return { turn };
  }

  end() {
    this.turns = null;
    return {};
  }
}

/** A page in a tab. Every state is frozen, so a change that is not pure throws. */
async function open({ computer = area(), tab = area(), machine = new Counter() } = {}) {
  const memory = new Memory(new Shelf(() => tab, "/"), new Shelf(() => computer, "/"));
  const store = new Store(memory.load(BLANK));
  store.watch((state) => [state], freeze);
  const [lookAgain, operator] = [memory.follow(store), new Operator(store, machine)];
  operator.connect(() => {});
  await settle();
  const change = (pure, ...details) => settle(store.change(pure, ...details, stamp()));
  const page = { computer, tab, machine, store, operator, lookAgain, change };
  page.type = async (...lines) => {
    for (const draft of lines) {
      store.change(set, { draft });
      await change(conversation.enter, false);
    }
  };
  page.talk = async (...lines) => {
    await operator.begin({ version: 1966, tape: 300 });
    await page.type(...lines);
    return page;
  };
  page.replies = () => sheets.turnsOf(store.state).map(({ reply }) => reply);
  page.holds = (word) => JSON.stringify([store.state, tab, computer]).includes(word);
  return page;
}

const talk = async (...lines) => (await open()).talk(...lines);

test("a watcher is told only of what it selects, and may make changes of its own", () => {
  const [store, seen] = [new Store(BLANK), []];
  store.watch(
    ({ draft }) => [draft],
    ({ draft }) => {
      if (draft === "a") store.change(set, { draft: "b" });
      seen.push(draft);
    },
  );
  store.change(set, { keeps: true });
  store.change(set, { draft: "a" });
  assert.deepEqual(seen, ["", "a", "b"]);
});

test("no line is lost or doubled, whichever answers are lost", async () => {
  for (let seed = 1; seed <= 30; seed++) {
    const page = await talk();
    let random = seed;
    page.machine.loses = () => {
      random = (random * 48271) % 2147483647;
      return random % 3 === 0;
    };
    for (const line of ["a", " ", "b", "c", "d"]) {
      await page.type(line);
      if (random % 2 && !page.machine.isOpen) await settle(page.machine.open());
    }
    while (!page.machine.isOpen) await settle(page.machine.open());
    assert.deepEqual(page.replies(), ["1 a", "2 b", "3 c", "4 d"], `seed ${seed}`);
  }
});

test("a freed session is made again, from a record whose unknown fields are untouched", async () => {
  const page = await talk("a");
  page.machine.turns = null;
  page.machine.listener.onEvent({ event: "freed" });
  await page.type("b");
  assert.deepEqual(page.replies(), ["1 a", "2 b"]);
  const [, { record }] = page.machine.asked.at(-2);
  assert.equal(record.novelty, "of a later format");
  assert.deepEqual(record.turns, [{ say: "a", reply: "1 a", typed: ["a"] }]);
});

test("at true speed the greeting is held back until the wait is skipped", async () => {
  const page = await open({ machine: Object.assign(new Counter(), { site: { ...SITE, authentic: true } }) });
  await page.talk();
  await settle();
  assert.deepEqual(sheets.marks(sheets.current(page.store.state)), []);
  await settle(page.operator.skip());
  assert.equal(sheets.asText(sheets.current(page.store.state)), "ELIZA: HI\n");
});

test("taking back offers the line, and never wipes one that is half typed", async () => {
  const page = await talk("a", "b", "c");
  await page.change(conversation.takeBackLast);
  await page.change(conversation.takeBackLast);
  assert.equal(page.store.state.draft, "b");
  await page.change(set, { draft: "half" });
  await page.change(conversation.takeBackLast);
  assert.equal(page.store.state.draft, "half");
  assert.match(adviceFor(page.store.state)[0].text, /You took back “a”/);
  const swapped = conversation.recall(page.store.state);
  assert.deepEqual([swapped.draft, swapped.lastTyped], ["a", "half"]);
  assert.deepEqual(sheets.all(page.store.state).map(sheets.lines), [["a", "b", "c"]]);
});

test("offline, the line that is taken back is the one that is waiting", async () => {
  const page = await talk("a");
  page.machine.close();
  await page.type("b", "c");
  await page.change(conversation.takeBackLast);
  await settle(page.machine.open());
  assert.deepEqual([page.replies(), page.store.state.draft], [["1 a", "2 b"], "c"]);
});

test("a line is typed again with its digits on a new sheet", async () => {
  const page = await talk("a", "I am 7", "c");
  await page.change(conversation.retypeWithDigits, 2);
  const [name, { text, digits }] = page.machine.asked.at(-1);
  assert.deepEqual([name, text, digits], ["type", "I am 7", true]);
  assert.deepEqual(page.replies(), ["1 a", "2 I am 7"]);
  assert.equal(sheets.all(page.store.state).length, 2);
});

test("the advice points at the line that did the damage", async () => {
  const { store, change } = await talk("I am 7", "b");
  await change(conversation.answered, { turn: { say: "c", reply: "", cause: 1 } });
  const [{ text, turn }] = adviceFor(store.state)[0].choices;
  assert.deepEqual([text.includes("“I am 7”"), turn], [true, 1]);
});

test("an edit of the script that is being played is told, and no other", async () => {
  const { store, change } = await talk("a");
  const script = { text: "(HI)", isDraft: true };
  await change(scripts.draft, "200", "file:other", script);
  assert.equal(scripts.newerScript(store.state), null);
  await change(scripts.draft, "300", "file:mine", script);
  assert.equal(scripts.newerScript(store.state), "file:mine");
});

test("replies that differ only in blanks are the same", () => {
  assert.ok(sheets.isSameText("WHY,  DO YOU\nASK ?", "WHY , DO YOU ASK?"));
  assert.ok(!sheets.isSameText("A PART", "APART"));
});

test("a conversation lasts over a reload, and reaches the computer only while the visitor says so", async () => {
  const first = await talk("secret");
  await first.change(set, { draft: "half" });
  assert.deepEqual({ ...first.computer }, {});
  const page = await open({ tab: first.tab, computer: first.computer });
  assert.deepEqual([page.replies(), page.store.state.draft], [["1 secret"], "half"]);
  await page.change(sheets.keep, true);
  await page.type("more");
  const later = await open({ computer: page.computer });
  assert.deepEqual(sheets.all(later.store.state).map(sheets.lines), [["secret", "more"]]);
  const reloaded = await open({ tab: page.tab, computer: page.computer });
  assert.deepEqual([later.store.state.keeps, reloaded.store.state.keeps], [false, true]);
  await page.change(sheets.keep, false);
  assert.ok(!(await open({ computer: page.computer })).holds("secret"));
});

test("deleting them all leaves no word in this tab, in another, or in one that was asleep", async () => {
  const computer = area();
  const pages = [];
  for (const keeps of [false, false, true]) {
    const page = await open({ computer });
    await page.change(sheets.keep, keeps);
    await page.talk("secret");
    await page.change(set, { draft: "half a secret" });
    pages.push(page);
  }
  const [asleep, other, page] = pages;
  await page.change(sheets.forgetAll);
  await settle(other.lookAgain());
  for (const each of [page, other, await open({ computer, tab: asleep.tab })]) {
    assert.ok(!each.holds("secret"));
    assert.equal(each.machine.turns, null);
  }
  await page.talk("afresh");
  assert.deepEqual((await open({ computer, tab: page.tab })).replies(), ["1 afresh"]);
});

test("a sheet that is deleted goes from a copy of its tab too, and the others stay", async () => {
  const page = await (await talk("harmless")).talk("secret");
  const copy = await open({ computer: page.computer, tab: area(page.tab) });
  await page.change(sheets.forget, page.store.state.current);
  copy.lookAgain();
  for (const each of [page, copy])
    assert.deepEqual([each.holds("secret"), each.holds("harmless")], [false, true]);
});

test("if two tabs take one sheet different ways, both are kept", async () => {
  const one = await talk("a");
  await one.change(sheets.keep, true);
  const other = await open({ computer: one.computer, tab: area(one.tab) });
  for (const [page, line] of [
    [one, "b"],
    [other, "x"],
    [one, "c"],
    [other, "y"],
  ]) {
    page.lookAgain();
    await page.type(line);
  }
  const kept = sheets.all((await open({ computer: one.computer })).store.state);
  assert.deepEqual(kept.map((sheet) => sheets.lines(sheet).join("")).sort(), ["abc", "axy"]);
});

test("what the last release stored opens whole, and stays as it was", async () => {
  const record = { format: 2, version: 1966, script: 300, turns: [{ say: "a", reply: "1 a" }] };
  const opening = [{ kind: "greeting", text: "HI" }];
  const sheet = { format: 1, id: "old", when: 5, record, opening, unsent: ["b"], isGreeted: true };
  const line = { format: 1, id: "line", when: 4, paper: [{ kind: "typed", text: "listf" }] };
  const items = (values) =>
    area(
      Object.fromEntries(
        Object.entries(values).map(([name, one]) => [`eliza / ${name}`, JSON.stringify(one)]),
      ),
    );
  const script = { text: "(HI)", isDraft: true };
  const stored = { "sheet old": sheet, "sheet line": line, "sheet new": { format: 99 }, "file:mine": script };
  const page = await open({
    computer: items(stored),
    tab: items({ current: { sheet, isOpen: true }, line: "half", pace: "instant" }),
  });
  const { state } = page.store;
  assert.equal(sheets.asText(sheets.current(state)), "ELIZA: HI\nYou: a\nELIZA: 1 a\nYou: b\nELIZA: 2 b\n");
  assert.deepEqual([state.draft, state.isPaced, state.scripts], ["half", false, { "file:mine": script }]);
  assert.deepEqual(sheets.all(state).map(sheets.lines), [["a", "b"], ["listf"]]);
  assert.deepEqual({ ...page.computer }, { ...items(stored) });
});

test("an old record's digits stay digits under today's heading", () => {
  const record = { format: 2, turns: [{ say: "I am 7" }, { say: "Yes" }] };
  const { turns } = readSheet({ format: 1, record, opening: [] }).record;
  assert.deepEqual(turns, [{ say: "I am 7", digits: true }, { say: "Yes" }]);
});

test("a full storage is told, and loses nothing while the page is open", async () => {
  const { store, change, lookAgain } = await open();
  await change(scripts.put, "file:big", { text: "TOO LARGE", isDraft: true });
  lookAgain();
  assert.deepEqual(
    [store.state.alerts[0].topic, store.state.scripts["file:big"].text],
    ["storage", "TOO LARGE"],
  );
  await change(scripts.remove, ["file:big"]);
  assert.deepEqual(store.state.alerts, []);
});

test("a half-typed password is neither stored nor shown afterwards", async () => {
  const page = await open();
  await page.change(plainLine.connected, { token: "t", paper: [], state: "password" });
  await page.change(set, { draft: "quince" });
  assert.ok(!JSON.stringify(page.tab).includes("quince"));
  await page.change(plainLine.waitsFor, "command");
  assert.ok(!page.holds("quince"));
});

test("a kiosk shows nothing that was stored, and stores and deletes nothing", async () => {
  const page = await talk("secret");
  await page.change(sheets.keep, true);
  const before = JSON.stringify([page.tab, page.computer]);
  await page.change(goOnline, { ...SITE, kiosk: true });
  await page.talk("other");
  assert.deepEqual(sheets.all(page.store.state).map(sheets.lines), [["other"]]);
  assert.equal(JSON.stringify([page.tab, page.computer]), before);
});

test("a draft is sent as the lines that differ, from which it is made again", () => {
  const sources = { files: { "a.mad": [..."ABCDEFGH"], "b.mad": ["B"] }, library: [] };
  let seed = 1;
  const random = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  for (let round = 0; round < 300; round++) {
    const lines = sources.files["a.mad"].flatMap(
      (line) => [[line], [line], [], [line, "X"], ["", "A"]][random(5)],
    );
    const draft = {
      version: 1965,
      files: { "a.mad": programs.textOf([...lines, "Z"]), "b.mad": null, "c.fap": "C\n" },
    };
    assert.deepEqual(programs.draftOf(1965, programs.changeOf(draft, sources), sources), draft);
  }
  const files = { "a.mad": "a  \nb\nx\nd\ne\nf\ng\nh", "b.mad": "b\n" };
  assert.deepEqual(programs.changeOf({ files }, sources), { "a.mad": [[2, 3, ["X"]]] });
  assert.equal(programs.inColumns("a.fap", "L\tCLA\tX\r\n\tEND"), "L      CLA     X\n       END");
});
