// Building the page. Strings only ever become text nodes, so nothing that a visitor types can become markup.

export const $ = (id) => document.getElementById(id);

/** `kind` is a tag with any classes, as in "span.part.empty". Children that are false or null are left out. */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, children);
}

export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) content.append(child);
  element.replaceChildren(content);
  return element;
}

export function button(kind, onClick, ...children) {
  return Object.assign(make(`button.${kind}`, children), { type: "button", onclick: onClick });
}

export const link = (kind, href, ...children) => Object.assign(make(`a.${kind}`, children), { href });
export const unseen = (text) => make("span.unseen", text);
export const between = (items, separator) => items.flatMap((item, n) => (n ? [separator, item] : [item]));
export const count = (n, thing) => `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;
export const lineNumbers = (text) =>
  text
    .split("\n")
    .map((_, n) => n + 1)
    .join("\n");
export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function download(name, text, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
