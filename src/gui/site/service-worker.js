// Serves the site from a cache.
// A new build takes over when the last tab of the old one has closed, so files of two builds never mix.

/** `scripts/build-web` fills this in: a digest of the site, and the names of its files. */
const BUILD = { version: "", shell: [""], assets: [""] };
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites of the same origin have caches too. */
const PREFIX = `anyply ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD.version;

/**
 * Downloads those that the cache lacks. What the browser has already is only revalidated.
 * @param {string[]} names
 */
async function store(names) {
  const cache = await caches.open(CACHE);
  const add = async (/** @type {string} */ name) =>
    (await cache.match(name)) ?? cache.add(new Request(name, { cache: "no-cache" }));
  await Promise.all(names.map(add));
}

/** A game that worked offline with the last build goes on doing so. */
async function install() {
  const kept = await Promise.all(BUILD.assets.map((name) => caches.match(name)));
  await store([...BUILD.shell, ...BUILD.assets.filter((_, index) => kept[index])]);
}

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = request.url.replace(/\/index\.html(?=[?#]|$)/, "/");
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
// A file that cannot be had now is asked for again on the next visit.
worker.addEventListener("message", (event) =>
  event.waitUntil(store(event.data === "all" ? BUILD.assets : event.data).catch(() => {})),
);
