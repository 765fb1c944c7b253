// The engine's worker in a browser. All that it does is synchronous, as WebAssembly waits for it.

import { serve } from "./instance.js";

/** A look at a bell is a request to the browser, and costs about a millisecond. */
const LISTEN_MS = 40;

/** @param {string | URL} address */
function request(address) {
  const exchange = new XMLHttpRequest();
  exchange.open("GET", address, false);
  exchange.responseType = "arraybuffer";
  try {
    exchange.send();
  } catch {
    // The status is then 0.
  }
  return exchange;
}

/** When to look again at each bell. @type {Map<Bell, number>} */
const nextLooks = new Map();

/** @param {Bell} bell */
function hasRung(bell) {
  if (performance.now() < (nextLooks.get(bell) ?? 0)) return false;
  const isRevoked = request(String(bell)).status === 0;
  if (isRevoked) nextLooks.delete(bell);
  else nextLooks.set(bell, performance.now() + LISTEN_MS);
  return isRevoked;
}

if (hasRung(URL.createObjectURL(new Blob())))
  throw new Error("the Content-Security-Policy must allow blob: in connect-src");

/** @param {string | URL | File} source */
function read(source) {
  if (source instanceof File) return new Uint8Array(new FileReaderSync().readAsArrayBuffer(source));
  const { status, response } = request(source);
  if (status !== 200) throw new Error(status ? `the server answers ${status}` : "there is no connection");
  return new Uint8Array(response);
}

/** @type {Int32Array | undefined} */
let pillow;

/** A worker can sleep only by waiting on shared memory, which WebAssembly gives it for its own use. */
function doze() {
  try {
    pillow ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
    Atomics.wait(pillow, 0, 0, LISTEN_MS);
  } catch {
    // A browser that forbids it keeps the core busy instead.
  }
}

const take = serve({ post: (news) => postMessage(news), hasRung, doze, read });
addEventListener("message", ({ data }) => take(data));
