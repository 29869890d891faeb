// The workshop: a program's files, CTSS's compilers, and the ways to run what they make.
// Its address is #workshop?program=KEY&file=NAME. It may be sent to a `line`, and to the program of a `sheet`.
// A draft is kept at every keystroke. Typing in anything else first makes a draft of it.

import { lastTalk } from "./conversation.js";
import { $, button, count, download, fill, make, offerOptions } from "./dom.js";
import { changeOf, DRAFT, draftOf, filesOf, freeKey, inColumns, programOf, put, remove } from "./programs.js";
import { STARTS } from "./programs-starts.js";
import { PROMPTS } from "./prompts.js";
import { keyOf, reference, usualChoice } from "./scripts.js";
import { takeSeat } from "./seat.js";
import { find, talks, write } from "./sheets.js";
import { complain, inform, messageOf, withdraw, without } from "./state.js";
import { stamp } from "./store.js";
import { Cards } from "./workshop-cards.js";
import { Running } from "./workshop-run.js";

/** @type {Sources} */
const NO_SOURCES = { files: {}, library: [] };
const UNBUILT = "Build it to have it checked and compiled.";

/** As the machine takes it. @param {string} name */
const fileName = (name) =>
  (name.includes(".") ? name : `${name}.mad`)
    .toLowerCase()
    .replace(/[^a-z0-9_-]+(?=.*\.)/g, "-")
    .replace(/^[-_]+/, "");

export class Workshop {
  #page;
  #cards = new Cards((text) => this.#edit({ [this.#file]: text }));
  #run;
  /** What is open. */
  #key = "";
  #file = "";
  #sources = NO_SOURCES;
  /** @type {Finding[]} */
  #findings = [];

  /** @param {Page} page */
  constructor(page) {
    const { store, router, library } = page;
    this.#page = page;
    this.#run = new Running(page, (file, line) => this.#goTo({ file, line }));
    library.fillMenu($("shop-script"));
    store.watch(
      ({ site }) => [site],
      ({ site }) => Object.assign($("to-workshop"), { hidden: !(site.workshop && site.ctss) }),
    );
    store.watch(
      ({ route, isOnline }) => [route, isOnline],
      (state) => this.#follow(state).catch((error) => store.change(complain, error)),
    );
    store.watch(
      ({ programs }) => [programs],
      () => this.#show(), // another tab may be writing the same draft
    );
    $("shop-program").onchange = () => router.go("workshop", { program: $("shop-program").value });
    $("shop-file").onchange = () => router.amend({ program: this.#key, file: $("shop-file").value });
    $("shop-name").onchange = () => this.#rename();
    $("shop-delete").onclick = () => this.#delete();
    $("shop-new").onclick = () => this.#addFile();
    $("shop-save").onclick = () => download(this.#file, this.#files[this.#file] ?? "");
    $("shop-undo").onclick = () => this.#dropFile();
    $("shop-build").onclick = () => this.#build();
    $("shop-debug").onclick = () => this.#build((work) => this.#run.open(work, this.#firstLines, false));
    $("shop-run").onclick = () =>
      this.#build((work) => (work.version ? this.#talk(work) : this.#run.open(work, [], true)));
    $("shop-beside").onclick = () => this.#build((work) => this.#setBeside(work));
    $("view-workshop").onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#build();
    };
  }

  get #draft() {
    return programOf(this.#page.store.state, this.#key) ?? STARTS.nothing;
  }

  get #files() {
    return filesOf(this.#draft, this.#sources);
  }

  get #name() {
    return STARTS[this.#key]?.name ?? this.#key.slice(DRAFT.length);
  }

  /** Weizenbaum's program first asks for a tape. */
  get #firstLines() {
    const { tape } = reference(this.#page.store.state, $("shop-script").value);
    return this.#draft.version === 1965 ? [String(tape ?? 100).padStart(3, "0")] : [];
  }

  // Opening

  /** @param {State} state */
  async #follow(state) {
    const { store, router, library } = this.#page;
    const { route, site, isOnline } = state;
    if (route.view !== "workshop") return this.#run.close();
    if (!isOnline) return;
    if (!site.workshop || !site.ctss)
      throw new Error(
        site.ctss
          ? "This site’s workshop is turned off."
          : "The workshop needs CTSS, which is not installed here.",
      );
    const { program, sheet, file, line } = route.wanted;
    const keys = [sheet && (await this.#keyOfSheet(sheet)), program, this.#key, `${site.versions[0]}`];
    const key = keys.find((one) => one && programOf(store.state, one)) || "nothing";
    const { version } = programOf(store.state, key) ?? STARTS.nothing;
    if (key !== this.#key) fill($("shop-opening"), "Reading the sources from CTSS’s disks…");
    const reading = version ? library.sources(version) : Promise.resolve(NO_SOURCES);
    const sources = await reading.finally(() => fill($("shop-opening")));
    if (route !== store.state.route) return;
    if (key !== this.#key) this.#open(key, version);
    this.#sources = sources;
    this.#file = file ?? this.#file;
    this.#show();
    $("shop").hidden = false;
    router.amend({ program: key, file: this.#file });
    if (line && file === this.#file) this.#cards.goTo(Number(line));
  }

  /** @param {string} key @param {number | null} version */
  #open(key, version) {
    const { state } = this.#page.store;
    [this.#key, this.#file] = [key, version === 1966 ? "doctor.mad" : "eliza.mad"];
    this.#report("unknown", UNBUILT);
    const record = lastTalk(state)?.record;
    const played = record?.version === version && keyOf(state, record);
    if (version) $("shop-script").value = played || String(usualChoice(state.site, version).tape);
  }

  /** A conversation's program is a draft that the browser has, or else becomes one. @param {string} id */
  async #keyOfSheet(id) {
    const { store, library } = this.#page;
    const record = find(store.state, id)?.record;
    if (!record?.change) return record && `${record.version}`;
    const { version, change } = record;
    const sources = await library.sources(version);
    /** @param {Draft} draft */
    const isIt = (draft) =>
      draft.version === version && JSON.stringify(changeOf(draft, sources)) === JSON.stringify(change);
    const known = Object.entries(store.state.programs).find(([, draft]) => isIt(draft));
    const key = known?.[0] ?? freeKey(store.state, `a changed ${version} ELIZA`);
    if (!known) store.change(put, key, draftOf(version, change, sources));
    return key;
  }

  #show() {
    if (!this.#key) return;
    const { state } = this.#page.store;
    const [draft, files, { library, files: installed }] = [this.#draft, this.#files, this.#sources];
    const names = Object.keys(files).sort(
      (a, b) => Number(library.includes(a)) - Number(library.includes(b)),
    );
    if (!names.includes(this.#file)) this.#file = names[0] ?? "main.mad";
    const starts = Object.entries(STARTS).filter(
      ([, { version }]) => !version || state.site.versions.includes(version),
    );
    const own = Object.keys(state.programs).sort();
    offerOptions(
      $("shop-program"),
      [
        ...starts.map(([key, { title }]) => [key, title]),
        ...own.map((key) => [key, key.slice(DRAFT.length)]),
      ],
      this.#key,
    );
    /** @param {string} name */
    const label = (name) =>
      `${name}${library.includes(name) ? " (SLIP)" : ""}${draft.version && name in draft.files ? ", changed" : ""}`;
    offerOptions(
      $("shop-file"),
      names.map((name) => [name, label(name)]),
      this.#file,
    );
    $("shop-name").value = this.#name;
    $("shop-delete").disabled = !state.programs[this.#key];
    $("shop-undo").textContent = this.#file in installed ? "Restore" : "Remove";
    $("shop-undo").disabled = !(this.#file in draft.files);
    $("shop-run").textContent = draft.version ? "Talk to it" : "Run";
    $("shop-eliza").hidden = !draft.version;
    const isAnother = $("deck").dataset.file !== this.#file;
    $("deck").dataset.file = this.#file;
    this.#cards.show(this.#file, files[this.#file] ?? "");
    if (isAnother) this.#mark();
  }

  #mark() {
    this.#cards.mark(this.#findings.filter(({ file }) => file === this.#file));
  }

  /** @param {{ file: string, line: number, column?: number }} place */
  #goTo({ file, line, column }) {
    if (!(file in this.#files))
      return this.#page.store.change(complain, `${file} is no part of this program.`);
    this.#file = file;
    this.#show();
    this.#page.router.amend({ program: this.#key, file });
    this.#cards.goTo(line, column);
  }

  // Editing

  /** @param {Draft["files"]} files @param {string[]} [restored] */
  #edit(files, restored = []) {
    const { store } = this.#page;
    const draft = { ...this.#draft, files: { ...without(this.#draft.files, restored), ...files } };
    this.#keep(store.state.programs[this.#key] ? this.#key : freeKey(store.state, this.#name), draft);
    Object.assign($("shop-verdict"), { className: "unknown", textContent: UNBUILT });
  }

  /** @param {string} key @param {Draft} draft */
  #keep(key, draft) {
    this.#key = key;
    this.#page.store.change(put, key, draft);
    this.#page.router.amend({ program: key, file: this.#file });
  }

  #rename() {
    const { store } = this.#page;
    const [old, name] = [this.#key, $("shop-name").value];
    if (name.trim() === this.#name) return;
    this.#keep(freeKey(store.state, name), this.#draft);
    store.change(remove, old);
  }

  #delete() {
    const [key, { version }] = [this.#key, this.#draft];
    if (!confirm(`Delete ${this.#name} from this browser?`)) return;
    this.#page.router.amend({ program: `${version ?? "nothing"}` });
    this.#page.store.change(remove, key);
  }

  #addFile() {
    const name = prompt("The new file’s name, such as extra.mad or extra.fap");
    if (!name?.trim()) return;
    const file = fileName(name.trim());
    if (!(file in this.#files)) this.#edit({ [file]: "" });
    this.#goTo({ file, line: 1 });
  }

  #dropFile() {
    const question = this.#file in this.#sources.files ? "Undo all your changes to" : "Remove";
    if (confirm(`${question} ${this.#file}?`)) this.#edit({}, [this.#file]);
  }

  /**
   * Dropped files go into the program that is open, or else make a new one. If they would write over the
   * visitor's own text, they go into a copy.
   * @param {{ name: string, text: string }[]} dropped
   */
  take(dropped) {
    const { store, router } = this.#page;
    const { site, route } = store.state;
    const files = Object.fromEntries(
      dropped.map(({ name, text }) => [fileName(name), inColumns(fileName(name), text)]),
    );
    const isOpen = route.view === "workshop" && this.#key && this.#key !== "nothing";
    const version = "eliza.mad" in files && site.versions.includes(1965) ? 1965 : null;
    const draft = isOpen ? this.#draft : { version, files: {} };
    const isLossless = Object.keys(files).every((name) => !draft.files[name]);
    const isInPlace = isOpen && isLossless && store.state.programs[this.#key];
    const key = isInPlace ? this.#key : freeKey(store.state, isOpen ? this.#name : dropped[0].name);
    store.change(put, key, { ...draft, files: { ...draft.files, ...files } });
    router.go("workshop", { program: key, file: Object.keys(files)[0] });
    store.change(
      inform,
      "file sources",
      `${Object.keys(files).join(", ")}: added to ${key.slice(DRAFT.length)}.`,
    );
  }

  // Building and running

  /** @param {"ready" | "broken" | "unknown"} kind @param {string} text @param {Partial<Outcome>} outcome */
  #report(kind, text, { findings = [], printed = "" } = {}) {
    /** @param {Finding} finding */
    const item = (finding) =>
      make(
        `li.${finding.severity}`,
        button("link", () => this.#goTo(finding), `${finding.file}, line ${finding.line}`),
        ` ${finding.severity}: ${finding.message}`,
      );
    this.#findings = findings;
    Object.assign($("shop-verdict"), { className: kind, textContent: text });
    fill($("shop-findings"), findings.map(item));
    $("shop-printed").textContent = printed;
    this.#mark();
  }

  /** @param {(work: Work) => unknown} [then] is done if it builds */
  async #build(then) {
    const { store, ask } = this.#page;
    const draft = this.#draft;
    const work = { version: draft.version, change: changeOf(draft, this.#sources) };
    if ($("shop").ariaBusy === "true") return;
    $("shop").ariaBusy = "true";
    store.change(withdraw, "request", "file");
    this.#report("unknown", "CTSS is compiling it…");
    const outcome = await ask("build", work).catch(messageOf);
    try {
      if (JSON.stringify(draft) !== JSON.stringify(this.#draft)) return this.#report("unknown", UNBUILT);
      if (typeof outcome === "string") return this.#report("broken", outcome);
      const { findings, is_built: isBuilt } = outcome;
      if (isBuilt) {
        this.#report(
          "ready",
          findings.length ? `Built, with ${count(findings.length, "remark")}.` : "Built.",
          outcome,
        );
        return await then?.(work);
      }
      const errors = findings.filter(({ severity }) => severity === "error");
      this.#report(
        "broken",
        errors.length ? `${count(errors.length, "error")} to mend.` : "It was not built.",
        outcome,
      );
      if (errors[0]?.file in this.#files) this.#goTo(errors[0]);
    } catch (error) {
      store.change(complain, error);
    } finally {
      $("shop").ariaBusy = "false";
    }
  }

  /** @param {Work} work @returns {Start} */
  #choice({ version, change }) {
    const script = reference(this.#page.store.state, $("shop-script").value);
    return { version: version ?? 0, ...script, ...(Object.keys(change).length > 0 && { change }) };
  }

  /** @param {Work} work */
  #talk(work) {
    return takeSeat(this.#page, this.#page.operator.begin(this.#choice(work)));
  }

  /** Both are given the lines of the last conversation, or else those of the 1966 paper. @param {Work} work */
  async #setBeside(work) {
    const { store, operator, router } = this.#page;
    const lines = lastTalk(store.state)?.record.turns ?? PROMPTS;
    /** @param {Change} change */
    const play = async (change) => {
      const sheet = await operator.typeAll(this.#choice({ ...work, change }), lines);
      const same = talks(store.state).find(
        (other) => JSON.stringify(other.record) === JSON.stringify(sheet.record),
      );
      if (!same) store.change(write, sheet, stamp());
      return (same ?? sheet).id;
    };
    router.go("whatif", { left: await play({}), right: await play(work.change) });
  }
}
