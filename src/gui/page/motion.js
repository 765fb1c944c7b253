// How pieces arrive, move, turn over and leave.

const CELL = 100;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const isCalm = () => calm.matches;

/**
 * @param {Spot} spot
 * @returns {Keyframe}
 */
const pose = ([x, y], scale = "1") => ({ transform: `translate(${x}px, ${y}px) scale(${scale})` });

/**
 * @param {Element} element
 * @param {Spot} spot
 * @param {number} top
 */
function fall(element, [x, y], top) {
  const [down, up] = ["cubic-bezier(.45, 0, .9, .55)", "ease-out"];
  const frames = [
    { ...pose([x, top + CELL / 2]), easing: down },
    { ...pose([x, y]), easing: up, offset: 0.7 },
    { ...pose([x, y - 0.2 * CELL]), easing: "ease-in", offset: 0.85 },
    pose([x, y]),
  ];
  element.animate(frames, 210 * Math.sqrt((y - top) / CELL));
}

/**
 * @param {Element} element
 * @param {Shape} shape
 * @param {number} top The scene's.
 */
export function arrive(element, shape, top) {
  if (shape.motion === "fall") fall(element, shape.at, top);
  else
    element.animate([{ ...pose(shape.at, "1.2"), opacity: 0 }, pose(shape.at)], {
      duration: 170,
      easing: "ease-out",
    });
}

/**
 * @param {Element} element
 * @param {Spot} from
 * @param {Spot} to
 */
export function slide(element, from, to) {
  element.animate([pose(from), pose(to)], { duration: 190, easing: "ease-in-out" });
}

/**
 * Pieces turn in a wave that starts at `origin`.
 * @param {Element} before
 * @param {Element} after
 * @param {Spot} spot
 * @param {Spot} origin
 */
export function turnOver(before, after, spot, origin) {
  const [duration, delay] = [150, 0.7 * Math.hypot(spot[0] - origin[0], spot[1] - origin[1])];
  const [flat, edgeOn] = [pose(spot), pose(spot, "0, 1.14")];
  after.before(before);
  before
    .animate([flat, edgeOn], { duration, delay, easing: "ease-in" })
    .addEventListener("finish", () => before.remove());
  after.animate([edgeOn, flat], { duration, delay: delay + duration, easing: "ease-out", fill: "backwards" });
}

/**
 * @param {Element} element
 * @param {Element} parent
 */
export function leave(element, parent) {
  parent.append(element);
  element.animate([{ opacity: 0 }], 220).addEventListener("finish", () => element.remove());
}
