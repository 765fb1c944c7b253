// Has the service worker keep the site for use without a connection.

/** A first game gets the connection to itself for this long, before the other games' files follow. */
const HEAD_START_MS = 60_000;

// There are no service workers on plain HTTP, or in some private windows. The site then works online only.
const registered = navigator.serviceWorker?.register("service-worker.js").then(
  () => navigator.serviceWorker.ready,
  () => undefined,
);

/** @param {string[] | "all"} assets The names of weights and books. */
export async function keepOffline(assets) {
  (await registered)?.active?.postMessage(assets);
}

const isInstalled = matchMedia("(display-mode: standalone)").matches;
setTimeout(() => keepOffline("all"), isInstalled ? 0 : HEAD_START_MS);
addEventListener("appinstalled", () => keepOffline("all"));
