// Whether the server is there. While it is not, a notice says so, and the page keeps looking for it.

import { byId } from "./dom.js";

const RETRY_MS = 1000;
/** A server that takes longer than this over a small file counts as gone. */
const PATIENCE_MS = 4000;
export const LOST = "anyply does not answer. Is anyply gui still running?";
const REFUSED = "anyply runs with another key now. Open the link that it printed.";
const CROWDED = "anyply has too many tabs to serve. Close some of them.";

/** Tells of each loss and return by the event `change`. */
export const server = Object.assign(new EventTarget(), { isLost: false });

/** @param {string} path */
export const openSocket = (path) => new WebSocket(`ws://${location.host}/${path}${location.search}`);

/** @param {string | undefined} trouble */
function report(trouble) {
  const notice = byId("notice");
  const text = trouble === LOST ? `${LOST} The game goes on when it is back.` : (trouble ?? "");
  if (notice.textContent !== text) notice.textContent = text;
  if (server.isLost === Boolean(trouble)) return;
  server.isLost = Boolean(trouble);
  server.dispatchEvent(new Event("change"));
}

/** What is wrong, if anything. Browsers delay a socket after each that fails, so the page is fetched first. */
async function probe() {
  const reply = await fetch(`/${location.search}`).catch(() => undefined);
  if (!reply?.ok) return reply?.status === 403 ? REFUSED : LOST;
  const socket = openSocket("records");
  /** @type {string | undefined} */
  const trouble = await new Promise((resolve) => {
    socket.addEventListener("open", () => resolve(undefined));
    socket.addEventListener("close", () => resolve(CROWDED));
  });
  socket.close();
  return trouble;
}

/** Says that a connection has broken. */
export async function loseServer() {
  if (server.isLost) return;
  report(LOST);
  while (server.isLost) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    report(await probe());
  }
}

/** @type {Promise<boolean> | undefined} */
let asking;

/** Whether the server answers. One that is suspended or cut off leaves its sockets open. */
export function isServerThere() {
  asking ??= fetch("logo.svg", { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then(
      () => true,
      () => {
        loseServer();
        return false;
      },
    )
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
