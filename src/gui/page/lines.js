// What the analyst has found: a score on each move, the evaluation bar, and the best lines.

import { button, byId, html, refill, svg, typed } from "./dom.js";
import { chancesOf, FAULTS, inBrief, inWords } from "./score.js";
import { board, show } from "./stage.js";
import { table } from "./table.js";
import { breadthOf } from "./targets.js";
import { complain } from "./toast.js";

const SHOWN_LINES = 3;
const SHOWN_MOVES = 14;
const scores = typed("scores", SVGGElement);
const list = byId("lines");
/** The moves whose outcome is on the board, or on its way there. @type {string[] | undefined} */
let previewed;

/** @param {string[] | undefined} moves */
async function preview(moves) {
  previewed = moves;
  const scene = moves ? await table.look(moves).catch(complain) : table.scene;
  if (!scene || previewed !== moves) return;
  show(scene, { still: true });
  board.classList.toggle("previewing", Boolean(moves));
}

export const isPreviewing = () => Boolean(previewed);

export function endPreview() {
  previewed = undefined;
  board.classList.remove("previewing");
}

/**
 * @param {Line} line
 * @param {Scene} scene
 */
function drawLine({ score, moves, visits }, scene) {
  const step = (/** @type {string} */ move, /** @type {number} */ index) => {
    const path = moves.slice(0, index + 1);
    const element = button({}, () => table.goTo(table.game.extend(table.node, path)), move);
    element.addEventListener(
      "pointermove",
      (event) => event.pointerType !== "touch" && previewed !== path && preview(path),
    );
    element.addEventListener("focus", () => element.matches(":focus-visible") && preview(path));
    return element;
  };
  const title = score.solved === undefined ? `cp ${score.cp ?? "–"}` : `solved score ${score.solved}`;
  const steps = html("span", { class: "steps" }, ...moves.slice(0, SHOWN_MOVES).map(step));
  const effort =
    visits === undefined ? "" : ` · ${visits.toLocaleString("en", { notation: "compact" })} visits`;
  return html("li", {}, html("b", { title }, inWords(score, scene) + effort), steps);
}

/**
 * @param {Scene} scene
 * @param {Line[]} lines
 */
function drawScores(scene, lines) {
  const badges = lines.flatMap((line, rank) => {
    const [move, brief] = [line.moves[0], inBrief(line.score, scene)];
    byId("actions")
      .querySelector(`[data-move="${CSS.escape(move)}"]`)
      ?.setAttribute("data-score", brief);
    const target = scene.targets.find((known) => known.move === move);
    if (!target?.area) return [];
    const loss = chancesOf(lines[0].score, scene) - chancesOf(line.score, scene);
    // A move that scores above the best one has had too few visits to be believed.
    const grade =
      rank === 0
        ? "best"
        : (FAULTS.find((fault) => loss >= fault.loss)?.name ?? (loss < 0 ? "doubtful" : "sound"));
    const radius = Math.max(19, Math.min(30, 0.34 * breadthOf(target)));
    const plate = svg("rect", {
      x: -radius,
      y: -0.76 * radius,
      width: 2 * radius,
      height: 1.52 * radius,
      rx: 0.42 * radius,
    });
    const text = svg(
      "text",
      { "font-size": radius * Math.min(1.02, 2.75 / brief.length), dy: ".35em" },
      brief,
    );
    return svg(
      "g",
      { class: `score ${grade}`, transform: `translate(${target.at})`, "data-move": move },
      plate,
      text,
    );
  });
  scores.replaceChildren(...badges.toReversed());
}

/** @param {Scene} scene */
function drawBar({ sides }) {
  const [bar, chances] = [byId("bar"), table.node.judgement?.chances];
  bar.hidden = sides.length < 2;
  for (const [side, { colour }] of sides.entries())
    document.body.style.setProperty(`--side-${side}`, `var(--${colour})`);
  bar.classList.toggle("flipped", table.flip);
  if (chances === undefined) return;
  bar.style.setProperty("--share", String(chances));
  bar.setAttribute("aria-valuenow", String(Math.round(100 * chances)));
  bar.title = `${sides[0].name}'s winning chances: ${Math.round(100 * chances)}%`;
}

/**
 * @param {Scene} scene
 * @param {Line[]} lines
 */
export function drawLines(scene, lines) {
  drawScores(scene, lines);
  drawBar(scene);
  byId("verdict").textContent = lines[0] ? inWords(lines[0].score, scene) : (scene.result?.text ?? "…");
  // A line holds still while it is being read.
  if (!previewed)
    refill(
      list,
      lines.slice(0, SHOWN_LINES).map((line) => drawLine(line, scene)),
    );
}

export function watchLines() {
  list.addEventListener("pointerleave", () => preview(undefined));
  list.addEventListener("focusout", () => preview(undefined));
}
