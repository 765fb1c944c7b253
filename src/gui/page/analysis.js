// The analyst: it scores every legal move of the position shown, and judges the rest of the game.

import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { drawGraph } from "./graph.js";
import { keep } from "./keeper.js";
import { drawLines, isPreviewing } from "./lines.js";
import { drawMoves } from "./moves.js";
import { glance, judgeBy, judgementOf, weigh } from "./review.js";
import { settings } from "./settings.js";
import { show } from "./stage.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

/** Short searches come first, since a long one may be silent while it tries for a proof. */
const FIRST_SEARCHES_MS = [250, 1500];
const LONG_SEARCH_MS = 20_000;
const MOST_LINES = 4096;

const analyst = new Connection("analyst");

/** @typedef {{ node: GameNode, lines: Line[], depth: number, nodes: number, isBusy: boolean }} Study */
/** @type {Study | undefined} */
let study;

const showsAnalysis = () =>
  !table.draft && (table.mode === "analyse" || (table.mode === "play" && settings.analysis));

/**
 * The board's layers show whose each point is by this analysis, and need no search of their own.
 * @param {Study} mine
 * @param {number[]} owners
 */
async function shade(mine, owners) {
  mine.node.owners = owners;
  if (table.layers.length === 0) return;
  const scene = await table.look();
  if (study !== mine || table.node !== mine.node || scene.editor) return;
  table.scene = scene;
  if (!isPreviewing()) show(scene, { still: true });
}

function draw() {
  if (!table.scene || (study && study.node !== table.node)) return;
  drawLines(table.scene, study?.lines ?? []);
  if (!study) return;
  const { depth, nodes, isBusy, lines } = study;
  const effort = `Depth ${depth} · ${nodes.toLocaleString("en", { notation: "compact" })} nodes`;
  byId("effort").textContent = isSolved(lines) ? "Solved" : lines.length > 0 ? effort : "";
  byId("analysis").setAttribute("aria-busy", String(isBusy));
  byId("deeper").hidden = isBusy || isSolved(lines) || lines.length === 0;
  drawGraph(table.scene);
}

/**
 * A report may leave moves out, and an estimate does not replace a proof.
 * @param {Line[]} earlier
 * @param {Line[]} report
 */
function merged(earlier, report) {
  const known = new Map(earlier.map((line) => [line.moves[0], line]));
  const fresh = report.map((line) => {
    const old = known.get(line.moves[0]);
    known.delete(line.moves[0]);
    const isAsExact =
      old?.score.solved !== undefined &&
      (line.score.solved === undefined || old.moves.length > line.moves.length);
    return isAsExact ? old : line;
  });
  return [...fresh, ...known.values()];
}

/** @param {Line[]} lines */
const isSolved = (lines) => lines.length > 0 && lines.every(({ score }) => score.solved !== undefined);

/**
 * @param {Study} mine
 * @param {Scene} scene
 * @param {number} milliseconds
 */
async function scoreMoves(mine, scene, milliseconds) {
  if (study !== mine || isSolved(mine.lines) || scene.result) return;
  const accept = (/** @type {Line[]} */ lines, /** @type {number[] | undefined} */ owners) => {
    if (study !== mine || lines.length === 0) return;
    mine.lines = merged(mine.lines, lines);
    [mine.depth, mine.nodes] = [lines[0].depth, lines[0].nodes];
    mine.node.judgement = judgementOf(mine.lines[0], table.game.turnAt(mine.node), scene);
    if (owners) shade(mine, owners).catch(complain);
    draw();
  };
  // A new search begins with shallow reports, which must not replace the last one's.
  /** @type {number[] | undefined} */
  let owners;
  const options = { MultiPV: MOST_LINES, Ownership: true };
  const { lines } = await analyst.search(
    table.game.positionOf(mine.node),
    options,
    `movetime ${milliseconds}`,
    (report, found) => {
      owners = found;
      if (report[0]?.nodes >= mine.nodes) accept(report, found);
    },
  );
  accept(lines, owners);
  keep();
}

/**
 * Judges the line's other positions, the last first, so that the table helps with the earlier ones.
 * Then it weighs the moves, from those nearest to the position shown.
 * @param {Study} mine
 * @param {Scene} scene
 */
async function review(mine, scene) {
  const judge = judgeBy(async (position, limits) => {
    const found =
      study === mine && (await analyst.search(position, { MultiPV: 1, Ownership: false }, limits));
    return found && study === mine ? found : undefined;
  }, scene);
  const line = scene.sides.length < 2 ? [] : table.game.line;
  const distance = (/** @type {GameNode} */ { ply }) => Math.abs(ply - mine.node.ply);
  const steps = [
    ...line.toReversed().flatMap((node) => (node.judgement ? [] : { node, step: glance })),
    ...line.toSorted((one, other) => distance(one) - distance(other)).map((node) => ({ node, step: weigh })),
  ];
  for (const { node, step } of steps) {
    if (study !== mine) return;
    const { judgement, loss } = node;
    await step(node, judge);
    if (node.judgement === judgement && node.loss?.chances === loss?.chances) continue;
    draw();
    drawMoves();
    keep();
  }
}

/**
 * @param {Study} mine
 * @param {() => Promise<void>} work
 */
async function busily(mine, work) {
  mine.isBusy = true;
  draw();
  await work().catch(complain);
  mine.isBusy = false;
  draw();
}

/**
 * Starts or stops the analyst, as the table now stands.
 * @param {Scene} scene
 */
export function cueAnalyst(scene) {
  document.body.classList.toggle("analysing", showsAnalysis());
  const node = showsAnalysis() ? table.node : undefined;
  if (node && scene.result) node.judgement = { chances: 1 - (scene.result.winner ?? 0.5), isCertain: true };
  if (node === study?.node) return draw();
  analyst.stop();
  const mine = (study = node && { node, lines: [], depth: 0, nodes: 0, isBusy: true });
  if (!mine) return draw();
  busily(mine, async () => {
    await scoreMoves(mine, scene, FIRST_SEARCHES_MS[0]);
    await scoreMoves(mine, scene, FIRST_SEARCHES_MS[1]);
    await review(mine, scene);
    await scoreMoves(mine, scene, LONG_SEARCH_MS);
    await review(mine, scene);
  });
}

export function watchAnalysis() {
  byId("deeper").addEventListener("click", () => {
    const [mine, scene] = [study, table.scene];
    if (mine && scene)
      busily(mine, () => scoreMoves(mine, scene, 15 * LONG_SEARCH_MS).then(() => review(mine, scene)));
  });
  addEventListener("resize", draw);
}
