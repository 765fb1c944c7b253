// The first player's winning chances through the game, with the mistakes marked.

import { byId, svg, typed } from "./dom.js";
import { faultOf } from "./score.js";
import { table } from "./table.js";

const MARGIN = 9;
const graph = typed("graph", SVGSVGElement);

/** @param {number} plies */
const pixelsAPly = (plies) => (graph.clientWidth - 2 * MARGIN) / Math.max(1, plies);

/** @param {Scene} scene */
export function drawGraph({ sides }) {
  const line = table.game.line;
  byId("story").hidden = sides.length < 2 || line.length < 2;
  if (graph.clientWidth === 0) return;
  const [width, height, pitch] = [graph.clientWidth, graph.clientHeight, pixelsAPly(line.length - 1)];
  const x = (/** @type {GameNode} */ { ply }) => MARGIN + ply * pitch;
  const y = (/** @type {GameNode} */ { judgement }) =>
    MARGIN + (1 - (judgement?.chances ?? 0.5)) * (height - 2 * MARGIN);
  const judged = line.filter((node) => node.judgement);
  const curve = judged.map((node) => [x(node), y(node)]);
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
  const marks = judged.flatMap((node) => {
    const fault = faultOf(node);
    if (!fault) return [];
    const title = svg("title", {}, `${node.move}: ${fault.name}; ${node.loss?.better} was better`);
    const attributes = { class: `fault ${fault.name}`, transform: `translate(${x(node)} ${y(node)})` };
    return svg("g", attributes, title, svg("circle", { r: 7 }), svg("text", { dy: ".35em" }, fault.sign));
  });
  graph.replaceChildren(
    ...areas,
    svg("path", { class: "axis", d: `M0 ${height / 2}H${width}` }),
    ...sides.map(({ name }, side) => svg("text", { class: "side", x: 8, y: side ? height - 6 : 13 }, name)),
    svg("path", { class: "now", d: `M${x(table.node)} 0V${height}` }),
    svg("polyline", { class: "curve", points: curve.join(" ") }),
    ...marks,
  );
}

export function watchGraph() {
  graph.addEventListener("click", (event) => {
    const line = table.game.line;
    const ply = Math.round(
      (event.clientX - graph.getBoundingClientRect().left - MARGIN) / pixelsAPly(line.length - 1),
    );
    table.goTo(line[Math.max(0, Math.min(line.length - 1, ply))]);
  });
}
