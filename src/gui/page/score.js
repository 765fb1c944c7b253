// Scores as winning chances and in words, and what counts as a mistake.

/** From here on `cp` means a certain result. */
const CERTAIN = 20_000;

/** By the winning chances that a move throws away, worst first. */
export const FAULTS = [
  { loss: 0.3, sign: "??", name: "blunder" },
  { loss: 0.2, sign: "?", name: "mistake" },
  { loss: 0.1, sign: "?!", name: "inaccuracy" },
];

/** A proven loss of this margin is an inaccuracy, even if the winner stays the same. */
const NOTABLE_MARGIN = 6;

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
 * The same for the mover in a few letters: "W7", "−4", "=", or as an estimate "62" or "+3.5".
 * @param {Score} score
 * @param {Scene} scene
 */
export function inBrief(score, scene) {
  const [{ cp = 0, mate, solved }, sign] = [score, certainty(score)];
  if (scene.sides.length === 1) return String(mate ?? "–");
  if (sign === undefined && scene.margins) return `${cp < 0 ? "−" : "+"}${(Math.abs(cp) / 100).toFixed(1)}`;
  if (sign === undefined) return String(percent(chancesOf(score, scene)));
  if (sign === 0) return "=";
  if (scene.unit && solved) return `${sign > 0 ? "+" : "−"}${Math.abs(solved)}`;
  return `${sign > 0 ? "W" : "L"}${mate ? Math.abs(mate) : ""}`;
}

/**
 * What is wrong with the move that led to a node, if anything.
 * @param {{ loss?: Loss }} node
 */
export function faultOf({ loss }) {
  if (!loss) return undefined;
  const fault = FAULTS.find((known) => loss.chances >= known.loss);
  return fault ?? (loss.margin >= NOTABLE_MARGIN ? FAULTS.at(-1) : undefined);
}
