// Move numbers, as each game's players count them.

import { entryOf } from "./catalogue.js";
import { table } from "./table.js";
import { pathTo } from "./tree.js";

/** How the game on the table is numbered. */
export function numbering() {
  const kind = entryOf(table.spec).numbering;
  const sides = kind === "pairs" ? 2 : 1;
  return {
    /** How many moves share a number. */
    sides,
    /** The index of the first move, counted as if the first player had begun. */
    first: table.game.turnAt(table.root) % sides,
    isCounted: (/** @type {GameNode} */ { move }) =>
      Boolean(move) && !(kind === "placements" && move === "pass"),
  };
}

/**
 * Such as "37. q4", or "12… d" for the second move of a pair.
 * @param {GameNode} node
 */
export function labelOf(node) {
  const { sides, first, isCounted } = numbering();
  if (!isCounted(node)) return node.move;
  const index = first + pathTo(node).filter(isCounted).length - 1;
  return `${Math.floor(index / sides) + 1}${index % sides ? "…" : "."} ${node.move}`;
}
