// The package's module for Node.

import { node } from "./node.js";
import { openProtocol } from "./protocol.js";

export class Engine {
  /** @type {((event: { data: string }) => void) | null} */
  onmessage = null;
  /** @type {((error: Error) => void) | null} */
  onerror = null;

  #channel = openProtocol(
    node,
    (data) => this.onmessage?.({ data }),
    (error) => {
      if (error && !this.onerror) throw error;
      if (error) this.onerror?.(error);
    },
  );

  /** @param {string} commands */
  postMessage(commands) {
    this.#channel.sendLines(String(commands));
  }

  terminate() {
    this.#channel.close();
  }
}
