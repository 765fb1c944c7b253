// How a channel works in Node, where a bell is a word of shared memory.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @type {Platform} */
export const node = {
  compile: () => (compiled ??= readFile(new URL("anyply.wasm", import.meta.url)).then(WebAssembly.compile)),
  spawn(hear) {
    // The worker must not inherit flags such as --input-type, which apply only to the main script.
    const worker = new Worker(new URL("node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("error", ({ message }) => hear({ failure: `the engine has failed: ${message}` }));
    // Only a worker that has something to do keeps the program running.
    worker.on("message", (/** @type {WorkerNews} */ news) => {
      if (news.state === "idle") worker.unref();
      hear(news);
    });
    return {
      postMessage(message) {
        worker.ref();
        worker.postMessage(message);
      },
      terminate: () => worker.terminate(),
    };
  },
  bell: () => new Int32Array(new SharedArrayBuffer(4)),
  ring: (bell) => Atomics.store(/** @type {Int32Array} */ (bell), 0, 1),
};
