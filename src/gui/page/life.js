// Life and death in Go: a region to drag on the board, and the engine's answer to the problem in it.

import { Connection } from "./connection.js";
import { button, byId, capitalised, svg } from "./dom.js";
import { board } from "./stage.js";
import { showStatus } from "./status.js";
import { table } from "./table.js";
import { reason } from "./toast.js";

/**
 * The protocol's reply to `life`.
 * @typedef {object} Answer
 * @property {string} best
 * @property {"kill" | "ko" | "seki" | "live"} result
 * @property {boolean} proven
 * @property {string} owner
 * @property {string[]} group
 * @property {string[]} wall
 * @property {string[]} variation
 */

/**
 * @typedef {object} Problem
 * @property {GameNode} node
 * @property {string[]} [region] Once it is chosen. If it is empty, the engine finds the problem.
 * @property {Answer} [answer]
 * @property {string} [failure]
 */

const TITLE = "Life and death";
const FATES = { kill: "dies", ko: "gets a ko", seki: "lives in seki", live: "lives" };
/** How far outside the dragged box the middle of a point may be, in the scene's units. */
const SLACK = 30;

const solver = new Connection("life");
const layer = board.appendChild(svg("g", { id: "life" }));

/** @type {Problem | undefined} */
let problem;
/** Where the drag began, in the scene. @type {Spot | undefined} */
let anchor;

/** @param {Problem | undefined} next */
function setProblem(next) {
  solver.stop();
  problem = next;
  table.announce();
}

/** @param {string[]} region */
async function solve(region) {
  /** @type {Problem} */
  const asked = { node: table.node, region };
  setProblem(asked);
  const command = region.length > 0 ? `life region ${region.join(" ")}` : "life";
  try {
    // The query keeps `isready` from overtaking the search.
    const [reply] = await solver.ask(table.game.positionOf(), [command, "query p1turn"]);
    asked.answer = JSON.parse(reply.slice("life ".length));
  } catch (error) {
    asked.failure = `${capitalised(reason(error))}.`;
  }
  if (problem === asked) table.announce();
}

/**
 * @param {string} label
 * @param {() => unknown} act
 */
const action = (label, act) => button({ class: "action", "data-key": label }, act, label);

/**
 * @param {Problem} problem
 * @returns {[string, string, HTMLElement[]]}
 */
function statusOf({ region, answer, failure }) {
  const back = action("Back", () => setProblem(undefined));
  if (!region || failure) {
    const remark = failure ?? "Drag a box over the problem.";
    return [TITLE, remark, [action("Find it", () => solve([])), back]];
  }
  if (!answer) return [TITLE, "Solving…", [back]];
  const { best, result, proven, owner, wall, variation } = answer;
  const certainty = wall.length > 0 ? "Proven, if the dotted stones live." : "Proven.";
  return [
    `${best}: ${capitalised(owner)} ${FATES[result]}`,
    proven ? certainty : `Not proven. Expected: ${variation.slice(0, 5).join(" ")}`,
    [action(`Play ${best}`, () => table.play(best)), back],
  ];
}

/**
 * @param {Problem} problem
 * @param {Scene} scene
 */
function marksOf({ region = [], answer }, { targets }) {
  const on = (/** @type {string[]} */ names) => targets.filter(({ move }) => names.includes(move));
  const rings = (/** @type {string} */ kind, /** @type {string[]} */ names, /** @type {number} */ r) =>
    on(names).map(({ move, at: [cx, cy] }) => svg("circle", { class: kind, "data-move": move, cx, cy, r }));
  return [
    ...on(region).map(({ area }) => svg("path", { class: "region", d: area })),
    ...rings("group", answer?.group ?? [], 20),
    ...rings("safe", answer?.wall ?? [], 11),
    ...rings("best", answer ? [answer.best] : [], 38),
  ];
}

/**
 * Comes after the status and the layers are drawn, since it adds to both.
 * @param {Scene} scene
 */
export function drawLife(scene) {
  const isOffered = table.mode === "analyse" && /^go(:|$)/.test(table.spec) && !scene.editor && !scene.result;
  if (problem && (!isOffered || problem.node !== table.node)) {
    solver.stop();
    problem = undefined;
  }
  board.classList.toggle("posing", Boolean(problem));
  layer.replaceChildren(...(problem ? marksOf(problem, scene) : []));
  if (problem) showStatus(...statusOf(problem));
  if (!isOffered) return;
  const toggle = () => setProblem(problem ? undefined : { node: table.node });
  const attributes = { class: "chip", "aria-pressed": String(Boolean(problem)), "data-key": "life" };
  byId("layers").append(button(attributes, toggle, TITLE));
}

/**
 * @param {PointerEvent} event
 * @returns {Spot}
 */
function spotOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
  return [x, y];
}

/**
 * @param {Spot} from
 * @param {PointerEvent} event
 */
function boxTo(from, event) {
  const to = spotOf(event);
  const [x, y] = [0, 1].map((axis) => Math.min(from[axis], to[axis]) - SLACK);
  const [width, height] = [0, 1].map((axis) => Math.abs(from[axis] - to[axis]) + 2 * SLACK);
  return { x, y, width, height };
}

/** @param {PointerEvent} event */
function onPointer(event) {
  if (!problem) return;
  // Meanwhile a press neither plays a move nor turns the board.
  event.stopImmediatePropagation();
  if (event.type === "pointerdown" && event.button === 0) {
    anchor = spotOf(event);
    board.setPointerCapture(event.pointerId);
  }
  if (!anchor) return;
  const { x, y, width, height } = boxTo(anchor, event);
  if (event.type === "pointermove") layer.replaceChildren(svg("rect", { class: "region", x, y, width, height }));
  if (event.type !== "pointerup" && event.type !== "pointercancel") return;
  anchor = undefined;
  const isInside = (/** @type {Target} */ { area, at: [across, down] }) =>
    area && across >= x && across <= x + width && down >= y && down <= y + height;
  const region = new Set(table.scene?.targets.filter(isInside).map(({ move }) => move));
  if (event.type === "pointerup" && region.size > 1) solve([...region]);
  else table.announce();
}

export function watchLife() {
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel", "click"]))
    board.addEventListener(type, onPointer, { capture: true });
}
