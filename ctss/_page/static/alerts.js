// The alerts under the navigation.

import { $, button, link, make } from "./dom.js";
import { set } from "./state.js";

/** An alert that stays keeps its element, lest a screen reader read it again. @param {Page} page */
export function showAlerts({ store }) {
  /** @type {Map<Alert, Element>} */
  const shown = new Map();

  /** @param {Alert} alert */
  function element(alert) {
    const dismiss = () =>
      store.change(set, { alerts: store.state.alerts.filter((other) => other !== alert) });
    const close = button("close", dismiss, "×");
    close.setAttribute("aria-label", "Dismiss");
    const words = make("p", alert.text, alert.link && [" ", link("link", alert.link.href, alert.link.text)]);
    return make(`div.alert.${alert.kind}`, words, close);
  }

  store.watch(
    ({ alerts }) => [alerts],
    ({ alerts }) => {
      for (const [alert, old] of shown) if (!alerts.includes(alert) && shown.delete(alert)) old.remove();
      for (const alert of alerts)
        if (!shown.has(alert)) shown.set(alert, $("alerts").appendChild(element(alert)));
    },
  );
}
