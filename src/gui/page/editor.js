// Setting up a position by clicks. The engine draws each draft, from the list of changes so far.

import { button, byId, html, refill } from "./dom.js";
import { drawPiece } from "./shapes.js";
import { showStatus } from "./status.js";
import { table } from "./table.js";

export function openEditor() {
  table.redraft(() => ({ tool: 0, changes: [] }));
}

/** @param {number} tool */
const take = (tool) => table.redraft((draft) => draft && { ...draft, tool });

/** @param {string} change */
const make = (change) => table.redraft((draft) => draft && { ...draft, changes: [...draft.changes, change] });

export const undoChange = () =>
  table.redraft((draft) => draft && { ...draft, changes: draft.changes.slice(0, -1) });

/** @param {string} place */
export const putAt = (place) => make(`put=${table.draft?.tool}:${place}`);

/** @param {Mode} mode */
function finish(mode) {
  const { spec, scene, flip, layers, angles, control } = table;
  table.load({ spec, start: scene?.fen ?? null, moves: [], flip, layers, angles, control, mode });
}

/**
 * A row of buttons, of which one is pressed.
 * @param {string} label
 * @param {(Node | string)[][]} faces
 * @param {number | undefined} chosen
 * @param {(index: number) => unknown} choose
 */
function choice(label, faces, chosen, choose) {
  const segment = (/** @type {typeof faces[0]} */ face, /** @type {number} */ index) =>
    button(
      { "aria-pressed": String(index === chosen), "data-key": label + index },
      () => choose(index),
      ...face,
    );
  const segments = html(
    "div",
    { class: "segments", role: "group", "aria-label": label },
    ...faces.map(segment),
  );
  return html("div", { class: "setting" }, html("span", {}, label), segments);
}

/**
 * @param {NonNullable<Editor["stock"]>} stock
 * @param {Scene} scene
 */
function stockFields({ label, counts }, { sides }) {
  const field = (/** @type {number} */ count, /** @type {number} */ side) => {
    const attributes = {
      type: "number",
      min: 0,
      max: 9999,
      required: true,
      value: count,
      "data-key": `stock${side}`,
    };
    const input = html("input", attributes);
    input.addEventListener("change", () => {
      if (input.reportValidity()) make(`stock=${counts.with(side, input.valueAsNumber)}`);
    });
    return html("label", { class: "row" }, sides[side].name, input);
  };
  return html(
    "div",
    { class: "setting" },
    html("span", {}, label),
    html("div", { class: "row" }, ...counts.map(field)),
  );
}

/**
 * @param {Scene} scene
 * @param {Editor} editor
 */
export function drawEditor(scene, { other, turns, stock, hint }) {
  const { sides, turn } = scene;
  const tools = [...sides.map(({ piece, name }) => [drawPiece(piece), name]), ...(other ? [[other]] : [])];
  const names = sides.map(({ name }) => [name]);
  const action = (/** @type {string} */ label, /** @type {() => unknown} */ act, attributes = {}) =>
    button({ class: "action", "data-key": label, ...attributes }, act, label);
  showStatus("Set up a position", hint, [action("Cancel", () => table.redraft(() => undefined))]);
  const actions = [
    action("Undo", undoChange, { disabled: table.draft?.changes.length === 0, "data-repeats": true }),
    action("Clear", () => make("clear")),
    action("Analyse it", () => finish("analyse")),
    action("Play it", () => finish("play"), { class: "action primary" }),
  ];
  refill(byId("editor"), [
    choice("Put", tools, table.draft?.tool, take),
    ...(turns ? [choice("To move", names, turn, (side) => make(`turn=${side}`))] : []),
    ...(stock ? [stockFields(stock, scene)] : []),
    html("div", { class: "row" }, ...actions),
  ]);
}
