// Going through a game: the winning chances at each position, and what each move lost.

import { certainty, chancesOf, faultOf } from "./score.js";
import { table } from "./table.js";

const GLANCE_MS = 200;
const SECOND_LOOK_MS = 700;
/** A network is slow on a large board, so its second look has so many visits, if time allows. */
const [VISITS, LONGEST_MS] = [1500, 10_000];
/** The first player's share of a result. @type {Record<string, number>} */
const POINTS = { p1win: 1, draw: 0.5, p2win: 0 };

/**
 * Searches a position within limits. It gives nothing once the analyst is wanted elsewhere.
 * @typedef {(position: Position, limits: string) => Promise<{ lines: Line[], result: string } | undefined>} Search
 */

/**
 * @param {Line} best
 * @param {number} mover
 * @param {Scene} scene
 * @returns {Judgement}
 */
export function judgementOf({ score, moves, nodes, visits }, mover, scene) {
  const chances = chancesOf(score, scene);
  const margin = scene.margins && score.solved !== undefined ? score.solved * (1 - 2 * mover) : undefined;
  const isCertain = certainty(score) !== undefined;
  return {
    chances: mover === 0 ? chances : 1 - chances,
    margin,
    isCertain,
    best: moves[0],
    visits: visits && nodes,
  };
}

/** @param {Judgement} judgement */
const isFirm = ({ visits = VISITS }) => visits >= VISITS / 2;

/**
 * What `mover` loses by coming to `worse` rather than to `better`.
 * @param {Judgement} better
 * @param {Judgement} worse
 * @param {number} mover
 */
function gap(better, worse, mover) {
  const sign = 1 - 2 * mover;
  const margin = better.margin === undefined || worse.margin === undefined ? 0 : better.margin - worse.margin;
  return { chances: sign * (better.chances - worse.chances), margin: sign * margin };
}

/**
 * @param {Search} search
 * @param {Scene} scene
 * @returns {(position: Position, mover: number, limits: string) => Promise<Judgement | undefined>}
 */
export const judgeBy = (search, scene) => async (position, mover, limits) => {
  const found = await search(position, limits);
  if (found && found.result in POINTS) return { chances: POINTS[found.result], isCertain: true };
  return found?.lines[0] && judgementOf(found.lines[0], mover, scene);
};

/** @typedef {ReturnType<typeof judgeBy>} Judge */

/**
 * @param {GameNode} node
 * @param {Judge} judge
 */
export async function glance(node, judge) {
  const judgement = await judge(
    table.game.positionOf(node),
    table.game.turnAt(node),
    `movetime ${GLANCE_MS}`,
  );
  node.judgement ??= judgement;
}

/**
 * Finds what the move to `node` lost. A short search flatters the side to move wherever a fight is
 * open, so that every move there seems to lose. Unless that loss is proven, it counts only as far as
 * longer searches after the move and after the better one, with the same side to move, bear it out.
 * @param {GameNode} node
 * @param {Judge} judge
 */
export async function weigh(node, judge) {
  const { parent, judgement: after } = node;
  const before = parent?.judgement;
  if (!parent || !before?.best || !after || node.fen || !node.move) return;
  const [mover, better] = [table.game.turnAt(parent), before.best];
  const seeming = { ...gap(before, after, mover), better };
  if (better === node.move || !faultOf({ loss: seeming })) node.loss = undefined;
  else if (before.isCertain && after.isCertain) node.loss = seeming;
  else if (node.loss?.better !== better) {
    const limits = before.visits ? `nodes ${VISITS} movetime ${LONGEST_MS}` : `movetime ${SECOND_LOOK_MS}`;
    const best = await judge(table.game.positionOf(parent, [better]), 1 - mover, limits);
    const played = best && (await judge(table.game.positionOf(node), 1 - mover, limits));
    if (!best || !played || !isFirm(best) || !isFirm(played)) return;
    const { chances, margin } = gap(best, played, mover);
    // What the longer searches took off the loss, still longer ones may take off again.
    node.loss = { chances: seeming.chances - 2 * Math.max(0, seeming.chances - chances), margin, better };
  }
}
