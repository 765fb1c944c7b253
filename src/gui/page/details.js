// The dialog that edits the comment on a move, the players' names and the result.

import { entryOf } from "./catalogue.js";
import { byId, html, typed } from "./dom.js";
import { labelOf } from "./numbering.js";
import { marginOf } from "./recorder.js";
import { rules, table } from "./table.js";
import { complain } from "./toast.js";
import { lastOf } from "./tree.js";

const dialog = typed("details", HTMLDialogElement);
const comment = typed("details-comment", HTMLTextAreaElement);
const names = [0, 1].map((side) => typed(`details-name-${side}`, HTMLInputElement));
const result = typed("details-result", HTMLSelectElement);
const margin = typed("details-margin", HTMLInputElement);
const fields = [comment, ...names, result, margin];

/** What is being edited, and what each of `fields` held at first. An engine may move meanwhile. */
let opened = { game: table.game, node: table.node, values: [""] };

const isSgf = () => (table.collection.file?.format ?? entryOf(table.spec).format) === "sgf";

function check() {
  const isUnfit = !isSgf() && comment.value.includes("}");
  comment.setCustomValidity(isUnfit ? "A comment in PGN cannot hold the sign }." : "");
  margin.disabled = !["0", "1"].includes(result.value);
}

async function open() {
  const { game, node } = table;
  const last = lastOf(game.root);
  const { sides, result: ending, marking } = await rules.scene(game.positionOf(last), ["marked="]);
  byId("details-move").textContent = node.move ? `Comment on ${labelOf(node)}` : "Comment on this position";
  comment.value = node.comment ?? "";
  for (const [side, field] of names.entries()) {
    field.value = game.players[side];
    byId(`details-side-${side}`).textContent = sides[side]?.name ?? "";
    field.parentElement?.toggleAttribute("hidden", side >= sides.length);
  }
  const wins = sides.map(({ name }, side) => [String(side), `${name} wins`]);
  const choices = [["", "None"], ...wins, ["null", "A draw"]];
  result.replaceChildren(...choices.map(([value, label]) => html("option", { value }, label)));
  // Where the rules have ended the game, and no stones can be marked, their result stands.
  const ruled = marking ? undefined : ending;
  const known = ruled ?? last.verdict;
  result.value = known ? String(known.winner) : "";
  result.disabled = Boolean(ruled) || sides.length < 2;
  margin.value = (last.verdict && marginOf(last.verdict)) ?? "";
  margin.parentElement?.toggleAttribute("hidden", !isSgf());
  opened = { game, node, values: fields.map(({ value }) => value) };
  check();
  dialog.showModal();
}

function apply() {
  const { game, node, values } = opened;
  const isChanged = (/** @type {(typeof fields)[0]} */ field) =>
    field.value !== values[fields.indexOf(field)];
  if (isChanged(comment)) game.setComment(node, comment.value.trim());
  if (names.some(isChanged)) game.rename(names.map(({ value }) => value.trim()));
  if (isChanged(result) || isChanged(margin)) {
    const winner = result.value === "null" ? null : Number(result.value);
    const points = margin.disabled ? "" : margin.value.trim();
    game.setResult(result.value ? { how: "recorded", winner, margin: points } : undefined);
  }
  table.refresh();
}

export function watchDetails() {
  byId("edit-details").addEventListener("click", () => open().catch(complain));
  dialog.addEventListener("input", check);
  dialog.addEventListener("submit", apply);
}
