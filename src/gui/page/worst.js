// A review in brief: each player's mean loss and worst moves, and how far the review has come.

import { button, byId, html, refill, typed } from "./dom.js";
import { labelOf } from "./numbering.js";
import { isReviewable, reviewAgain } from "./review.js";
import { amountOf, faultsOf, lossInBrief } from "./score.js";
import { settings } from "./settings.js";
import { table } from "./table.js";

const MOST_LISTED = 12;
/** What the dialog proposes for each kind of limit. @type {Record<string, number>} */
const USUAL_AMOUNTS = { movetime: 500, nodes: 1000, depth: 8 };
/** @type {Record<string, number>} */
const LARGEST_AMOUNTS = { movetime: 600_000, nodes: 1e12, depth: 120 };

const list = byId("worst-moves");
const shortcut = byId("worst");
const dialog = typed("review-effort", HTMLDialogElement);
const limit = typed("review-limit", HTMLSelectElement);
const amount = typed("review-amount", HTMLInputElement);
/** Each side's row, which stays so that it keeps its scrolling. */
const rows = [0, 1].map(() => {
  const [mean, moves] = [html("span", { class: "mean" }), html("span", { class: "faults" })];
  return { mean, moves, element: html("li", {}, mean, moves) };
});
list.append(...rows.map(({ element }) => element));
/** Whether a button of the list is held down. Replacing it then would lose the click. */
let isPressed = false;
/** Where the shortcut last led. @type {GameNode | undefined} */
let reached;

/** @param {ReviewedNode} node */
function drawFault(node) {
  const { mark } = node.review;
  const attributes = {
    class: `chip ${mark}`,
    "aria-current": node === table.node && "true",
    "data-key": node.ply,
  };
  return button(attributes, () => table.goTo(node), labelOf(node), html("b", {}, lossInBrief(node.review)));
}

/**
 * @param {Scene} scene
 * @param {GameNode[]} line
 */
function drawRows({ sides }, line) {
  for (const [side, { mean, moves, element }] of rows.entries()) {
    const own = line.filter(({ review }) => review?.side === side);
    const reviews = own.flatMap(({ review }) => review ?? []);
    element.hidden = reviews.length === 0;
    if (element.hidden) continue;
    const total = reviews.reduce((sum, { loss }) => sum + loss, 0);
    const loss = { unit: reviews[0].unit, loss: total / reviews.length };
    mean.title = `${sides[side].name}'s mean loss is ${amountOf(loss)} a move`;
    mean.replaceChildren(html("b", {}, sides[side].name), html("small", {}, `mean ${lossInBrief(loss)}`));
    refill(moves, faultsOf(own).slice(0, MOST_LISTED).map(drawFault));
  }
}

/** The worst move of the line or, if the shortcut has led to the move shown, the next worst. */
function nextFault() {
  const faults = faultsOf(table.game.line);
  const place = faults.findIndex((node) => node === table.node && node === reached) + 1;
  return { node: faults[place] ?? faults[0], isNext: place > 0 && place < faults.length };
}

export function drawWorst() {
  const { scene, game } = table;
  const { node, isNext } = nextFault();
  shortcut.hidden = !table.showsAnalysis || !node;
  shortcut.textContent = isNext ? "Next worst" : "Worst move";
  if (!scene || !table.showsAnalysis) return;
  const moves = game.line.filter(isReviewable);
  const done = moves.filter(({ review }) => review).length;
  byId("review").hidden = moves.length === 0;
  byId("review").setAttribute("aria-busy", String(done < moves.length));
  byId("review-progress").textContent =
    done < moves.length ? `Reviewed ${done} of ${moves.length} moves` : "The worst moves";
  if (!isPressed) drawRows(scene, game.line);
}

function showLimit() {
  amount.disabled = !limit.value;
  amount.max = String(LARGEST_AMOUNTS[limit.value] ?? "");
}

export function watchWorst() {
  shortcut.addEventListener("click", () => table.goTo((reached = nextFault().node)));
  list.addEventListener("pointerdown", () => (isPressed = true));
  // A tap's click comes a moment after the finger has left.
  for (const name of ["pointerup", "pointercancel"])
    addEventListener(name, () => {
      if (isPressed)
        setTimeout(() => {
          isPressed = false;
          drawWorst();
        }, 50);
    });
  byId("review-again").addEventListener("click", () => {
    limit.value = settings.review.limit;
    amount.value = limit.value && String(settings.review.amount);
    showLimit();
    dialog.showModal();
  });
  limit.addEventListener("change", () => {
    amount.value = String(USUAL_AMOUNTS[limit.value] ?? "");
    showLimit();
  });
  dialog.addEventListener("submit", () => reviewAgain({ limit: limit.value, amount: Number(amount.value) }));
}
