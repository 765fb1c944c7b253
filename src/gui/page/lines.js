// What the analyst has found: the candidates on the board, the evaluation bar, and the best lines.

import { button, byId, html, refill, svg, typed } from "./dom.js";
import { badgeOf, chancesOf, inBrief, inWords } from "./score.js";
import { board, show } from "./stage.js";
import { table } from "./table.js";
import { breadthOf } from "./targets.js";
import { complain } from "./toast.js";

export const SHOWN_LINES = 3;
export const SHOWN_MOVES = 14;
const scores = typed("scores", SVGGElement);
const list = byId("lines");
/** The moves whose outcome is on the board, or on its way there. @type {string[] | undefined} */
let previewed;

/**
 * @param {string[] | undefined} moves
 * @param {GameNode} [from]
 */
async function preview(moves, from = table.node) {
  previewed = moves;
  const scene = moves ? await table.lookFrom(from, moves).catch(complain) : table.scene;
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
 * A line's moves. Pointing at one previews its position, and a click adds the line up to it.
 * @param {GameNode} from
 * @param {string[]} moves
 */
export function drawSteps(from, moves) {
  const step = (/** @type {string} */ move, /** @type {number} */ index) => {
    const path = moves.slice(0, index + 1);
    // A line may come from a file, so the rules are asked first.
    const follow = () =>
      table.lookFrom(from, path).then(() => table.goTo(table.game.extend(from, path)), complain);
    const element = button({}, follow, move);
    element.addEventListener(
      "pointermove",
      (event) => event.pointerType !== "touch" && previewed !== path && preview(path, from),
    );
    element.addEventListener("focus", () => element.matches(":focus-visible") && preview(path, from));
    return element;
  };
  return html("span", { class: "steps" }, ...moves.slice(0, SHOWN_MOVES).map(step));
}

/**
 * Ends a preview when the pointer or the focus leaves the element that holds its line.
 * @param {HTMLElement} element
 */
export function watchSteps(element) {
  element.addEventListener("pointerleave", () => preview(undefined));
  element.addEventListener("focusout", () => preview(undefined));
}

/**
 * @param {Line} line
 * @param {Scene} scene
 */
function drawLine({ score, moves, visits }, scene) {
  const exact = score.solved === undefined ? `cp ${score.cp ?? "–"}` : `solved score ${score.solved}`;
  const title = visits === undefined ? exact : `${inWords(score, scene)}, ${visits} visits`;
  return html("li", {}, html("b", { title }, inBrief(score, scene)), drawSteps(table.node, moves));
}

/**
 * @param {Scene} scene
 * @param {Line[]} lines
 */
function drawScores(scene, lines) {
  const badges = lines.flatMap((line, rank) => {
    const [move] = line.moves;
    const { label, grade } = badgeOf(line.score, lines[0].score, scene);
    byId("actions")
      .querySelector(`[data-move="${CSS.escape(move)}"]`)
      ?.setAttribute("data-score", label);
    const target = scene.targets.find((known) => known.move === move);
    if (!target?.area) return [];
    // A large board is drawn small, so there a badge fills its point.
    const widest = Math.max(32, scene.bounds[2] / 30);
    const radius = Math.max(19, Math.min(widest, 0.48 * breadthOf(target)));
    const plate = svg("rect", {
      x: -radius,
      y: -0.76 * radius,
      width: 2 * radius,
      height: 1.52 * radius,
      rx: 0.42 * radius,
    });
    const text = svg(
      "text",
      { "font-size": radius * Math.min(1.02, 2.6 / label.replace(".", "").length), dy: ".35em" },
      label,
    );
    return svg(
      "g",
      {
        class: `score ${grade}${rank === 0 ? " best" : ""}`,
        transform: `translate(${target.at})`,
        "data-move": move,
      },
      plate,
      text,
    );
  });
  scores.replaceChildren(...badges.toReversed());
}

/**
 * The first player's winning chances: by the result, the analysis or else the review.
 * @param {Scene} scene
 * @param {Line | undefined} best
 */
function firstChances(scene, best) {
  if (scene.result) return 1 - (scene.result.winner ?? 0.5);
  if (!best) return table.node.review?.chances;
  const chances = chancesOf(best.score, scene);
  return scene.turn === 0 ? chances : 1 - chances;
}

/**
 * @param {Scene} scene
 * @param {number | undefined} chances
 */
function drawBar({ sides }, chances) {
  const bar = byId("bar");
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
  drawBar(scene, firstChances(scene, lines[0]));
  byId("verdict").textContent = lines[0] ? inWords(lines[0].score, scene) : (scene.result?.text ?? "…");
  // A line holds still while it is being read.
  if (!previewed)
    refill(
      list,
      lines.slice(0, SHOWN_LINES).map((line) => drawLine(line, scene)),
    );
}

export const watchLines = () => watchSteps(list);
