// The list of moves, with variations, and a field to type one.

import { button, byId, html, refill, typed } from "./dom.js";
import { numbering } from "./numbering.js";
import { confirmed } from "./question.js";
import { counted, SIGNS } from "./score.js";
import { server } from "./server.js";
import { table } from "./table.js";
import { reason, tell } from "./toast.js";
import { nodesOf, pathTo, sequelOf } from "./tree.js";

const list = byId("move-list");
/** @type {Map<GameNode, HTMLButtonElement>} */
const buttons = new Map();
/** The move that the list was last scrolled to. @type {GameNode | undefined} */
let scrolledTo;

/** @typedef {ReturnType<typeof numbering>} Numbering */

/**
 * Shows a move's mark. Its button stays, so that a review disturbs no click and no scrolling.
 * @param {GameNode} node
 */
export function markMove(node) {
  const element = buttons.get(node);
  if (!element?.firstChild) return;
  const mark = table.showsAnalysis && node.review?.mark;
  element.className = mark || "";
  element.firstChild.nodeValue = (node.move || "•") + (mark ? SIGNS[mark] : "");
}

/**
 * @param {GameNode} node
 * @param {number} index The moves before it, counted as if the first player had begun.
 * @param {Numbering} counting
 * @param {boolean} isFirst Whether it follows a break, and so needs its number in any case.
 */
function drawMove(node, index, counting, isFirst) {
  const { sides, isCounted } = counting;
  const [number, opens] = [Math.floor(index / sides) + 1, index % sides === 0];
  const isCurrent = node === table.node;
  const attributes = {
    title: node.comment || undefined,
    "aria-current": isCurrent && "true",
    "data-key": isCurrent && "current",
    tabindex: isCurrent ? 0 : -1,
  };
  const move = button(attributes, () => table.goTo(node), "•");
  buttons.set(node, move);
  markMove(node);
  if (!isCounted(node)) return html("span", { class: "turn" }, html("small"), move);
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
 * @param {number} before The index of its move.
 * @param {Numbering} counting
 * @returns {HTMLElement[]}
 */
function drawBranch(first, before, counting) {
  /** @type {HTMLElement[]} */
  const parts = [];
  let isFirst = true;
  let index = before;
  for (let node = first; node; node = sequelOf(node)) {
    const move = drawMove(node, index, counting, isFirst);
    if (move instanceof HTMLButtonElement) parts.at(-1)?.append(move);
    else parts.push(move);
    const { parent } = node;
    const others = parent && sequelOf(parent) === node ? parent.children.slice(1) : [];
    for (const other of others) parts.push(drawVariation(other, index, counting));
    isFirst = others.length > 0 || !node.move;
    if (counting.isCounted(node)) index += 1;
    for (const tried of node.verdict ? node.children : []) parts.push(drawVariation(tried, index, counting));
  }
  return parts;
}

/**
 * @param {GameNode} first
 * @param {number} index
 * @param {Numbering} counting
 */
function drawVariation(first, index, counting) {
  const variation = html("div", { class: "variation" });
  for (const part of drawBranch(first, index, counting)) variation.append(part);
  return variation;
}

export function drawMoves() {
  const { root, node } = table;
  const counting = numbering();
  const index = counting.first;
  const { scrollTop } = list;
  list.classList.toggle("single", counting.sides === 1);
  buttons.clear();
  const tried = root.verdict && root.children.map((first) => drawVariation(first, index, counting));
  refill(list, tried ?? drawBranch(root.children[0], index, counting));
  list.scrollTop = scrollTop;
  byId("comment").textContent = node.comment ?? "";
  byId("promote").hidden = pathTo(node).every((step) => !step.parent || sequelOf(step.parent) === step);
  byId("prune").hidden = table.mode !== "analyse" || !node.parent;
  // Only a step to another move scrolls the list, and only once the list has a size.
  const current = buttons.get(node)?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (current && node !== scrolledTo)
    list.scrollTop +=
      Math.max(0, current.bottom + 8 - frame.bottom) + Math.min(0, current.top - 8 - frame.top);
  scrolledTo = frame.height > 0 ? node : undefined;
}

/**
 * Plays typed moves up to the first that cannot be played, and gives that one and the rest.
 * @param {string[]} words
 */
async function playTyped(words) {
  if (words.length < 2) return words.length > 0 ? table.play(words[0]).then(() => []) : [];
  const before = table.game.positionOf().moves.length;
  const areLegal = await table.look(words).catch(() => false);
  let [count, played, fault] = [areLegal ? words.length : 0, 0, ""];
  while (count < words.length && !fault) {
    try {
      played = (await table.look(words.slice(0, count + 1))).moves.length - before;
      count += 1;
    } catch (error) {
      fault = reason(error).replace(/^move \d+: /, "");
    }
  }
  if (count > 0) await table.play(words.slice(0, count).join(" "));
  if (fault) tell(`Stopped at move ${played + 1}: ${fault}`, "trouble");
  return words.slice(count);
}

export function watchMoves() {
  const field = typed("typed-move", HTMLInputElement);
  byId("move-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (server.isLost) return;
    const words = field.value.split(/[\s,]+/).filter(Boolean);
    field.value = "";
    const rest = await playTyped(words);
    field.value ||= rest.join(" ");
  });
  byId("prune").addEventListener("click", async () => {
    const { node } = table;
    const later = nodesOf(node).length - 1;
    const question = `Delete ${node.move || "this step"}${later > 0 ? ` and the ${counted(later, "move")} after it` : ""}?`;
    if ((await confirmed(question, "Delete")) && table.node === node) table.takeBack(1);
  });
  byId("promote").addEventListener("click", () => {
    table.game.promote(table.node);
    table.announce();
  });
}
