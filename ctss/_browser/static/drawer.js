// The Files dialog, for a visitor's own CTSS: files in and out, the disks, and starting afresh.

import { $, button, download, fill, fromBase64, inBase64, make, offerOptions, say } from "./dom.js";
import { bindKeeping } from "./kept.js";
import { isPlain } from "./plainline.js";
import { messageOf } from "./state.js";

const MOST_BYTES = 24e6;

/** @param {Page} page @param {import("./disks.js").OwnDisks} disks */
export function showDrawer(page, disks) {
  const { store, ask, operator } = page;
  const user = () => $("drawer-user").value;

  /** @param {() => Promise<string | undefined>} work gives what to tell the visitor */
  async function attempt(work) {
    say($("drawer-said"), "One moment…");
    say($("drawer-said"), (await work().catch(messageOf)) ?? "");
  }

  /** @param {string} name */
  async function get(name) {
    download(name, fromBase64((await ask("get", { user: user(), name })).base64));
    return `${name} is among your downloads.`;
  }

  /** @param {string} [wanted] @returns {Promise<undefined>} */
  async function list(wanted) {
    const { user: shown, users, names } = await ask("files", { user: wanted });
    offerOptions(
      $("drawer-user"),
      users.map((name) => [name, name]),
      shown,
    );
    const entry = (/** @type {string} */ name) => button("link", () => attempt(() => get(name)), name);
    fill(
      $("drawer-files"),
      names.length ? names.map((name) => make("li", entry(name))) : make("li", "No files yet."),
    );
  }

  /** @param {File} file */
  async function put(file) {
    if (file.size > MOST_BYTES) throw new Error("It is larger than a CTSS account can hold.");
    const request = { user: user(), name: file.name, base64: await inBase64(file) };
    const { name, done } = await ask("put", request);
    if (!done) {
      if (!confirm(`There is a different ${name} already. Replace it?`)) return `${name} is as it was.`;
      await ask("put", { ...request, replace: true });
    }
    return `${file.name} is now ${name}.`;
  }

  /** @param {FileList | null | undefined} chosen */
  function putAll(chosen) {
    const files = [...(chosen ?? [])];
    attempt(async () => {
      const said = [];
      for (const file of files)
        said.push(await put(file).catch((error) => `${file.name} was not taken. ${messageOf(error)}`));
      await list(user());
      return said.join("\n");
    });
  }

  store.watch(
    (state) => [state.site, state.isOpen, isPlain(state)],
    (state) =>
      Object.assign($("open-drawer"), { hidden: !state.site.lines || (state.isOpen && !isPlain(state)) }),
  );
  bindKeeping(page, $("keep-drawer"));
  $("open-drawer").onclick = () => {
    $("drawer").showModal();
    attempt(list);
  };
  $("drawer-close").onclick = () => $("drawer").close();
  $("drawer-user").onchange = () => attempt(() => list(user()));
  $("drawer-add").onclick = () => $("drawer-file").click();
  $("drawer-file").onchange = () => {
    putAll($("drawer-file").files);
    $("drawer-file").value = "";
  };
  $("drawer").ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation(); // elsewhere on the page a file is taken for a script
    putAll(event.dataTransfer?.files);
  };
  $("drawer-disks").onclick = () =>
    attempt(async () => {
      download("ctss-disks.sqlite", fromBase64((await ask("disks", {})).base64));
      return "The disks are among your downloads. “ctss disk restore” takes them.";
    });
  $("drawer-afresh").onclick = () =>
    confirm("Delete all that you have done in your CTSS, and go back to the one that this site came with?") &&
    attempt(async () => {
      if (store.state.session?.token) await operator.hangUp();
      await disks.startAfresh();
      await list();
      return "Your CTSS is as new.";
    });
}
