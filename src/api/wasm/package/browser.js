// How a channel works in a browser. Without special headers a page has no memory to share with a
// worker, so a bell is the address of a blob, and it rings when that is revoked.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function download() {
  const response = await fetch(new URL("anyply.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answers ${response.status}`);
  // Compiling from the stream would need the server to know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {Platform} */
export const browser = {
  compile() {
    compiled ??= download().catch((error) => {
      compiled = undefined;
      throw error;
    });
    return compiled;
  },
  spawn(hear) {
    const worker = new Worker(new URL("browser-worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }) => hear(data));
    worker.addEventListener("error", ({ message }) =>
      hear({ failure: `the engine cannot start: ${message ?? "its script cannot be loaded"}` }),
    );
    return worker;
  },
  bell: () => URL.createObjectURL(new Blob()),
  ring: (bell) => URL.revokeObjectURL(String(bell)),
};
