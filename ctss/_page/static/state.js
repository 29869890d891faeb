// The page's state as it begins, and the changes that concern all of it: its address, alerts and connection.
// The other changes are in sheets.js, conversation.js, plainline.js and scripts.js. None touches the browser.

/** @type {State} */
export const BLANK = {
  site: {
    ctss: false,
    lines: false,
    kiosk: false,
    workshop: false,
    transcripts: null,
    versions: [],
    tapes: [],
    authentic: false,
  },
  isOnline: false,
  route: { view: "room", wanted: {} },
  alerts: [],
  inTab: {},
  onComputer: {},
  keeps: false,
  deleted: { all: 0, ids: [] },
  current: null,
  fed: 0,
  isOpen: false,
  session: null,
  trouble: null,
  wait: null,
  draft: "",
  lastTyped: "",
  isSetAside: false,
  isPaced: true,
  explained: null,
  watched: null,
  scripts: {},
  programs: {},
  browsed: null,
  lastWritten: null,
  edited: null,
};

/**
 * For fields that nothing else depends on.
 * @param {State} state @param {Partial<State>} fields
 */
export const set = (state, fields) => ({ ...state, ...fields });

/** @template T @param {Record<string, T>} table @param {string[]} keys */
export const without = (table, keys) =>
  Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key)));

/**
 * Takes the place of any alert on the same topic.
 * @param {State} state @param {Alert} alert
 */
export function post(state, alert) {
  if (state.alerts.some(({ topic, text }) => topic === alert.topic && text === alert.text)) return state;
  return { ...state, alerts: [...state.alerts.filter(({ topic }) => topic !== alert.topic), alert] };
}

/** @param {State} state @param {string} topic @param {string} text */
export const inform = (state, topic, text) => post(state, { kind: "news", topic, text });

/** @param {State} state @param {string} topic @param {string} text */
export const warn = (state, topic, text) => post(state, { kind: "warning", topic, text });

/**
 * For a request that failed. It goes when the visitor moves on.
 * @param {State} state @param {unknown} error
 */
export const complain = (state, error) => warn(state, "request", messageOf(error));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Withdraws the alerts whose topics start with those words.
 * @param {State} state @param {string[]} starts
 */
export function withdraw(state, ...starts) {
  const alerts = state.alerts.filter(
    ({ topic }) => !starts.some((start) => `${topic} `.startsWith(`${start} `)),
  );
  return alerts.length === state.alerts.length ? state : { ...state, alerts };
}

/** @param {State} state @param {Route} route */
export function arrive(state, route) {
  if (state.site.kiosk) return state;
  return { ...(route.view === state.route.view ? state : withdraw(state, "request", "file")), route };
}

/**
 * A kiosk shows nothing that the browser had kept.
 * @param {State} state @param {Offer} site @returns {State}
 */
export function goOnline(state, site) {
  const isNewKiosk = site.kiosk && !state.site.kiosk;
  const known = isNewKiosk ? { ...BLANK, fed: state.fed + 1, isPaced: state.isPaced } : state;
  return { ...withdraw(known, "connection", "request"), site, isOnline: true, trouble: null };
}

/**
 * A plain line waits a while for its page; a conversation does not.
 * @param {State} state @param {string} [notice]
 */
export function goOffline(state, notice) {
  const session = state.session?.token ? state.session : null;
  return { ...(notice ? warn(state, "connection", notice) : state), isOnline: false, wait: null, session };
}
