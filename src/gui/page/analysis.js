// The analyst: it scores every legal move of the position shown, and judges the rest of the game.

import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { drawGraph } from "./graph.js";
import { drawLines } from "./lines.js";
import { drawMoves } from "./moves.js";
import { chancesOf } from "./score.js";
import { settings } from "./settings.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

/** Short searches come first, since a long one may be silent while it tries for a proof. */
const FIRST_SEARCHES_MS = [250, 1500];
const LONG_SEARCH_MS = 20_000;
const REVIEW_MS = 200;
const MOST_LINES = 4096;
/** The first player's share of a result. @type {Record<string, number>} */
const POINTS = { p1win: 1, draw: 0.5, p2win: 0 };

const analyst = new Connection("analyst");

/** @typedef {{ node: GameNode, lines: Line[], depth: number, nodes: number, isBusy: boolean }} Study */
/** @type {Study | undefined} */
let study;

const showsAnalysis = () => table.mode === "analyse" || (table.mode === "play" && settings.analysis);

/**
 * @param {GameNode} node
 * @param {Line} best
 * @param {Scene} scene
 */
function judge(node, best, scene) {
  const chances = chancesOf(best.score, scene);
  node.judgement = { chances: table.turnAt(node) === 0 ? chances : 1 - chances, best: best.moves[0] };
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
  const accept = (/** @type {Line[]} */ lines) => {
    if (study !== mine || lines.length === 0) return;
    mine.lines = merged(mine.lines, lines);
    [mine.depth, mine.nodes] = [lines[0].depth, lines[0].nodes];
    judge(mine.node, mine.lines[0], scene);
    draw();
  };
  // A new search begins with shallow reports, which must not replace the last one's.
  /** @type {Line[]} */
  let latest = [];
  await analyst.search(table.positionOf(mine.node), { MultiPV: MOST_LINES }, milliseconds, (lines) => {
    latest = lines;
    if (lines[0]?.nodes >= mine.nodes) accept(lines);
  });
  accept(latest);
  if (study === mine) drawMoves();
}

/**
 * Judges the line's other positions, the last first, so that the table helps with the earlier ones.
 * @param {Study} mine
 * @param {Scene} scene
 */
async function review(mine, scene) {
  for (const node of table.line.toReversed()) {
    if (study !== mine || scene.sides.length < 2) return;
    if (node.judgement) continue;
    /** @type {Line[]} */
    let lines = [];
    const { result } = await analyst.search(
      table.positionOf(node),
      { MultiPV: 1 },
      REVIEW_MS,
      (report) => (lines = report),
    );
    if (study !== mine) return;
    if (result in POINTS) node.judgement = { chances: POINTS[result] };
    else if (lines.length > 0) judge(node, lines[0], scene);
    draw();
    drawMoves();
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
  if (node && scene.result) node.judgement = { chances: 1 - (scene.result.winner ?? 0.5) };
  if (node === study?.node) return draw();
  analyst.stop();
  const mine = (study = node && { node, lines: [], depth: 0, nodes: 0, isBusy: true });
  if (!mine) return draw();
  busily(mine, async () => {
    await scoreMoves(mine, scene, FIRST_SEARCHES_MS[0]);
    await scoreMoves(mine, scene, FIRST_SEARCHES_MS[1]);
    await review(mine, scene);
    await scoreMoves(mine, scene, LONG_SEARCH_MS);
  });
}

export function watchAnalysis() {
  byId("deeper").addEventListener("click", () => {
    const [mine, scene] = [study, table.scene];
    if (mine && scene) busily(mine, () => scoreMoves(mine, scene, 15 * LONG_SEARCH_MS));
  });
  addEventListener("resize", draw);
}
