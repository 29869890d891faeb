// The way to the typewriter, from any view.

import { $ } from "./dom.js";
import { complain } from "./state.js";

export const focusLine = () => $("line").focus({ preventScroll: true });

/**
 * Show the typewriter once `starting` has put a sheet in it. True if it did.
 * @param {Page} page @param {unknown} [starting]
 */
export async function takeSeat({ store, router }, starting) {
  try {
    await starting;
  } catch (error) {
    store.change(complain, error);
    return false;
  }
  router.go("room");
  focusLine();
  return true;
}
