// The types of the page's JavaScript, for tsc alone. Those of messages.py and index.html are added to them
// by tools/page_types.py.

type Json = Record<string, any>;

/** A turn and a record as ctss/_eliza/record.py saves them. The page keeps the fields that it does not know. */
interface Turn {
  say: string;
  reply: string;
  notice?: string;
  crashed?: boolean;
  misfire?: string;
  ended?: boolean;
  spelled?: boolean;
  digits?: boolean;
  cause?: number;
  instructions?: number;
  seconds?: number;
  why?: Why;
}

interface Why {
  source: string;
  evidence: "core" | "report";
  keys: string[];
  omitted: number;
  pattern: string[];
  parts: string[];
  template: string;
  memories: string[];
  kept?: number;
  inferred: string[];
  clause?: string;
  dropped_before?: string;
  dropped_after?: string;
  remembered_turn?: number;
  garbled?: boolean;
}

interface ConversationRecord {
  format?: number;
  version: number;
  script: number | string;
  script_text?: string;
  change?: Change;
  greeting?: string;
  turns: Turn[];
}

/** A change to a program's sources, as ctss/_eliza/change.py describes it. */
type Change = Record<string, Edit[] | null>;
type Edit = [start: number, end: number, lines: string[]];
/** A program in the workshop: an ELIZA or nothing, and the text of each file that differs. Null removes one. */
type Draft = { version: number | null; files: Record<string, string | null> };

/** A mark that may belong to a turn. */
type PaperMark = Mark & { number?: number };
/** A line that has had no turn yet. */
type Unsent = Typed;

/** The paper of one visit: a conversation, which has a `record`, or a plain line. */
interface Sheet {
  format: number;
  id: string;
  /** When it was last typed on, or null if it never was. */
  when: number | null;
  record?: ConversationRecord;
  /** A conversation's marks before its first turn, or all of a plain line's. */
  paper: Mark[];
  /** How many marks have been torn off the top of a plain line's paper. */
  torn?: number;
  unsent: Unsent[];
  isGreeted?: boolean;
  /** The server's name for it. */
  transcript?: string | null;
  /** The sheet that it parted from, and after how many turns. */
  branch?: { of: string; at: number };
}
type Talk = Sheet & { record: ConversationRecord };
type Sheets = Record<string, Sheet>;

/** The time and a new name, which a pure function has to be given. */
type Stamp = { id: string; when: number };
/** A script of the visitor's. One that was dropped is no draft, and is never written over. */
type OwnScript = { text: string; isDraft: boolean };
type Alert = { kind: "news" | "warning"; topic: string; text: string; link?: { href: string; text: string } };
type Wanted = Record<string, string | undefined>;
type Route = { view: string; wanted: Wanted; scroll?: number };
/** What any tab has deleted: when "all" last was, and single sheets since then. */
type Deleted = { all: number; ids: string[] };

interface State {
  site: Offer;
  isOnline: boolean;
  route: Route;
  alerts: Alert[];

  /** The sheets that this tab has had in its typewriter, and those that are kept on the computer. */
  inTab: Sheets;
  onComputer: Sheets;
  /** Whether the visitor wants conversations kept on the computer. */
  keeps: boolean;
  deleted: Deleted;

  /** The sheet in the typewriter, and how many have been put in. */
  current: string | null;
  fed: number;
  /** False once the visitor has hung up, or the script has said goodbye. */
  isOpen: boolean;
  /** Whose session the machine holds. A plain line's has a token and a state. */
  session: { sheet: string; token?: string; state?: string } | null;
  /** What holds the unsent lines up. */
  trouble: Refusal | null;
  /** A wait for as long as a real 7094 would have taken. */
  wait: { seconds: number; isLoading: boolean } | null;

  /** What is in the keyboard, and what the Up key would put there. */
  draft: string;
  lastTyped: string;
  /** Whether `lastTyped` was taken back while something else was being typed. */
  isSetAside: boolean;
  isPaced: boolean;
  /** The turn on the card, and where Watch it think stands. */
  explained: number | null;
  watched: { sheet: string; turn: number; place: number[] } | null;

  scripts: Record<string, OwnScript>;
  programs: Record<string, Draft>;
  /** The keys of the scripts that were last looked at, and last in the editor. */
  browsed: string | null;
  lastWritten: string | null;
  /** The draft that the editor has made of another script, since the conversation began. */
  edited: { from: string; to: string } | null;
}

type Rule = { pattern: string; answers: string[] };
interface Entry {
  word: string;
  rank: number;
  tags: string[];
  rules: Rule[];
  substitution?: string | null;
  link?: string | null;
  remembers?: string;
  says?: string;
}
/** A script in another form than Weizenbaum's is given as its author wrote it. */
type Dictionary = { form: "weizenbaum" | "other"; greeting: string; entries: Entry[] };
type Problem = { line: number; severity: string; message: string; version: number | null };
interface OpenedScript {
  text: string;
  problems: Problem[];
  dictionary: Dictionary | null;
  working?: Dictionary;
  is_other?: boolean;
  version?: number | null;
}

type Ask = <Name extends keyof Requests>(name: Name, fields: Requests[Name][0]) => Promise<Requests[Name][1]>;

/** What carries the page's requests to a 7094. */
interface Transport {
  /** Answers come in order. It rejects with `Refused`, or with `Offline` if no answer will come. */
  ask: Ask;
  /** Called once. After `onClose` the machine has forgotten this page, and `onOpen` may follow again. */
  connect(listener: {
    onOpen(): void;
    /** `notice` is for the visitor, if the break is worth telling. */
    onClose(notice?: string): void;
    onEvent(event: Events): void;
  }): void;
}

/** What each part of the page is given. */
interface Page {
  store: import("./static/store.js").Store;
  ask: Ask;
  router: import("./static/router.js").Router;
  operator: import("./static/operator.js").Operator;
  library: import("./static/library.js").Library;
}

type Child = Node | string | false | 0 | null | undefined | Child[];
type ElementOf<Kind extends string> = Kind extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Kind extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Kind]
    : HTMLElement;
/** What a view does with the keys of dropped scripts. It gives those that it has shown. */
type Receiver = (keys: string[]) => string[];
