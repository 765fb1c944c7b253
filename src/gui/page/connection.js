// The text protocol over a socket. Each connection is an engine of its own.

import { log } from "./log.js";
import { awaitAnswer, loseServer, server } from "./server.js";
import { openSocket } from "./transport.js";

const ERROR = "info string error: ";
const OWNERSHIP = "info string ownership ";
/** A request that was cut off this often may be the cause. */
const MOST_ATTEMPTS = 3;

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
 * Whose each point is by one report, in percent for the first player.
 * @param {string[]} texts
 */
function readOwners(texts) {
  const words = texts.find((text) => text.startsWith(OWNERSHIP))?.slice(OWNERSHIP.length);
  return words?.split(" ").map((word) => Math.round(100 * Number(word)));
}

/**
 * @typedef {object} Request
 * @property {string} spec
 * @property {string[]} commands
 * @property {number} attempts
 * @property {string[]} replies
 * @property {(lines: Line[], owners?: number[]) => void} [onReport]
 * @property {(replies: string[]) => void} resolve
 * @property {(error: Error) => void} reject
 */

/** A request names its whole position, so one that a lost server cuts off is sent again on its return. */
export class Connection {
  /** @type {Promise<Socket> | undefined} */
  #socket;
  /** @type {Request[]} */
  #requests = [];
  #spec = "";
  /** Why the last socket closed, if it said. */
  #reason = "";
  /** Is called when a request is made or answered. */
  onActivity = () => {};

  /**
   * @param {string} name What the log calls it.
   * @param {SocketOptions} [options]
   */
  constructor(name, options = { searches: true }) {
    this.name = name;
    this.options = options;
    server.addEventListener("change", () => {
      if (server.isLost || this.#socket) return;
      for (const request of this.#requests.splice(0)) this.#submit(request);
    });
  }

  get isBusy() {
    return this.#requests.length > 0;
  }

  /** @returns {Promise<Socket>} */
  #connect() {
    const socket = openSocket("engine", this.options);
    socket.addEventListener("message", (event) => this.#hear(event.data.split("\n")));
    socket.addEventListener("close", ({ reason }) => {
      [this.#socket, this.#spec] = [undefined, ""];
      this.#reason = reason;
      loseServer(reason);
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

  /** @param {Request} request */
  #submit(request) {
    if (request.attempts === MOST_ATTEMPTS)
      return request.reject(new Error(this.#reason || "anyply breaks off the connection"));
    this.#requests.push(request);
    if (server.isLost && !this.#socket) return;
    const game = request.spec === this.#spec ? [] : [`setoption name Game value ${request.spec}`];
    [this.#spec, request.replies] = [request.spec, []];
    request.attempts += 1;
    this.#send([...game, ...request.commands]);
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
      this.onActivity();
    } else if (texts.some((text) => text.startsWith("info depth "))) {
      request?.onReport?.(readLines(texts), readOwners(texts));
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
    const position = `position ${start ? `fen ${start}` : "startpos"}${moves.length ? ` moves ${moves.join(" ")}` : ""}`;
    const request = {
      spec,
      commands: [position, ...commands, "isready"],
      attempts: 0,
      replies: [],
      onReport,
    };
    const answer = new Promise((resolve, reject) => this.#submit({ ...request, resolve, reject }));
    this.onActivity();
    return awaitAnswer(answer);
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
   * The best move if there is one, the last report's lines, and the result if the game is over.
   * @param {Position} position
   * @param {Record<string, string | number | boolean>} options
   * @param {string} limits The words after `go`.
   * @param {Request["onReport"]} [onReport]
   */
  async search(position, options, limits, onReport) {
    const setUp = Object.entries(options).map(([name, value]) => `setoption name ${name} value ${value}`);
    /** @type {Line[]} */
    let lines = [];
    // The query also keeps `isready` from overtaking the search.
    const replies = await this.ask(position, [...setUp, `go ${limits}`, "query result"], (report, owners) => {
      lines = report;
      onReport?.(report, owners);
    });
    const [best, result] = replies.slice(-2).map((reply) => reply.split(" ")[1]);
    return { best: best === "0000" ? undefined : best, lines, result };
  }

  stop() {
    const last = this.#requests.at(-1);
    last?.commands.push("stop");
    if (last && this.#socket) this.#send(["stop"]);
  }
}
