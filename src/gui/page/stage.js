// The board's drawing. From one scene to the next it keeps what stays, and animates what changes.

import { typed } from "./dom.js";
import { arrive, isCalm, leave, slide, turnOver } from "./motion.js";
import { drawShape } from "./shapes.js";

/** @typedef {{ shape: Shape, element: Element }} Drawn */

export const board = typed("board", SVGSVGElement);
const canvas = typed("shapes", SVGGElement);

/** By the shape's JSON. @type {Map<string, Drawn>} */
let drawn = new Map();
/** @type {Scene | undefined} */
let shown;

/**
 * @param {Drawn[]} gone
 * @param {Drawn[]} come
 * @param {number} top
 */
function animate(gone, come, top) {
  const earlier = new Map(gone.filter(({ shape }) => shape.id).map((piece) => [piece.shape.id, piece]));
  const pieces = come.filter(({ shape }) => shape.id);
  const newcomer = pieces.find(({ shape }) => !earlier.has(shape.id));
  for (const { shape, element } of pieces) {
    const before = earlier.get(shape.id);
    earlier.delete(shape.id);
    if (!before) arrive(element, shape, top);
    else if (shape.motion === "slide") slide(element, before.shape.at, shape.at);
    else if (shape.motion === "turn")
      turnOver(before.element, element, shape.at, newcomer?.shape.at ?? shape.at);
  }
  for (const { element } of earlier.values()) leave(element, canvas);
}

/** @param {Scene} scene */
export function show(scene, { still = false } = {}) {
  if (scene === shown) return;
  /** @type {Map<string, Drawn>} */
  const next = new Map();
  for (const shape of scene.shapes) {
    const key = JSON.stringify(shape);
    next.set(key, drawn.get(key) ?? { shape, element: drawShape(shape) });
  }
  const only = (/** @type {typeof next} */ here, /** @type {typeof next} */ other) =>
    [...here].filter(([key]) => !other.has(key)).map(([, value]) => value);
  const [gone, come] = [only(drawn, next), only(next, drawn)];

  // An element that is moved would start its CSS animation again.
  const kept = new Set([...next.values()].map(({ element }) => element));
  for (const child of Array.from(canvas.children)) if (!kept.has(child)) child.remove();
  let cursor = canvas.firstElementChild;
  for (const element of kept) {
    if (element === cursor) cursor = element.nextElementSibling;
    else canvas.insertBefore(element, cursor);
  }

  const plies = Math.abs(scene.moves.length - (shown?.moves.length ?? 0));
  const isNextPosition = String(scene.bounds) === String(shown?.bounds) && (plies === 1 || plies === 2);
  if (isNextPosition && !still && !isCalm()) animate(gone, come, scene.bounds[1]);
  board.setAttribute("viewBox", scene.bounds.join(" "));
  board.closest("main")?.style.setProperty("--aspect", String(scene.bounds[2] / scene.bounds[3]));
  board.dataset.fen = scene.fen;
  board.dataset.ply = String(scene.moves.length);
  [drawn, shown] = [next, scene];
}
