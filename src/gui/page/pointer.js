// The mouse and the finger on the board: previews, clicks, and turning a board in space.

import { dropFocus } from "./dom.js";
import { allowRepeat } from "./guard.js";
import { board } from "./stage.js";
import { table } from "./table.js";
import { breadthOf, choose, point, previewBox, targetAt, targetInHand } from "./targets.js";

/** A target narrower than WCAG's least size takes one tap to preview and another to play. */
const FINGER_PIXELS = 24;
/** A preview takes the second tap on a band at least this wide. */
const PREVIEW_PIXELS = 18;
const SLIP_PIXELS = 7;
const DEGREES_A_PIXEL = 0.45;

/** @type {{ x: number, y: number, angles: Spot | undefined, isDrag: boolean } | undefined} */
let press;
/** The end of the last press, unless that was a drag. @type {PointerEvent | undefined} */
let release;
/** @type {Spot | undefined} */
let mouse;

/**
 * @param {Spot} angles
 * @param {number} right
 * @param {number} down In degrees.
 */
export function turnBoard([sideways, forwards], right, down) {
  table.angles = [
    Math.round(sideways + right) % 360,
    Math.round(Math.max(-90, Math.min(90, forwards + down))),
  ];
  table.refresh();
}

export function previewUnderMouse() {
  const target = mouse && !press?.isDrag ? targetAt(...mouse) : undefined;
  if (target !== targetInHand()) point(target);
}

/** @param {PointerEvent} event */
function onMove(event) {
  if (press?.angles) {
    const [right, down] = [event.clientX - press.x, event.clientY - press.y];
    press.isDrag ||= Math.hypot(right, down) > SLIP_PIXELS;
    if (press.isDrag) turnBoard(press.angles, right * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL);
  }
  if (event.pointerType === "touch") return;
  mouse = [event.clientX, event.clientY];
  previewUnderMouse();
}

/** @param {PointerEvent} event */
function isOnPreview({ clientX, clientY }) {
  const box = previewBox();
  const covers = (/** @type {number} */ at, /** @type {number} */ start, /** @type {number} */ size) =>
    Math.abs(at - start - size / 2) <= Math.max(size, PREVIEW_PIXELS) / 2;
  return box && covers(clientX, box.x, box.width) && covers(clientY, box.y, box.height);
}

/**
 * Whether a finger must see a move before it is played. Marks and set-up are undone as easily as made.
 * @param {Target} target
 */
function needsLook(target) {
  if (!target.legal || table.draft) return false;
  return breadthOf(target) * (board.getScreenCTM()?.a ?? 1) < FINGER_PIXELS || target.preview.some(isNote);
}

/** @param {PointerEvent} event */
function onClick(event) {
  const [isTouch, inHand] = [event.pointerType === "touch", targetInHand()];
  const target = isTouch && inHand && isOnPreview(event) ? inHand : targetAt(event.clientX, event.clientY);
  // Someone who plays alone, or sets up a position, clicks on as fast as they like.
  if (table.scene?.sides.length === 1 || table.draft) allowRepeat();
  if (!target) return point(undefined);
  // A finger on a stone asks for its neighbours, which a mouse would get by hovering.
  if (isTouch && !target.legal && !table.isMarking && target.preview.some(isNote)) return point(target);
  if (!isTouch || target.move === inHand?.move || !needsLook(target)) return choose(target);
  point(target, { remark: ": tap again to play" });
  allowRepeat();
}

/**
 * Whether a preview tells of more than the move, which a finger has no other way to see.
 * @param {Shape} shape
 */
const isNote = (shape) => shape.class === "note";

export function watchPointer() {
  board.addEventListener("pointerdown", (event) => {
    release = undefined;
    if (event.button !== 0) return;
    press = { x: event.clientX, y: event.clientY, angles: table.scene?.angles ?? undefined, isDrag: false };
    if (press.angles) board.setPointerCapture(event.pointerId);
  });
  // A click leaves the arrow keys to undo and redo. Only Tab gives them to the board.
  board.addEventListener("mousedown", (event) => {
    event.preventDefault();
    dropFocus();
  });
  board.addEventListener("pointermove", onMove);
  board.addEventListener("pointerup", (event) => {
    [release, press] = [press && !press.isDrag ? event : undefined, undefined];
  });
  // A click's own place is rounded, and for a finger the browser may have moved it.
  board.addEventListener("click", () => release && onClick(release));
  board.addEventListener("pointercancel", () => (press = undefined));
  board.addEventListener("pointerleave", (event) => {
    mouse = undefined;
    if (event.pointerType !== "touch") point(undefined);
  });
}
