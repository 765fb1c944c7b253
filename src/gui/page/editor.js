// Setting up a position by clicks. The engine draws each draft, from the list of changes so far.

import { button, byId, html, refill, typed } from "./dom.js";
import { mayDropDraft, mayLeaveGames } from "./leaving.js";
import { drawPiece } from "./shapes.js";
import { showStatus } from "./status.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const stockFields = [0, 1].map((side) => typed(`stock-${side}`, HTMLInputElement));
/** The fields that were typed in since the last other change. A redraw leaves their text alone. */
const typedFields = new Set();

/** @param {(draft: Draft) => Partial<Draft>} change */
const revise = (change) =>
  table.redraft((draft) => {
    typedFields.clear();
    return draft && { ...draft, ...change(draft) };
  });

/** @param {string} change */
const make = (change) => revise(({ changes }) => ({ changes: [...changes, change] }));

export const undoChange = () => revise(({ changes }) => ({ changes: changes.slice(0, -1) }));

/** @param {string} place */
export const putAt = (place) =>
  revise(({ tool, changes }) => ({ changes: [...changes, `put=${tool}:${place}`] }));

export function openEditor() {
  typedFields.clear();
  table.redraft(() => ({ tool: 0, changes: [] }));
}

/** Takes the fields' numbers into the draft. The digits of one number are one change. */
const readStock = () =>
  table.redraft((draft) => {
    const held = table.scene?.editor?.stock?.counts;
    const counts = stockFields.map((field, side) =>
      field.validity.valid ? field.valueAsNumber : held?.[side],
    );
    if (!draft || !held || String(counts) === String(held)) return draft;
    const earlier = draft.changes.at(-1)?.startsWith("stock=") ? draft.changes.slice(0, -1) : draft.changes;
    return { ...draft, changes: [...earlier, `stock=${counts}`] };
  });

/** Whether a game can start from the draft with all that was entered. If not, the reason is shown. */
export async function isDraftSound() {
  if (!byId("stock").hidden && !stockFields.every((field) => field.reportValidity())) return false;
  if (await readStock()) return false;
  const objection = table.scene?.note;
  if (objection) complain(objection);
  return Boolean(table.draft) && !objection;
}

/** @param {Mode} mode */
async function finish(mode) {
  if (!(await isDraftSound()) || !(await mayLeaveGames())) return;
  const { shownGame, flip, layers, angles } = table;
  table.load({ ...shownGame.positionOf(), control: shownGame.control, flip, layers, angles, mode });
}

async function cancel() {
  if (await mayDropDraft()) table.redraft(() => undefined);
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
 * @param {Editor["stock"]} stock
 * @param {Scene} scene
 */
function drawStock(stock, { sides }) {
  byId("stock").hidden = !stock;
  if (!stock) return;
  byId("stock-label").textContent = stock.label;
  for (const [side, field] of stockFields.entries()) {
    byId(`stock-name-${side}`).textContent = sides[side].name;
    const count = String(stock.counts[side]);
    // Setting even the same value would drop the selection that Tab has made.
    if (!typedFields.has(field) && field.value !== count) field.value = count;
  }
}

/**
 * @param {Scene} scene
 * @param {Editor} editor
 */
export function drawEditor(scene, { other, turns, stock, hint }) {
  const { sides, turn } = scene;
  const tools = [...sides.map(({ piece, name }) => [drawPiece(piece), name]), ...(other ? [[other]] : [])];
  const names = sides.map(({ name }) => [name]);
  showStatus("Set up a position", hint, [
    button({ class: "action", "data-key": "Cancel" }, cancel, "Cancel"),
  ]);
  refill(byId("editor-choices"), [
    choice("Put", tools, table.draft?.tool, (tool) => revise(() => ({ tool }))),
    ...(turns ? [choice("To move", names, turn, (side) => make(`turn=${side}`))] : []),
  ]);
  drawStock(stock, scene);
  typed("editor-undo", HTMLButtonElement).disabled = table.draft?.changes.length === 0;
}

export function watchEditor() {
  for (const field of stockFields) {
    field.addEventListener("input", () => {
      typedFields.add(field);
      readStock();
    });
  }
  byId("editor-undo").addEventListener("click", undoChange);
  byId("editor-clear").addEventListener("click", () => make("clear"));
  byId("editor-analyse").addEventListener("click", () => finish("analyse"));
  byId("editor-play").addEventListener("click", () => finish("play"));
}
