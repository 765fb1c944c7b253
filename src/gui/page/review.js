// Has the engine's reviewer judge each move of the line on the board. A move keeps its review.

import { catalogue } from "./catalogue.js";
import { keep } from "./keeper.js";
import { awaitAnswer, loseServer, server } from "./server.js";
import { remember, settings } from "./settings.js";
import { table } from "./table.js";
import { complain } from "./toast.js";
import { openSocket } from "./transport.js";

/**
 * A socket, and the requests that it has yet to answer, by their ids.
 * @typedef {object} Session
 * @property {import("./game.js").Game} game
 * @property {Socket} socket
 * @property {Promise<unknown>} opened
 * @property {Map<number, { node: GameNode, settle: (value?: unknown) => void }>} asked
 */

/** @type {Session | undefined} */
let session;
let lastId = 0;
/** The moves that the reviewer could not judge. @type {WeakSet<GameNode>} */
let refused = new WeakSet();
/** @type {((node?: GameNode) => void)[]} */
const listeners = [];

/** @param {(node?: GameNode) => void} listener Gets the node whose review has come, or none if all have gone. */
export const onReview = (listener) => listeners.push(listener);

/** @param {GameNode} node */
export const isReviewable = (node) => Boolean(node.parent && node.move && !node.fen) && !refused.has(node);

/** Closing the socket ends its searches. */
function endSession() {
  const ended = session;
  session = undefined;
  for (const { settle } of ended?.asked.values() ?? []) settle();
  ended?.opened.then(() => ended.socket.close());
}

/**
 * @param {GameNode} node
 * @param {string} [error]
 */
function refuse(node, error) {
  refused.add(node);
  complain(`Cannot review ${node.move}: ${error}`);
}

/**
 * @param {Session} mine
 * @param {{ id: number, judgement?: Judgement, error?: string }} reply
 */
function hear(mine, { id, judgement, error }) {
  const request = mine.asked.get(id);
  if (session !== mine || !request) return;
  const { node, settle } = request;
  mine.asked.delete(id);
  settle();
  node.review = judgement;
  if (!judgement) refuse(node, error);
  for (const listener of listeners) listener(node);
  keep();
  cueReview();
}

function startSession() {
  const socket = openSocket("review", { searches: true });
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  /** @type {Session} */
  const mine = { game: table.game, socket, opened, asked: new Map() };
  socket.addEventListener("message", ({ data }) => hear(mine, JSON.parse(data)));
  socket.addEventListener("close", ({ reason, wasClean }) => {
    if (session !== mine) return;
    // An engine that gives a reason for its failure would fail on the same moves again.
    if (reason && !wasClean) for (const { node } of mine.asked.values()) refuse(node, reason);
    endSession();
    loseServer(reason);
  });
  return mine;
}

/** @param {GameNode} node */
function ask(node) {
  const { socket, opened, asked } = (session ??= startSession());
  const { limit, amount } = settings.review;
  const id = ++lastId;
  const request = { id, ...table.game.positionOf(node), ...(limit && { [limit]: amount }) };
  awaitAnswer(new Promise((settle) => asked.set(id, { node, settle })));
  opened.then(() => socket.send(JSON.stringify(request)));
}

/** Starts, continues or stops the review, as the table now stands. The move shown comes first. */
export function cueReview() {
  const isWanted = table.showsAnalysis && !server.isLost;
  if (!isWanted || session?.game !== table.game) endSession();
  if (!isWanted) return;
  const busy = new Set([...(session?.asked.values() ?? [])].map(({ node }) => node));
  const open = [...new Set([table.node, ...table.game.line])].filter(
    (node) => !node.review && isReviewable(node) && !busy.has(node),
  );
  for (const node of open.slice(0, catalogue.reviewThreads - busy.size)) ask(node);
  if (session?.asked.size === 0) endSession();
}

/**
 * Drops the game's review, and begins another.
 * @param {ReviewEffort} effort
 */
export function reviewAgain(effort) {
  remember({ review: effort });
  endSession();
  refused = new WeakSet();
  table.game.dropReview();
  for (const listener of listeners) listener();
  keep();
  cueReview();
}

export function watchReview() {
  server.addEventListener("change", cueReview);
}
