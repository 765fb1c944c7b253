// The first player's lead or winning chances through the game, with the faults marked.

import { byId, svg, typed } from "./dom.js";
import { labelOf } from "./numbering.js";
import { amountOf, faultsOf } from "./score.js";
import { table } from "./table.js";

/** In pixels: the room for the scale on the left, the margin on the other sides, and a mark's radius. */
const SCALE_WIDTH = 46;
const MARGIN = 9;
const RADIUS = 4;
/** The leads that the scale may end at. */
const RANGES = [4, 10, 20, 30, 40, 64, 100, 200, 400, 1000, 4096];
const graph = typed("graph", SVGSVGElement);

/** @param {number} plies */
const pixelsAPly = (plies) => (graph.clientWidth - SCALE_WIDTH - MARGIN) / Math.max(1, plies);

/**
 * How to place a review between 1 at the top and −1 at the bottom, and what to call such a height.
 * @param {Judgement[]} reviews
 * @param {Scene["sides"]} sides
 * @returns {{ heightOf: (review: Judgement) => number, labelAt: (height: number) => string }}
 */
function scaleOf(reviews, sides) {
  const initial = (/** @type {number} */ height) => sides[height > 0 ? 0 : 1].name[0];
  if (reviews.every(({ lead }) => lead === null))
    return {
      heightOf: ({ chances }) => 2 * chances - 1,
      labelAt: (height) => `${height ? `${initial(height)} ` : ""}${50 + 50 * Math.abs(height)}%`,
    };
  const largest = reviews.reduce((most, { lead }) => Math.max(most, Math.abs(lead ?? 0)), 0);
  const range = RANGES.find((end) => end >= largest) ?? largest;
  return {
    heightOf: ({ lead }) => (lead ?? 0) / range,
    labelAt: (height) => (height ? `${initial(height)}+${range * Math.abs(height)}` : "0"),
  };
}

/**
 * A dot for each fault, except where it would touch that of a worse one.
 * @param {GameNode[]} line
 * @param {(node: ReviewedNode) => number[]} spotOf
 */
function drawFaults(line, spotOf) {
  /** @type {number[][]} */
  const taken = [];
  return faultsOf(line).flatMap((node) => {
    const [x, y] = spotOf(node);
    if (taken.some((other) => Math.hypot(other[0] - x, other[1] - y) <= 2 * RADIUS + 1)) return [];
    taken.push([x, y]);
    const { mark, better } = node.review;
    const words = `${labelOf(node)}: ${mark}, loses ${amountOf(node.review)}; ${better[0]} was better`;
    const dot = svg("circle", { cx: x, cy: y, r: RADIUS });
    return svg("g", { class: `fault ${mark}`, "data-ply": node.ply }, svg("title", {}, words), dot);
  });
}

export function drawGraph() {
  const { line } = table.game;
  const sides = table.scene?.sides ?? [];
  byId("story").hidden = sides.length < 2 || line.length < 2;
  if (graph.clientWidth === 0) return;
  const [width, height, pitch] = [graph.clientWidth, graph.clientHeight, pixelsAPly(line.length - 1)];
  const reviewed = line.filter(/** @returns {node is ReviewedNode} */ (node) => Boolean(node.review));
  const { heightOf, labelAt } = scaleOf(
    reviewed.map(({ review }) => review),
    sides,
  );
  const x = (/** @type {GameNode} */ { ply }) => SCALE_WIDTH + ply * pitch;
  const y = (/** @type {number} */ level) => height / 2 - level * (height / 2 - MARGIN);
  const spotOf = (/** @type {ReviewedNode} */ node) => [x(node), y(heightOf(node.review))];
  const curve = reviewed.map(spotOf);
  // Each side has the part of the area that lies on its side of the middle.
  const areas = [0, 1].map((side) => {
    const ends = [curve.at(-1), curve[0]].map((spot) => [spot?.[0] ?? 0, height / 2]);
    const half = {
      y: (side * height) / 2,
      width,
      height: height / 2,
      viewBox: `0 ${(side * height) / 2} ${width} ${height / 2}`,
    };
    return svg(
      "svg",
      half,
      svg("polygon", { class: `lead lead-${side}`, points: [...curve, ...ends].join(" ") }),
    );
  });
  const levels = [1, 0.5, 0, -0.5, -1].flatMap((level) => [
    svg("path", { class: "axis", d: `M${SCALE_WIDTH} ${y(level)}H${width - MARGIN}` }),
    svg("text", { class: "scale", x: SCALE_WIDTH - 4, y: y(level), dy: ".35em" }, labelAt(level)),
  ]);
  graph.replaceChildren(
    ...levels,
    ...areas,
    svg("path", { class: "now", d: `M${x(table.node)} 0V${height}` }),
    svg("polyline", { class: "curve", points: curve.join(" ") }),
    ...drawFaults(line, spotOf),
  );
}

export function watchGraph() {
  graph.addEventListener("click", (event) => {
    const { line } = table.game;
    const [x, y] = [event.clientX, event.clientY];
    const isHit = (/** @type {Element} */ dot) => {
      const box = dot.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) <= RADIUS + 2;
    };
    const hit = [...graph.querySelectorAll(".fault")].find(isHit)?.getAttribute("data-ply");
    const nearest = (x - graph.getBoundingClientRect().left - SCALE_WIDTH) / pixelsAPly(line.length - 1);
    table.goTo(line[Math.max(0, Math.min(line.length - 1, Math.round(Number(hit ?? nearest))))]);
  });
  addEventListener("resize", drawGraph);
}
