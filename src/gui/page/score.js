// Scores and losses, as numbers and in words.

import { catalogue } from "./catalogue.js";

/** From here on `cp` means a certain result. */
const CERTAIN = 20_000;

/** @type {Record<Mark, string>} */
export const SIGNS = { good: "!", inaccuracy: "?!", mistake: "?", blunder: "??" };
/** In the order of the reviewer's thresholds. */
const FAULTS = ["inaccuracy", "mistake", "blunder"];

/**
 * "1 disc", or "2 discs".
 * @param {number} count
 * @param {string | null | undefined} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * 1, 0 or −1 where the result is certain.
 * @param {Score} score
 */
export function certainty({ cp = 0, mate, solved }) {
  if (solved !== undefined || mate !== undefined) return Math.sign(mate ?? solved ?? 0);
  return Math.abs(cp) >= CERTAIN ? Math.sign(cp) : undefined;
}

/**
 * The mover's, from 0 to 1.
 * @param {Score} score
 * @param {Scene} scene
 */
export function chancesOf(score, { scale }) {
  const sign = certainty(score);
  if (sign !== undefined) return (sign + 1) / 2;
  // A search that tells a lead gives the chances themselves.
  const cp = score.cp ?? 0;
  return score.lead === undefined ? 1 / (1 + Math.exp(-cp / scale)) : 0.5 + cp / 2000;
}

/**
 * An estimate never reads as certain.
 * @param {number} chances
 */
const percent = (chances) => Math.max(1, Math.min(99, Math.round(100 * chances)));

/**
 * "Red wins in 7", "Blue wins by 4 discs", "Draw", "Red 62%", "Black +3.5 discs" or "White 64%, W+2.5".
 * @param {Score} score
 * @param {Scene} scene
 */
export function inWords(score, scene) {
  const [{ sides, turn, unit, margins }, { cp = 0, mate, solved, lead }, sign] = [
    scene,
    score,
    certainty(score),
  ];
  if (sides.length === 1) return mate ? `Goal in ${mate}` : sign === undefined ? "Unknown" : "No route";
  if (sign === 0) return "Draw";
  const chances = chancesOf(score, scene);
  const leader = sides[chances >= 0.5 ? turn : 1 - turn].name;
  const ahead = sides[(lead ?? 0) < 0 ? 1 - turn : turn].name[0];
  const points = lead === undefined ? "" : `, ${ahead}+${Math.abs(lead).toFixed(1)}`;
  if (sign === undefined && margins) return `${leader} +${(Math.abs(cp) / 100).toFixed(1)} ${unit}s`;
  if (sign === undefined) return `${leader} ${percent(Math.max(chances, 1 - chances))}%${points}`;
  if (unit && solved) return `${leader} wins by ${counted(Math.abs(solved), unit)}`;
  return mate ? `${leader} wins in ${Math.abs(mate)}` : `${leader} wins`;
}

/**
 * The mover's lead in points or discs, if the score tells it.
 * @param {Score} score
 * @param {Scene} scene
 */
function leadOf(score, { margins }) {
  if (!margins) return score.lead;
  return score.solved ?? (certainty(score) ? undefined : (score.cp ?? 0) / 100);
}

/**
 * The same as `inWords`, but a lead is only "W+2.5", to leave room for a line's moves.
 * @param {Score} score
 * @param {Scene} scene
 */
export function inBrief(score, scene) {
  const lead = leadOf(score, scene);
  if (lead === undefined || score.solved === 0) return inWords(score, scene);
  const [initial] = scene.sides[lead < 0 ? 1 - scene.turn : scene.turn].name;
  return `${initial}+${Math.abs(lead).toFixed(score.solved === undefined ? 1 : 0)}`;
}

/**
 * Such as "4.5 points", "2 discs" or "12%".
 * @param {Loss} loss
 */
export function amountOf({ unit, loss, isExact }) {
  if (unit === "chances") return `${Math.round(10 * loss) / 10}%`;
  return isExact && Number.isInteger(loss) ? counted(loss, unit.slice(0, -1)) : `${loss.toFixed(1)} ${unit}`;
}

/**
 * The same in a few letters: "−4.5", "−2" or "−12%".
 * @param {Loss} loss
 */
export function lossInBrief({ unit, loss, isExact }) {
  const digits = loss.toFixed(
    unit === "chances" || loss >= 9.95 || (isExact && Number.isInteger(loss)) ? 0 : 1,
  );
  return Number(digits) === 0 ? "0" : `−${digits}${unit === "chances" ? "%" : ""}`;
}

/**
 * What a candidate loses against the best move, in a game for two.
 * @param {Score} score
 * @param {Score} best
 * @param {Scene} scene
 * @returns {Loss}
 */
function lossOf(score, best, scene) {
  const [own, most] = [leadOf(score, scene), leadOf(best, scene)];
  if (own === undefined || most === undefined)
    return { unit: "chances", loss: Math.max(0, 100 * (chancesOf(best, scene) - chancesOf(score, scene))) };
  const isExact = score.solved !== undefined && best.solved !== undefined;
  return { unit: scene.margins ? "discs" : "points", loss: Math.max(0, most - own), isExact };
}

/**
 * A candidate's label on the board, and its grade by the reviewer's thresholds. The label says what
 * the move loses or, where only winning counts, its proven result: "W7", "L3" or "=".
 * @param {Score} score
 * @param {Score} best
 * @param {Scene} scene
 */
export function badgeOf(score, best, scene) {
  const { mate } = score;
  if (scene.sides.length === 1)
    return { label: String(mate ?? "–"), grade: mate === best.mate ? "sound" : "mistake" };
  const loss = lossOf(score, best, scene);
  const grade =
    FAULTS[catalogue.thresholds[loss.unit].findLastIndex((least) => loss.loss >= least)] ?? "sound";
  const sign = certainty(score);
  if (loss.unit !== "chances") return { label: lossInBrief(loss), grade };
  if (sign === undefined)
    return { label: score === best ? `${percent(chancesOf(score, scene))}%` : lossInBrief(loss), grade };
  const label = sign === 0 ? "=" : `${sign > 0 ? "W" : "L"}${mate ? Math.abs(mate) : ""}`;
  return { label, grade: sign < 0 ? "lost" : grade };
}

/** @param {Judgement | undefined} review */
export const isFault = (review) => FAULTS.includes(review?.mark ?? "");

/**
 * The moves that a review has marked as faults, the worst first.
 * @param {GameNode[]} nodes
 */
export const faultsOf = (nodes) =>
  nodes
    .filter(/** @returns {node is ReviewedNode} */ (node) => isFault(node.review))
    .toSorted((one, other) => other.review.loss - one.review.loss);
