// Line charts that stretch to their box. Their labels are HTML, so that they keep their size.

import { html, svg } from "../../../web/dom.js";

/**
 * @param {{ width: number, low: number, high: number }} range
 * @param {{ class: string, points: Spot[] }[]} lines
 * @param {{ class: string, value: number, label: string }[]} levels
 */
export function lineChart({ width, low, high }, lines, levels) {
  const down = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  const chart = html("div", { class: "chart" }, plot);
  for (const level of levels) {
    plot.append(svg("path", { class: `level ${level.class}`, d: `M0 ${down(level.value)}H100` }));
    chart.append(html("span", { class: level.class, style: `top: ${down(level.value)}%` }, level.label));
  }
  for (const line of lines) {
    const points = line.points.map(([x, y]) => `${(100 * x) / Math.max(width, 1)},${down(y)}`).join(" ");
    plot.append(svg("polyline", { class: line.class, points }));
  }
  return chart;
}
