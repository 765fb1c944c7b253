// The places to click on the board, and the preview of the one in hand.

import { byId, svg, typed } from "./dom.js";
import { putAt } from "./editor.js";
import { drawShape } from "./shapes.js";
import { board } from "./stage.js";
import { table } from "./table.js";

const layer = typed("targets", SVGGElement);
const preview = typed("preview", SVGGElement);
const caption = byId("caption");

/** @type {Map<Element, Target>} */
let targets = new Map();
/** The elements of each move's targets. @type {Map<string, SVGGraphicsElement[]>} */
let areas = new Map();
/** @type {Target | undefined} */
let inHand;

export const allTargets = () => [...targets.values()];
export const targetInHand = () => inHand;

/**
 * @param {number} x
 * @param {number} y In the window.
 */
export function targetAt(x, y) {
  const element = document.elementFromPoint(x, y);
  return element ? targets.get(element) : undefined;
}

/**
 * The shorter side of a move's largest target, in the scene's units.
 * @param {Target} target
 */
export function breadthOf({ move }) {
  const boxes = areas.get(move)?.map((element) => element.getBBox());
  return boxes ? Math.max(...boxes.map(({ width, height }) => Math.min(width, height))) : 100;
}

/** Where in the window the previewed piece is. */
export const previewBox = () => preview.firstElementChild?.getBoundingClientRect();

/**
 * Shows what a click on `target` would do.
 * @param {Target | undefined} target
 */
export function point(target, { withCursor = false, remark = "" } = {}) {
  inHand = target;
  const shapes = target?.preview.map(drawShape) ?? [];
  if (target && withCursor)
    shapes.push(svg("circle", { class: "cursor", cx: target.at[0], cy: target.at[1], r: 44 }));
  preview.replaceChildren(...shapes);
  preview.classList.toggle("refused", !target?.legal && !table.isMarking);
  caption.textContent = target ? target.move + remark : "";
}

/** @param {Target} target */
export function choose(target) {
  point(undefined);
  if (table.draft) putAt(target.move);
  else if (table.isMarking) table.toggleMark(target.move);
  else table.play(target.move);
}

/** @param {Scene} scene */
export function layTargets(scene) {
  const isActive = table.mode !== "tournament" && (table.awaitsHuman || table.isMarking || table.draft);
  const draw = (/** @type {Target} */ { area, move, legal, at }) =>
    svg("path", {
      d: area,
      class: legal || table.isMarking ? "legal" : "",
      "data-move": move,
      "data-at": String(at),
    });
  [targets, areas] = [new Map(), new Map()];
  for (const target of isActive ? scene.targets : []) {
    const element = draw(target);
    targets.set(element, target);
    areas.set(target.move, [...(areas.get(target.move) ?? []), element]);
  }
  layer.replaceChildren(...targets.keys());
  board.classList.toggle("waiting", !table.awaitsHuman);
  board.classList.toggle("turnable", Boolean(scene.angles));
  point(undefined);
}
