// Plays a scene's tour: a walker goes from stop to stop and writes its numbers on the board.

import { button, byId, svg, typed } from "./dom.js";
import { drawShape } from "./shapes.js";
import { board, show } from "./stage.js";
import { showStatus } from "./status.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const SLOWEST_STEP_MS = 130;
/** A long tour is played faster, so that it takes about this long. */
const LONGEST_MS = 25_000;
const layer = typed("tour", SVGGElement);
let frame = 0;

export function endTour() {
  cancelAnimationFrame(frame);
  layer.replaceChildren();
  board.classList.remove("touring");
}

/**
 * @param {Tour} tour
 * @param {string} title
 */
function walk({ walker, stops, finale, summary }, title) {
  const [visited, marks, figure] = [svg("g"), svg("g"), drawShape(walker)];
  layer.replaceChildren(visited, marks, figure);
  /** @type {Map<string, Element>} */
  const written = new Map();
  const visit = (/** @type {Tour["stops"][0]} */ { at, mark }) => {
    let text = written.get(String(at));
    if (!text) {
      text = marks.appendChild(drawShape({ class: "distance", at, text: "", size: 36 }));
      visited.append(
        svg("rect", { class: "visited", x: at[0] - 42, y: at[1] - 42, width: 84, height: 84, rx: 20 }),
      );
      written.set(String(at), text);
    }
    if (mark === null) return;
    text.textContent = String(mark);
    text.setAttribute("font-size", String(Math.min(36, 110 / text.textContent.length)));
  };

  const [last, stepMs] = [stops.length - 1, Math.min(SLOWEST_STEP_MS, LONGEST_MS / stops.length)];
  let [started, reached] = [performance.now(), -1];
  const back = button({ class: "action" }, () => table.refresh(), "Back");
  const advance = () => {
    const progress = Math.min(last, (performance.now() - started) / stepMs);
    while (reached < Math.floor(progress)) visit(stops[++reached]);
    const [from, to] = [stops[reached].at, stops[Math.min(last, reached + 1)].at];
    figure.setAttribute(
      "transform",
      `translate(${from.map((at, axis) => at + (to[axis] - at) * (progress - reached))})`,
    );
    if (reached < last) {
      byId("caption").textContent = `step ${reached}`;
      frame = requestAnimationFrame(advance);
      return;
    }
    byId("caption").textContent = "";
    visited.append(...finale.map(drawShape));
    showStatus(title, summary, [back]);
  };
  showStatus(title, "", [button({ class: "action" }, () => (started = -Infinity), "Skip"), back]);
  advance();
}

/**
 * The next change on the table ends it.
 * @param {string} name
 * @param {string} title
 */
export async function playTour(name, title) {
  const scene = await table.look([], [`tour=${name}`]).catch(complain);
  if (!scene?.tour) return;
  endTour();
  show(scene, { still: true });
  board.classList.add("touring");
  walk(scene.tour, title);
}
