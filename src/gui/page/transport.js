// How the page reaches the program: WebSockets to `anyply gui`. The static site has a file of the
// same name and exports in place of this one.

/** A server that takes longer than this over a small file counts as gone. */
const PATIENCE_MS = 4000;
export const LOST = "anyply does not answer. Is anyply gui still running?";
const REFUSED = "anyply runs with another key now. Open the link that it printed.";
const CROWDED = "anyply has too many tabs to serve. Close some of them.";

/** @type {OpenSocket} */
export const openSocket = (path) => new WebSocket(`ws://${location.host}/${path}${location.search}`);

/** What is wrong, if anything. Browsers delay a socket after each that fails, so the page is fetched first. */
export async function probe() {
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

/** Whether the server answers. One that is suspended or cut off leaves its sockets open. */
export const answers = () =>
  fetch("logo.svg", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    () => true,
    () => false,
  );
