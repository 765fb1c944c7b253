// The mouse and the finger on the board: previews, clicks, and turning a board in space.

import { dropFocus } from "./dom.js";
import { board } from "./stage.js";
import { table } from "./table.js";
import { breadthOf, choose, point, targetAt, targetInHand } from "./targets.js";

/** A target narrower than this takes one tap to preview and another to play. */
const FINGER_PIXELS = 18;
const SLIP_PIXELS = 7;
const DEGREES_A_PIXEL = 0.45;

/** @type {{ x: number, y: number, angles: Spot | undefined, isDrag: boolean } | undefined} */
let press;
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
function onRelease(event) {
  const isClick = press && !press.isDrag;
  press = undefined;
  if (!isClick) return;
  const target = targetAt(event.clientX, event.clientY);
  if (!target) return point(undefined);
  const isFiddly = breadthOf(target) * (board.getScreenCTM()?.a ?? 1) < FINGER_PIXELS && !target.arrow;
  const needsLook =
    event.pointerType === "touch" && !table.isMarking && (isFiddly || target.preview.some(isNote));
  if (needsLook && target.move !== targetInHand()?.move) point(target, { remark: ": tap again to play" });
  else choose(target);
}

/**
 * Whether a preview tells of more than the move, which a finger has no other way to see.
 * @param {Shape} shape
 */
const isNote = (shape) => shape.class === "note";

export function watchPointer() {
  board.addEventListener("pointerdown", (event) => {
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
  board.addEventListener("pointerup", onRelease);
  board.addEventListener("pointercancel", () => (press = undefined));
  board.addEventListener("pointerleave", (event) => {
    mouse = undefined;
    if (event.pointerType !== "touch") point(undefined);
  });
}
