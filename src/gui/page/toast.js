// Short messages over the board.

import { byId, capitalised } from "./dom.js";

const LIFETIME_MS = 6000;
const toast = byId("toast");
let timer = 0;

export function hush() {
  toast.hidden = true;
}

/** @param {string} text */
export function tell(text, kind = "news") {
  toast.textContent = capitalised(text);
  toast.className = kind;
  toast.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(hush, LIFETIME_MS);
}

/**
 * An error's text, without the list of legal moves that a board makes needless.
 * @param {unknown} error
 */
export function reason(error) {
  return (error instanceof Error ? error.message : String(error)).replace(/; legal moves:.*/, "");
}

/** @param {unknown} error */
export const complain = (error) => tell(reason(error), "trouble");
