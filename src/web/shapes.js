// A scene's shapes as SVG elements. Their looks come from board.css.

import { svg } from "./dom.js";

/**
 * @param {Shape} shape
 * @returns {SVGGraphicsElement}
 */
export function drawShape({ class: name, at, opacity, radius, path, text, size, parts }) {
  const common = { class: name, opacity, transform: at.some(Boolean) && `translate(${at})` };
  if (parts) return svg("g", common, ...parts.map(drawShape));
  if (text !== undefined) return svg("text", { ...common, "font-size": size, dy: ".35em" }, text);
  return path === undefined ? svg("circle", { ...common, r: radius }) : svg("path", { ...common, d: path });
}

/**
 * A picture that only shows.
 * @param {Picture} picture
 */
export function drawPicture({ bounds, shapes }) {
  const picture = svg("svg", { class: "scene picture", viewBox: bounds.join(" "), "aria-hidden": "true" });
  for (const shape of shapes) picture.append(drawShape(shape));
  return picture;
}

/** @param {Shape} piece */
export const drawPiece = (piece) => drawPicture({ bounds: [-52, -52, 104, 104], shapes: [piece] });
