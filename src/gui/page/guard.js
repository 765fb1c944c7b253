// One gesture is one action: the second half of a double click, and a key that is held, do nothing.

/** A finger's second tap counts as part of the first within these. A mouse's system decides that. */
const [DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS] = [350, 30];
/** What is meant to be clicked again and again. */
const REPEATABLE = "[data-repeats], input, textarea, select, label";

/** The last click, unless it may be repeated. @type {MouseEvent | undefined} */
let last;
let isTouch = false;

/** Lets the click that is being handled be followed by another. */
export function allowRepeat() {
  last = undefined;
}

/** @param {MouseEvent} event */
function isRepeat({ detail, timeStamp, clientX, clientY }) {
  if (!last || !isTouch) return Boolean(last) && detail > 1;
  const distance = Math.hypot(clientX - last.clientX, clientY - last.clientY);
  return timeStamp - last.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
const isRepeatable = ({ target }) => target instanceof Element && Boolean(target.closest(REPEATABLE));

export function watchRepeats() {
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  const onClick = (/** @type {MouseEvent} */ event) => {
    // Keys and scripts click with no count.
    if (event.detail === 0) return;
    if (isRepeat(event)) swallow(event);
    else last = isRepeatable(event) ? undefined : event;
  };
  addEventListener("click", onClick, true);
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat && ["Enter", " "].includes(event.key) && !isRepeatable(event)) swallow(event);
  };
  addEventListener("keydown", onKey, true);
}
