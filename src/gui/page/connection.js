// The text protocol over a WebSocket. Each connection is an engine of its own.

import { log } from "./log.js";

const ERROR = "info string error: ";
export const LOST = "anyply does not answer. Is anyply gui still running, and are few tabs open?";

/** @param {string} path */
export const openSocket = (path) => new WebSocket(`ws://${location.host}/${path}${location.search}`);

/**
 * The lines of one report of a search, best first.
 * @param {string[]} texts
 */
function readLines(texts) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {RegExpExecArray | null} */
  let tally = null;
  for (const text of texts) {
    const found = /^info depth (\d+) .*? score (cp|mate) (-?\d+) nodes (\d+) .*? pv (.*)/.exec(text);
    const last = lines.at(-1);
    if (found) {
      const [, depth, unit, value, nodes, moves] = found;
      lines.push({
        depth: Number(depth),
        nodes: Number(nodes),
        score: { [unit]: Number(value), lead: tally ? Number(tally[2]) : undefined },
        visits: tally ? Number(tally[1]) : undefined,
        moves: moves.split(" "),
      });
    } else if (last && text.startsWith("info string solved ")) {
      last.score.solved = Number(text.split(" ").at(-1));
    }
    tally = /^info string move \S+ visits (\d+) .* lead (\S+)/.exec(text);
  }
  return lines;
}

/**
 * @typedef {object} Request
 * @property {string[]} replies
 * @property {(lines: Line[]) => void} [onReport]
 * @property {(replies: string[]) => void} resolve
 * @property {(error: Error) => void} reject
 */

export class Connection {
  /** @type {Promise<WebSocket> | undefined} */
  #socket;
  /** @type {Request[]} */
  #requests = [];
  #spec = "";

  /** @param {string} name What the log calls it. */
  constructor(name) {
    this.name = name;
  }

  /** @returns {Promise<WebSocket>} */
  #connect() {
    const socket = openSocket("engine");
    socket.addEventListener("message", (event) => this.#hear(event.data.split("\n")));
    socket.addEventListener("close", () => {
      [this.#socket, this.#spec] = [undefined, ""];
      for (const request of this.#requests.splice(0)) request.reject(new Error(LOST));
    });
    return new Promise((resolve) => socket.addEventListener("open", () => resolve(socket)));
  }

  /** @param {string[]} commands */
  #send(commands) {
    // A link's text must not become a command of its own.
    const lines = commands.map((command) => command.replace(/[\r\n]/g, " "));
    log(this.name, ">", lines);
    this.#socket ??= this.#connect();
    this.#socket.then((socket) => socket.send(lines.join("\n")));
  }

  /** @param {string[]} texts */
  #hear(texts) {
    log(this.name, "<", texts);
    const [request] = this.#requests;
    if (texts[0] === "readyok") {
      this.#requests.shift();
      const error = request.replies.find((text) => text.startsWith(ERROR));
      if (error) request.reject(new Error(error.slice(ERROR.length)));
      else request.resolve(request.replies);
    } else if (texts.some((text) => text.startsWith("info depth "))) {
      request?.onReport?.(readLines(texts));
    } else {
      if (texts[0].startsWith(ERROR)) this.#spec = "";
      request?.replies.push(...texts);
    }
  }

  /**
   * The replies to `commands` in `position`, or the engine's first error.
   * @param {Position} position
   * @param {string[]} commands
   * @param {Request["onReport"]} [onReport]
   * @returns {Promise<string[]>}
   */
  ask({ spec, start, moves }, commands, onReport) {
    const game = spec === this.#spec ? [] : [`setoption name Game value ${spec}`];
    this.#spec = spec;
    const position = `position ${start ? `fen ${start}` : "startpos"}${moves.length ? ` moves ${moves.join(" ")}` : ""}`;
    this.#send([...game, position, ...commands, "isready"]);
    return new Promise((resolve, reject) => this.#requests.push({ replies: [], onReport, resolve, reject }));
  }

  /**
   * @param {Position} position
   * @param {string[]} [words] The viewpoint.
   * @returns {Promise<Scene>}
   */
  async scene(position, words = []) {
    const [json] = await this.ask(position, [["scene", ...words].join(" ")]);
    return JSON.parse(json);
  }

  /**
   * The best move, if there is one, and the result if the game is over.
   * @param {Position} position
   * @param {Record<string, string | number>} options
   * @param {number} milliseconds
   * @param {Request["onReport"]} [onReport]
   */
  async search(position, options, milliseconds, onReport) {
    const setUp = Object.entries(options).map(([name, value]) => `setoption name ${name} value ${value}`);
    // The query also keeps `isready` from overtaking the search.
    const replies = await this.ask(
      position,
      [...setUp, `go movetime ${milliseconds}`, "query result"],
      onReport,
    );
    const [best, result] = replies.slice(-2).map((reply) => reply.split(" ")[1]);
    return { best: best === "0000" ? undefined : best, result };
  }

  stop() {
    if (this.#requests.length > 0) this.#send(["stop"]);
  }
}
