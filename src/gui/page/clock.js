// The game's clocks. Each position keeps both sides' time, so taking a move back gives it back.

import { byId, html, typed } from "./dom.js";
import { keep } from "./keeper.js";
import { isServerThere, server } from "./server.js";
import { remember, settings } from "./settings.js";
import { rules, table } from "./table.js";
import { readControl, readingOf } from "./timing.js";

const TICK_MS = 100;
const SHORT_MS = 10_000;
const kind = typed("clock-kind", HTMLSelectElement);
const [minutes, periods, seconds] = ["minutes", "periods", "seconds"].map((name) =>
  typed(`clock-${name}`, HTMLInputElement),
);

/** The clock that runs, and when it was last charged. @type {{ node: GameNode, since: number } | undefined} */
let running;
let timer = 0;

const now = () => Math.round(performance.now());

/** The clocks start with the first move, and stand while one looks back. */
export const isClockRunning = () =>
  Boolean(table.game.control && table.node.parent) && table.isPlaying && table.isLive && !server.isLost;

/** @param {number} milliseconds */
function inDigits(milliseconds) {
  if (milliseconds < SHORT_MS) return `0:0${(Math.floor(milliseconds / 100) / 10).toFixed(1)}`;
  const whole = Math.ceil(milliseconds / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function draw() {
  const { game } = table;
  const { control, node } = game;
  for (const [side, face] of [...byId("players").querySelectorAll(".clock")].entries()) {
    if (!control || table.mode !== "play") return;
    const reading = readingOf(control, game.timesAt(node)[side]);
    const overtime = reading.isOvertime
      ? `(${reading.periods})`
      : `+ ${reading.periods} × ${control.extra / 1000} s`;
    face.replaceChildren(inDigits(reading.time), html("small", {}, reading.periods > 0 ? overtime : ""));
    face.classList.toggle("running", isClockRunning() && game.turnAt(node) === side);
    face.classList.toggle("short", reading.time < SHORT_MS && (reading.isOvertime || reading.periods === 0));
  }
}

/**
 * An engine loses on time only if the server was there for it to think.
 * @param {GameNode} node
 */
async function runOut(node) {
  if (!table.isHumanAt(node) && !(await isServerThere())) return;
  if (node === table.node && !table.isOver)
    table.conclude({ how: "time", winner: 1 - table.game.turnAt(node) });
}

function charge() {
  const { game, node } = table;
  if (running?.node !== node) return;
  const left = game.timesAt(node)[game.turnAt(node)];
  const used = Math.min(left, now() - running.since);
  running.since = now();
  node.spent = (node.spent ?? 0) + used;
  if (used === left) runOut(node);
  // A reload then wins back less than a second.
  else if (Math.floor(left / 1000) !== Math.floor((left - used) / 1000)) keep();
}

/** Starts or stops the clocks. Nobody is charged while the page waits to hear what the rules say. */
export function cueClock() {
  const node = isClockRunning() && !rules.isBusy ? table.node : undefined;
  if (node !== running?.node) {
    charge();
    clearInterval(timer);
    running = node && { node, since: now() };
    if (running) timer = setInterval(tick, TICK_MS);
  }
  draw();
}

function tick() {
  charge();
  draw();
}

function onServerChange() {
  cueClock();
  // An engine's search is lost or frozen with the server, so it gets its time for this move back.
  if (server.isLost && table.awaitsEngine) table.node.spent = undefined;
  draw();
}

function showFields() {
  const isByoYomi = kind.value === "byo-yomi";
  [minutes.disabled, seconds.disabled, periods.disabled] = [!kind.value, !kind.value, !isByoYomi];
  [minutes.min, seconds.min] = isByoYomi ? ["0", "1"] : ["0.1", "0"];
}

/** The picker's fields. */
export const clockFields = [minutes, periods, seconds];

/** The time control that the picker asks for. It is offered again for the next game. */
export function chosenControl() {
  remember({ clock: [kind, ...clockFields].map((field) => field.value) });
  const overtime = periods.disabled ? "" : `${periods.valueAsNumber}x`;
  const text = `${Math.round(60 * minutes.valueAsNumber)}+${overtime}${seconds.valueAsNumber}`;
  return kind.value ? readControl(text) : undefined;
}

export function watchClock() {
  rules.onActivity = cueClock;
  server.addEventListener("change", onServerChange);
  for (const [index, field] of [kind, ...clockFields].entries()) field.value = settings.clock[index];
  showFields();
  kind.addEventListener("change", () => {
    seconds.value = kind.value === "byo-yomi" ? "30" : "3";
    showFields();
  });
}
