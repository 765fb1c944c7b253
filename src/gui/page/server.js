// Whether the server is there. While it is not, a notice says so, and the page keeps looking for it.

import { byId } from "./dom.js";
import { answers, LOST, probe } from "./transport.js";

const RETRY_MS = 1000;

/** Tells of each loss and return by the event `change`. */
export const server = Object.assign(new EventTarget(), { isLost: false });

/** @param {string | undefined} trouble */
function report(trouble) {
  const notice = byId("notice");
  const text = trouble ? `${trouble} The game goes on when the engine is back.` : "";
  if (notice.textContent !== text) notice.textContent = text;
  if (server.isLost === Boolean(trouble)) return;
  server.isLost = Boolean(trouble);
  server.dispatchEvent(new Event("change"));
}

/**
 * Says that a connection has broken.
 * @param {string} [reason]
 */
export async function loseServer(reason) {
  if (server.isLost) return;
  report(reason || LOST);
  while (server.isLost) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    report(await probe());
  }
}

/** @type {Promise<boolean> | undefined} */
let asking;

export function isServerThere() {
  asking ??= answers()
    .then((isThere) => {
      if (!isThere) loseServer();
      return isThere;
    })
    .finally(() => (asking = undefined));
  return asking;
}

/**
 * Looks for the server as long as an answer is outstanding.
 * @template T
 * @param {Promise<T>} answer
 */
export function awaitAnswer(answer) {
  const timer = setInterval(() => server.isLost || isServerThere(), RETRY_MS);
  return answer.finally(() => clearInterval(timer));
}
