// Scores as winning chances and in words, and what counts as a mistake.

/** From here on `cp` means a certain result. */
const CERTAIN = 20_000;

/** By the winning chances that a move throws away, worst first. */
export const FAULTS = [
  { loss: 0.3, sign: "??", name: "blunder" },
  { loss: 0.2, sign: "?", name: "mistake" },
  { loss: 0.1, sign: "?!", name: "inaccuracy" },
];

/**
 * 1, 0 or −1 where the result is certain.
 * @param {Score} score
 */
function certainty({ cp = 0, mate, solved }) {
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
  return sign === undefined ? 1 / (1 + Math.exp(-(score.cp ?? 0) / scale)) : (sign + 1) / 2;
}

/**
 * An estimate never reads as certain.
 * @param {number} chances
 */
const percent = (chances) => Math.max(1, Math.min(99, Math.round(100 * chances)));

/**
 * "Red wins in 7", "Blue wins by 4", "Draw", "Red 62%" or "White 64%, W+2.5".
 * @param {Score} score
 * @param {Scene} scene
 */
export function inWords(score, scene) {
  const [{ sides, turn, unit }, { mate, solved, lead }, sign] = [scene, score, certainty(score)];
  if (sides.length === 1) return mate ? `Goal in ${mate}` : sign === undefined ? "Unknown" : "No route";
  if (sign === 0) return "Draw";
  const chances = chancesOf(score, scene);
  const leader = sides[chances >= 0.5 ? turn : 1 - turn].name;
  const ahead = sides[(lead ?? 0) < 0 ? 1 - turn : turn].name[0];
  const points = lead === undefined ? "" : `, ${ahead}+${Math.abs(lead).toFixed(1)}`;
  if (sign === undefined) return `${leader} ${percent(Math.max(chances, 1 - chances))}%${points}`;
  if (mate) return `${leader} wins in ${Math.abs(mate)}`;
  return unit && solved ? `${leader} wins by ${Math.abs(solved)}` : `${leader} wins`;
}

/**
 * The same for the mover in a few letters: "W7", "−4", "=" or "62".
 * @param {Score} score
 * @param {Scene} scene
 */
export function inBrief(score, scene) {
  const [{ mate, solved }, sign] = [score, certainty(score)];
  if (scene.sides.length === 1) return String(mate ?? "–");
  if (sign === undefined) return String(percent(chancesOf(score, scene)));
  if (sign === 0) return "=";
  if (scene.unit && solved) return `${sign > 0 ? "+" : "−"}${Math.abs(solved)}`;
  return `${sign > 0 ? "W" : "L"}${mate ? Math.abs(mate) : ""}`;
}

/**
 * What is wrong with the move that led to `node`, if anything.
 * @param {GameNode} node
 * @param {number} mover
 */
export function faultOf({ parent, judgement, move }, mover) {
  if (!parent?.judgement || !judgement || parent.judgement.best === move) return undefined;
  const loss = (parent.judgement.chances - judgement.chances) * (mover === 0 ? 1 : -1);
  return FAULTS.find((fault) => loss >= fault.loss);
}
