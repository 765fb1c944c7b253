// The players' cards, and the dialog that says who plays a side.

import { button, byId, html, icon, refill, typed } from "./dom.js";
import { FULL_STRENGTH } from "./seats.js";
import { remember, settings } from "./settings.js";
import { drawPiece } from "./shapes.js";
import { explanationOf, strategyOptions } from "./strategies.js";
import { table } from "./table.js";

const dialog = typed("seat", HTMLDialogElement);
const strategy = typed("seat-strategy", HTMLSelectElement);
const [human, machine, level, depth, delay, thinking, analysis] = [
  "human",
  "engine",
  "level",
  "depth",
  "delay",
  "thinking",
  "analysis",
].map((name) => typed(`seat-${name}`, HTMLInputElement));
let edited = 0;

function showValues() {
  typed("seat-engine-fields", HTMLFieldSetElement).disabled = human.checked;
  byId("seat-explanation").textContent = explanationOf(strategy.value);
  thinking.disabled = Boolean(table.game.control);
  byId("seat-level-value").textContent = level.value;
  byId("seat-depth-value").textContent = depth.valueAsNumber > 0 ? depth.value : "any";
  byId("seat-delay-value").textContent = `${Number(delay.value) / 1000} s`;
  byId("seat-thinking-value").textContent = `${Number(thinking.value) / 1000} s`;
}

/**
 * @param {number} side
 * @param {string} name
 */
function edit(side, name) {
  const seat = table.seats[side];
  edited = side;
  byId("seat-title").textContent = `Who plays ${name}?`;
  (seat.human ? human : machine).checked = true;
  strategy.replaceChildren(...strategyOptions(seat.strategy));
  [level.value, delay.value, thinking.value] = [seat.level, settings.delay, settings.thinking].map(String);
  depth.value = String(seat.depth ?? 0);
  analysis.checked = settings.analysis;
  showValues();
  dialog.showModal();
}

function apply() {
  const wasSecondAlone = table.isSecondAlone;
  table.seats[edited] = {
    human: human.checked,
    strategy: strategy.value,
    level: Number(level.value),
    depth: depth.valueAsNumber || undefined,
  };
  remember({ delay: Number(delay.value), thinking: Number(thinking.value), analysis: analysis.checked });
  if (!human.checked && !depth.valueAsNumber) remember({ level: Number(level.value) });
  // Your own side is at the bottom.
  if (table.scene?.ends && table.isSecondAlone !== wasSecondAlone) table.flip = table.isSecondAlone;
  table.refresh();
}

/**
 * @param {Scene} scene
 * @param {{ captions: string[], ending: Ending | null, isFixed?: boolean }} details
 */
export function drawPlayers(scene, { captions, ending, isFixed = false }) {
  const card = (/** @type {Scene["sides"][0]} */ { name, piece, counters }, /** @type {number} */ side) => {
    const state = ending ? ending.winner === side && "winner" : scene.turn === side && "to-move";
    const badge = state ? [icon(state === "winner" ? "trophy" : "turn")] : [];
    return button(
      {
        class: `player ${state || ""}`,
        "data-key": side,
        disabled: isFixed,
        title: !isFixed && `Choose who plays ${name}`,
      },
      () => edit(side, name),
      drawPiece(piece),
      html("span", { class: "name" }, name, ...badge),
      html("span", { class: "counters" }, counters.map((text) => text.replaceAll(" ", "\u00a0")).join(" · ")),
      html("span", { class: "clock", role: "timer" }),
      html(
        "span",
        { class: "who" },
        html("span", {}, captions[side] ?? ""),
        ...(isFixed ? [] : [icon("down")]),
      ),
    );
  };
  refill(byId("players"), scene.sides.map(card));
}

export function watchSeats() {
  // A depth takes the place of the level as the measure of strength.
  depth.addEventListener("input", () => {
    if (!table.seats[edited].depth) level.value = String(FULL_STRENGTH);
  });
  dialog.addEventListener("input", showValues);
  dialog.addEventListener("change", apply);
}
