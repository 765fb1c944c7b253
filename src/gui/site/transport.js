// How the static site reaches the program: each socket is a worker that runs it as WebAssembly.
// This takes the place of the page's `transport.js`.

import { browser } from "./browser.js";
import { Channel } from "./channel.js";
import { capitalised } from "./dom.js";
import { keepOffline } from "./offline.js";
import { hush, tell } from "./toast.js";

export const LOST = "The engine has stopped.";
/** A download that takes longer than this gets a notice. */
const QUIET_MS = 400;
/** So many idle workers are kept, as the page opens a socket for each record and each review. */
const MOST_SPARES = 2;

/** The visitor's own weights, and the game that was on the table. @typedef {{ file: File, game: string }} Weights */
/** @type {Weights | undefined} */
let chosen;
/** @type {{ channel: Channel, weights?: Weights }[]} */
const spares = [];
/** The sockets whose searches use the `chosen` weights. @type {Set<WorkerSocket>} */
const searchers = new Set();

/**
 * Says what is being downloaded, if it takes a while. Gives the function that ends that.
 * @param {string} what
 */
function announce(what) {
  let isShown = false;
  const timer = setInterval(() => {
    isShown = true;
    tell(`Loading ${what}…`);
  }, QUIET_MS);
  return () => {
    clearInterval(timer);
    if (isShown) hush();
    isShown = false;
  };
}

class WorkerSocket extends EventTarget {
  /** @type {Channel | undefined} */
  #channel;
  #weights;
  #speaksProtocol;
  #endNotice = () => {};

  /**
   * @param {string} service
   * @param {Weights} [weights]
   */
  constructor(service, weights) {
    super();
    this.#weights = weights;
    this.#speaksProtocol = service === "engine";
    const place = spares.findIndex((spare) => spare.weights === weights);
    const spare = place < 0 ? undefined : spares.splice(place, 1)[0].channel;
    const channel = (this.#channel = spare ?? new Channel(browser));
    if (!spare) this.#endNotice = announce(weights?.file.name ?? "the engine");
    channel.onReply = (data) => {
      this.#endNotice();
      this.dispatchEvent(new MessageEvent("message", { data }));
    };
    channel.onFailure = (reason) => this.close({ reason: `${capitalised(reason)}.`, wasClean: false });
    channel.onLoading = (name) => {
      this.#endNotice();
      this.#endNotice = announce(name);
      keepOffline([name]);
    };
    let isOpen = false;
    channel.onIdle = () => {
      this.#endNotice();
      if (isOpen) return;
      isOpen = true;
      this.dispatchEvent(new Event("open"));
    };
    // A spare worker has its weights already.
    if (spare || !weights) channel.open({ service });
    else channel.open({ service, weights: weights.file.name, game: weights.game }, weights.file);
  }

  /** @param {string} text */
  send(text) {
    if (this.#speaksProtocol) this.#channel?.sendLines(text);
    else this.#channel?.send(text);
  }

  /** @param {CloseEventInit} [how] */
  close(how = {}) {
    const channel = this.#channel;
    if (!channel) return;
    this.#channel = undefined;
    this.#endNotice();
    searchers.delete(this);
    if (channel.isIdle && !how.reason) spares.push({ channel, weights: this.#weights });
    else channel.close();
    if (spares.length > MOST_SPARES) spares.shift()?.channel.close();
    setTimeout(() => this.dispatchEvent(new CloseEvent("close", how)));
  }
}

/** @type {OpenSocket} */
export function openSocket(path, { searches = false } = {}) {
  const socket = new WorkerSocket(path, searches ? chosen : undefined);
  if (searches) searchers.add(socket);
  return /** @type {Socket} */ (/** @type {unknown} */ (socket));
}

/**
 * What keeps a worker from starting, if anything.
 * @param {Weights} [weights]
 * @returns {Promise<string | undefined>}
 */
export async function probe(weights) {
  const socket = new WorkerSocket("records", weights);
  const trouble = await new Promise((resolve) => {
    socket.addEventListener("open", () => resolve(undefined));
    socket.addEventListener("close", (event) => resolve(/** @type {CloseEvent} */ (event).reason));
  });
  socket.close();
  return trouble;
}

/** A worker that fails says so itself. */
export const answers = async () => true;

/**
 * Has every search use these weights from now on, or the built-in ones. A file that cannot be used
 * changes nothing, and the reason is thrown.
 * @param {Weights} [weights]
 */
export async function chooseWeights(weights) {
  const trouble = await probe(weights);
  if (trouble) throw new Error(trouble);
  chosen = weights;
  for (const socket of searchers) socket.close({ reason: "The weights are changing.", wasClean: true });
}
