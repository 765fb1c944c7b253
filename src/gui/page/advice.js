// What the review says about the move on the board, and trying that move again.

import { button, byId, capitalised, html, refill, svg, typed } from "./dom.js";
import { drawSteps, watchSteps } from "./lines.js";
import { labelOf } from "./numbering.js";
import { amountOf, isFault, SIGNS } from "./score.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const advice = byId("advice");
const layer = typed("review-marks", SVGGElement);

/** The position in which a move is being tried again. Its answer is hidden meanwhile. @type {GameNode | undefined} */
let trial;
/** What the advice and the board's marks were last drawn from. @type {unknown[]} */
let drawnFrom = [];

/** @param {GameNode | undefined} node */
function setTrial(node) {
  trial = node;
  if (node) table.goTo(node);
  else drawAdvice();
}

/**
 * @param {string} label
 * @param {() => unknown} act
 */
const chip = (label, act) => button({ class: "chip", "data-key": label }, act, label);
const showAnswer = () => chip("Show the answer", () => setTrial(undefined));

/**
 * @param {GameNode} node
 * @param {Judgement} review
 */
function sentenceOn(node, review) {
  const { mark, loss } = review;
  const label = labelOf(node);
  if (mark === "good")
    return [html("b", { class: mark }, "Good move."), ` ${label} avoids a tempting mistake.`];
  const heading = html("b", { class: mark ?? "good" }, mark ? `${capitalised(mark)}.` : "Well played.");
  return [heading, ` ${label} loses ${loss > 0 ? amountOf(review) : "nothing"}.`];
}

/**
 * @param {GameNode} node
 * @returns {HTMLElement[]}
 */
function adviceOn(node) {
  const { parent, review } = node;
  const row = (/** @type {(Node | string)[]} */ words, /** @type {HTMLElement[]} */ ...buttons) =>
    html("div", { class: "row" }, html("p", {}, ...words), ...buttons);
  if (node === trial) return [row(["Find a better move."], showAnswer())];
  if (!parent || !(trial || review?.mark)) return [];
  if (!review) return [row([`Judging ${node.move}…`])];
  if (!isFault(review)) return [row(sentenceOn(node, review))];
  const again = table.mode === "analyse" ? [chip("Try again", () => setTrial(parent))] : [];
  const better = html("div", { class: "row" }, html("small", {}, "Better"), drawSteps(parent, review.better));
  return [row(sentenceOn(node, review), ...again), trial ? showAnswer() : better];
}

/**
 * Puts the mark's sign on the move that was played, and a ring where the better move was.
 * @param {GameNode} node
 */
async function markBoard({ parent, move, review }) {
  const from = drawnFrom;
  layer.replaceChildren();
  if (!parent || !review?.mark) return;
  // The position before has a target for both moves.
  const { targets, bounds } = await table.lookFrom(parent);
  if (from !== drawnFrom) return;
  const spotOf = (/** @type {string | undefined} */ name) =>
    targets.find((target) => target.move === name && target.area)?.at;
  const [played, better] = [spotOf(move), isFault(review) && !trial && spotOf(review.better[0])];
  if (better) layer.append(svg("circle", { class: "better", cx: better[0], cy: better[1], r: 44 }));
  if (!played) return;
  // A large board is drawn small, so there the sign is larger.
  const radius = Math.max(26, Math.min(38, bounds[2] / 50));
  const sign = svg("text", { "font-size": 1.25 * radius, dy: ".35em" }, SIGNS[review.mark]);
  const attributes = { class: `fault ${review.mark}`, transform: `translate(${played})` };
  layer.append(svg("g", attributes, svg("circle", { r: radius }), sign));
}

export function drawAdvice() {
  const { node, showsAnalysis, mode, flip, angles } = table;
  if (mode !== "analyse" || (trial !== node && trial !== node.parent)) trial = undefined;
  document.body.classList.toggle("trying", trial === node);
  const from = [node, node.review, trial, showsAnalysis, mode, flip, String(angles)];
  if (from.every((part, index) => part === drawnFrom[index])) return;
  drawnFrom = from;
  refill(advice, showsAnalysis ? adviceOn(node) : []);
  if (showsAnalysis && trial !== node) markBoard(node).catch(complain);
  else layer.replaceChildren();
}

export const watchAdvice = () => watchSteps(advice);
