// The game's clocks. Each position keeps both sides' time, so taking a move back gives it back.

import { byId, html, typed } from "./dom.js";
import { keepTime } from "./link.js";
import { server } from "./server.js";
import { remember, settings } from "./settings.js";
import { table } from "./table.js";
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

/** The clocks start with the first move, and stand while one looks back. */
export const isClockRunning = () =>
  Boolean(table.control && table.node.parent) && table.isPlaying && table.isLive && !server.isLost;

/** @param {number} milliseconds */
function inDigits(milliseconds) {
  if (milliseconds < SHORT_MS) return `0:0${(Math.floor(milliseconds / 100) / 10).toFixed(1)}`;
  const whole = Math.ceil(milliseconds / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function draw() {
  const { control, node } = table;
  for (const [side, face] of [...byId("players").querySelectorAll(".clock")].entries()) {
    if (!control || table.mode !== "play") return;
    const reading = readingOf(control, table.timesAt(node)[side]);
    const overtime = reading.isOvertime
      ? `(${reading.periods})`
      : `+ ${reading.periods} × ${control.extra / 1000} s`;
    face.replaceChildren(inDigits(reading.time), html("small", {}, reading.periods > 0 ? overtime : ""));
    face.classList.toggle("running", Boolean(running) && table.turnAt(node) === side);
    face.classList.toggle("short", reading.time < SHORT_MS && (reading.isOvertime || reading.periods === 0));
  }
}

function tick() {
  if (!running) return;
  const { node, since } = running;
  const [side, times] = [table.turnAt(node), table.timesAt(node)];
  running.since = performance.now();
  node.times = times.with(side, Math.max(0, times[side] - (running.since - since)));
  if (node.times[side] === 0 && node === table.node) table.conclude({ how: "time", winner: 1 - side });
  // A reload then wins back less than a second.
  else if (Math.floor(times[side] / 1000) !== Math.floor(node.times[side] / 1000)) keepTime();
  draw();
}

/** Starts or stops the clocks, as the table now stands. */
export function cueClock() {
  const node = isClockRunning() ? table.node : undefined;
  if (node !== running?.node) {
    clearInterval(timer);
    running = node && { node, since: performance.now() };
    if (running) timer = setInterval(tick, TICK_MS);
  }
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
  table.beforeMove = tick;
  server.addEventListener("change", cueClock);
  for (const [index, field] of [kind, ...clockFields].entries()) field.value = settings.clock[index];
  showFields();
  kind.addEventListener("change", () => {
    seconds.value = kind.value === "byo-yomi" ? "30" : "3";
    showFields();
  });
}
