// The list of moves, with variations, and a field to type one.

import { button, byId, capitalised, html, refill, typed } from "./dom.js";
import { faultOf } from "./score.js";
import { table } from "./table.js";
import { pathTo, promote } from "./tree.js";

const list = byId("move-list");

/** @param {GameNode} node */
function shownFault(node) {
  const isShown = document.body.classList.contains("analysing");
  return isShown && node.parent ? faultOf(node, table.turnAt(node.parent)) : undefined;
}

/**
 * @param {GameNode} node
 * @param {boolean} isFirst Whether it follows a break, and so needs its number in any case.
 */
function drawMove(node, isFirst) {
  const sides = table.scene?.sides.length ?? 2;
  const index = table.turnAt(table.root) + node.ply - 1;
  const [number, opens] = [Math.floor(index / sides) + 1, index % sides === 0];
  const [fault, isCurrent] = [shownFault(node), node === table.node];
  const attributes = {
    class: fault?.name,
    title: node.comment,
    "aria-current": isCurrent && "true",
    "data-key": isCurrent && "current",
    tabindex: isCurrent ? 0 : -1,
  };
  const move = button(attributes, () => table.goTo(node), node.move + (fault?.sign ?? ""));
  if (!opens && !isFirst) return move;
  return html(
    "span",
    { class: "turn" },
    html("small", {}, `${number}.`),
    ...(opens ? [] : [html("i", {}, "…")]),
    move,
  );
}

/**
 * `first` and the main line after it, with the variations that branch off.
 * @param {GameNode | undefined} first
 * @returns {HTMLElement[]}
 */
function drawBranch(first) {
  const parts = [];
  let isFirst = true;
  for (let node = first; node; node = node.children[0]) {
    const move = drawMove(node, isFirst);
    if (move instanceof HTMLButtonElement) parts.at(-1)?.append(move);
    else parts.push(move);
    const [main, ...others] = node.parent?.children ?? [];
    const variations = main === node ? others : [];
    parts.push(...variations.map((other) => html("div", { class: "variation" }, ...drawBranch(other))));
    isFirst = variations.length > 0;
  }
  return parts;
}

export function drawMoves() {
  const { root, node } = table;
  refill(list, drawBranch(root.children[0]));
  const fault = shownFault(node);
  byId("advice").textContent = fault
    ? `${capitalised(fault.name)}: ${node.parent?.judgement?.best} was better than ${node.move}.`
    : "";
  byId("comment").textContent = node.comment ?? "";
  byId("promote").hidden = pathTo(node).every((step) => !step.parent || step.parent.children[0] === step);
  byId("prune").hidden = table.mode !== "analyse" || !node.parent;
  const current = list.querySelector("[aria-current]")?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (current)
    list.scrollTop +=
      Math.max(0, current.bottom + 8 - frame.bottom) + Math.min(0, current.top - 8 - frame.top);
}

export function watchMoves() {
  const field = typed("typed-move", HTMLInputElement);
  byId("move-form").addEventListener("submit", (event) => {
    event.preventDefault();
    for (const move of field.value.split(/[\s,]+/).filter(Boolean)) table.play(move);
    field.value = "";
  });
  byId("prune").addEventListener("click", () => table.takeBack(1));
  byId("promote").addEventListener("click", () => {
    promote(table.node);
    table.announce();
  });
}
