// The keyboard: shortcuts, steering, and a cursor for the board.

import { byId } from "./dom.js";
import { undoChange } from "./editor.js";
import { turnBoard } from "./pointer.js";
import { board } from "./stage.js";
import { table } from "./table.js";
import { allTargets, choose, point, targetInHand } from "./targets.js";

const DEGREES_A_PRESS = 10;
/** @type {Record<string, Spot>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** As on a number pad. @type {Record<string, Spot>} */
const DIAGONALS = { Home: [-1, -1], PageUp: [1, -1], End: [-1, 1], PageDown: [1, 1] };
/** The button that each key presses. @type {Record<string, string>} */
const SHORTCUTS = {
  ArrowLeft: "undo",
  ArrowRight: "redo",
  Home: "first",
  End: "last",
  "Ctrl+z": "undo",
  "Ctrl+y": "redo",
  "Ctrl+Shift+z": "redo",
  "Ctrl+s": "save",
  "Ctrl+o": "open",
  f: "flip",
  n: "pick",
};

/** Where the cursor is, even while no target is. @type {Spot | undefined} */
let cursor;

/**
 * @param {Target[]} targets
 * @param {(target: Target) => number} cost
 */
const cheapest = (targets, cost) => targets.toSorted((one, other) => cost(one) - cost(other))[0];

/** @param {Target | undefined} target */
function moveCursor(target) {
  if (!target) return;
  cursor = target.at;
  point(target, { withCursor: true });
}

const reachable = () => allTargets().filter((target) => target.area && (target.legal || table.isMarking));

/** Puts the cursor on the target that is nearest to where it was, or to the middle. */
export function restoreCursor() {
  if (document.activeElement !== board || !table.scene) return;
  const [left, top, width, height] = table.scene.bounds;
  const [x, y] = cursor ?? [left + width / 2, top + height / 2];
  moveCursor(cheapest(reachable(), ({ at }) => Math.hypot(at[0] - x, at[1] - y)));
}

/** @param {Spot} way */
function stepCursor([right, down]) {
  const [x, y] = cursor ?? [0, 0];
  const ahead = (/** @type {Target} */ { at }) => (at[0] - x) * right + (at[1] - y) * down;
  const aside = (/** @type {Target} */ { at }) => Math.abs((at[0] - x) * down - (at[1] - y) * right);
  const candidates = reachable().filter((target) => ahead(target) > 0);
  // Pieces that fall leave their targets in a ragged row, which has no up and down.
  const isRow = new Set(reachable().map(({ at }) => at[0])).size === reachable().length && right !== 0;
  moveCursor(cheapest(candidates, (target) => ahead(target) + (isRow ? 0 : 2 * aside(target))));
}

/**
 * What a key does while the board has the focus.
 * @param {KeyboardEvent} event
 */
function boardAction({ key }) {
  const target = targetInHand();
  if (key in ARROWS) return () => stepCursor(ARROWS[key]);
  if (key === "Escape") return () => board.blur();
  return (key === "Enter" || key === " ") && target ? () => chooseByKey(target) : undefined;
}

/**
 * The cursor stays, even if the move is refused and nothing is drawn again.
 * @param {Target} target
 */
function chooseByKey(target) {
  choose(target);
  restoreCursor();
}

/** @param {KeyboardEvent} event */
function action(event) {
  const { key, shiftKey } = event;
  const { scene } = table;
  if (event.ctrlKey || event.metaKey) return pressing(`Ctrl+${shiftKey ? "Shift+" : ""}${key.toLowerCase()}`);
  const [way, angles] = [ARROWS[key] ?? DIAGONALS[key], scene?.angles];
  if (way && shiftKey && angles)
    return () => turnBoard(table.angles ?? angles, way[0] * DEGREES_A_PRESS, way[1] * DEGREES_A_PRESS);
  const onBoard = event.target === board && boardAction(event);
  if (onBoard) return onBoard;
  const step = way && scene?.targets.find(({ arrow }) => String(arrow) === String(way));
  if (step) return () => table.play(step.move);
  return pressing(key.length === 1 ? key.toLowerCase() : key);
}

/** @param {string} keys */
function pressing(keys) {
  const id = SHORTCUTS[keys];
  if (table.draft && id === "undo") return undoChange;
  if (table.draft && ["redo", "first", "last"].includes(id)) return undefined;
  return id ? () => byId(id).click() : undefined;
}

export function watchKeys() {
  addEventListener("keydown", (event) => {
    const isIn = (/** @type {string} */ selector) =>
      event.target instanceof Element && Boolean(event.target.closest(selector));
    // The keys for files mean nothing else in a field, or in a tournament.
    const isForFiles = (event.ctrlKey || event.metaKey) && /^[so]$/i.test(event.key);
    const isFree = isForFiles || (!isIn("input, select, textarea") && table.mode !== "tournament");
    const act = isFree && !isIn("dialog") && !event.altKey && action(event);
    if (!act) return;
    event.preventDefault();
    act();
  });
  board.addEventListener("focus", restoreCursor);
  board.addEventListener("blur", () => point(undefined));
}
