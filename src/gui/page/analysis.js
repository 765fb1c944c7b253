// The analyst: it scores the best moves of the position shown.

import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { drawLines, isPreviewing, SHOWN_LINES, SHOWN_MOVES } from "./lines.js";
import { show } from "./stage.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

/** Short searches come first, since a long one may be silent while it tries for a proof. */
const SEARCHES_MS = [250, 1500, 20_000];
const DEEPER_MS = 300_000;
const CONTINUATION_MS = 1000;
/** Up to this many legal moves are all scored. Of more, only a few candidates are. */
const MOST_SCORED = 20;
const CANDIDATES = 5;

const analyst = new Connection("analyst");

/** @typedef {{ node: GameNode, lines: Line[], depth: number, nodes: number, isBusy: boolean }} Study */
/** @type {Study | undefined} */
let study;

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
  const count = nodes.toLocaleString("en", { notation: "compact" });
  const effort = lines[0]?.visits === undefined ? `Depth ${depth} · ${count} nodes` : `${count} visits`;
  byId("effort").textContent = isSolved(lines) ? "Solved" : lines.length > 0 ? effort : "";
  byId("analysis").setAttribute("aria-busy", String(isBusy));
  byId("deeper").hidden = isBusy || isSolved(lines) || lines.length === 0;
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
  const legal = new Set([
    ...scene.targets.flatMap((target) => (target.legal ? target.move : [])),
    ...scene.buttons,
  ]);
  const wanted = legal.size > MOST_SCORED ? CANDIDATES : MOST_SCORED;
  const accept = (/** @type {Line[]} */ lines, /** @type {number[] | undefined} */ owners) => {
    if (study !== mine || lines.length === 0) return;
    mine.lines = merged(mine.lines, lines).slice(0, wanted);
    [mine.depth, mine.nodes] = [lines[0].depth, lines[0].nodes];
    if (owners) shade(mine, owners).catch(complain);
    draw();
  };
  // A new search begins with shallow reports, which must not replace the last one's.
  /** @type {number[] | undefined} */
  let owners;
  const options = { MultiPV: wanted, Ownership: true };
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
}

/**
 * A proof gives only as much of its line as is at hand, so the lines that are shown are solved on.
 * @param {Study} mine
 */
async function continueProofs(mine) {
  for (const line of mine.lines.slice(0, SHOWN_LINES)) {
    while (study === mine && line.score.solved !== undefined && line.moves.length < SHOWN_MOVES) {
      const end = table.game.positionOf(mine.node, line.moves);
      const { lines } = await analyst.search(end, { MultiPV: 1 }, `solve movetime ${CONTINUATION_MS}`);
      if (lines[0]?.score.solved === undefined) break;
      line.moves = [...line.moves, ...lines[0].moves];
    }
  }
}

/**
 * @param {Study} mine
 * @param {Scene} scene
 * @param {number[]} times The milliseconds of each search.
 */
async function analyse(mine, scene, times) {
  const work = async () => {
    for (const milliseconds of times) await scoreMoves(mine, scene, milliseconds);
    await continueProofs(mine);
  };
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
  document.body.classList.toggle("analysing", table.showsAnalysis);
  const node = table.showsAnalysis ? table.node : undefined;
  if (node === study?.node) return draw();
  analyst.stop();
  study = node && { node, lines: [], depth: 0, nodes: 0, isBusy: true };
  if (study) analyse(study, scene, SEARCHES_MS);
  else draw();
}

export function watchAnalysis() {
  byId("deeper").addEventListener("click", () => {
    if (study && table.scene) analyse(study, table.scene, [DEEPER_MS]);
  });
}
