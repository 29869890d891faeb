// Building the page. Strings only ever become text nodes, so nothing that a visitor types can become markup.

/** @template {keyof Elements} Id @param {Id} id */
export const $ = (id) => /** @type {Elements[Id]} */ (document.getElementById(id));

/**
 * `kind` is a tag with any classes, as in "span.part.empty". Children that are false or null are left out.
 * @template {string} Kind @param {Kind} kind @param {Child[]} children
 */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return /** @type {ElementOf<Kind>} */ (fill(element, children));
}

/** @template {Element} Parent @param {Parent} element @param {Child[]} children */
export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  /** @param {Child} child */
  const add = (child) => (Array.isArray(child) ? child.forEach(add) : child && content.append(child));
  children.forEach(add);
  element.replaceChildren(content);
  return element;
}

/** @param {string} kind @param {() => unknown} onClick @param {Child[]} children */
export const button = (kind, onClick, ...children) =>
  Object.assign(make(`button.${kind}`, children), { type: "button", onclick: () => void onClick() });

/** @param {string} kind @param {string} href @param {Child[]} children */
export const link = (kind, href, ...children) => Object.assign(make(`a.${kind}`, children), { href });

/** @param {string} text */
export const unseen = (text) => make("span.unseen", text);

/** @param {Child[]} items @param {string} separator @returns {Child[]} */
export const between = (items, separator) => items.map((item, n) => (n ? [separator, item] : item));

/** @param {number} n @param {string} thing */
export const count = (n, thing) => `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;

/**
 * A screen reader would read a text again if it were set again.
 * @param {Element} element @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Give a menu those options, as [value, text], and keep its choice if it can.
 * @param {HTMLSelectElement} menu @param {string[][]} options
 */
export function offerOptions(menu, options, chosen = menu.value) {
  const shown = [...menu.options].map(({ value, text }) => [value, text]);
  if (JSON.stringify(shown) !== JSON.stringify(options))
    fill(
      menu,
      options.map(([value, text]) => new Option(text, value)),
    );
  menu.selectedIndex = Math.max(
    0,
    options.findIndex(([value]) => value === chosen),
  );
}

/** @param {Event} event */
export const targetOf = (event) => (event.target instanceof Element ? event.target : document.body);

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} name @param {string | Uint8Array<ArrayBuffer>} content */
export function download(name, content) {
  const asText = name.endsWith(".json") ? "application/json" : "text/plain";
  const type = typeof content === "string" ? asText : "application/octet-stream";
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Blob} file @returns {Promise<string>} */
export function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size ? (String(reader.result).split(",").at(-1) ?? "") : "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
