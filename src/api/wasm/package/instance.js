// The far end of a channel: the WebAssembly instance in its worker, and the functions that it imports.

const NO_MEMORY = "the engine has run out of memory";
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * Rust traps without a panic only when an allocation fails.
 * @param {unknown} error
 */
function reasonFor(error) {
  const { message } = /** @type {Error} */ (error);
  return /unreachable|out of memory|allocat/i.test(message) ? NO_MEMORY : `the engine has failed: ${message}`;
}

/**
 * Gives the function that takes the channel's messages.
 * @param {WorkerPlatform} platform
 * @returns {(message: Job | { module: WebAssembly.Module }) => void}
 */
export function serve(platform) {
  /** @type {Exports} */
  let engine;
  /** @type {Job} */
  let job;
  let isSearching = false;
  /** @type {Uint8Array} */
  let parcel = new Uint8Array();

  /** Addresses arrive as signed numbers. @type {(start: number, length: number) => Uint8Array} */
  const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);
  /** @type {(start: number, length: number) => string} */
  const textAt = (start, length) => decoder.decode(bytesAt(start, length));

  /** `platform/host.rs` says what each does. @type {Record<string, (...numbers: number[]) => unknown>} */
  const host = {
    now: () => performance.now(),
    date: () => Date.now(),
    has_rung(kind) {
      if (!isSearching) platform.post({ state: "searching" });
      isSearching = true;
      return platform.hasRung(job.bells[kind]);
    },
    doze: platform.doze,
    say: (start, length) => platform.post({ reply: textAt(start, length) }),
    fail: (start, length) => platform.post({ failure: textAt(start, length) }),
    fetch(start, length, isAsset) {
      const name = textAt(start, length);
      try {
        if (isAsset) platform.post({ loading: name });
        parcel = platform.read(isAsset ? new URL(name, import.meta.url) : (job.file ?? name));
        return true;
      } catch (error) {
        parcel = encoder.encode(/** @type {Error} */ (error).message);
        return false;
      }
    },
    parcel_length: () => parcel.length,
    take_parcel(start) {
      bytesAt(start, parcel.length).set(parcel);
      parcel = new Uint8Array();
    },
  };

  return async (message) => {
    try {
      if ("module" in message) {
        const { exports } = await WebAssembly.instantiate(message.module, { host });
        engine = /** @type {Exports} */ (exports);
      } else {
        job = message;
        isSearching = false;
        parcel = encoder.encode(job.text);
        engine[job.call]();
      }
      platform.post({ state: "idle" });
    } catch (error) {
      platform.post({ failure: reasonFor(error) });
    }
  };
}
