// The engine's worker in Node.

import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { serve } from "./instance.js";

const DOZE_MS = 2;
const pillow = new Int32Array(new SharedArrayBuffer(4));

parentPort?.on(
  "message",
  serve({
    post: (news) => parentPort?.postMessage(news),
    hasRung: (bell) => Atomics.load(/** @type {Int32Array} */ (bell), 0) !== 0,
    doze: () => Atomics.wait(pillow, 0, 0, DOZE_MS),
    read: (source) => readFileSync(/** @type {string | URL} */ (source)),
  }),
);
