// The tree of a game's moves and variations.

/** @returns {GameNode} */
export const newRoot = () => ({ move: "", ply: 0, parent: null, children: [] });

/**
 * The node after `move`, which is added if it is new.
 * @param {GameNode} parent
 * @param {string} move
 */
export function childOf(parent, move) {
  const known = parent.children.find((child) => child.move === move);
  /** @type {GameNode} */
  const child = known ?? { move, ply: parent.ply + 1, parent, children: [] };
  if (!known) parent.children.push(child);
  return child;
}

/**
 * @param {GameNode} node
 * @param {string[]} moves
 */
export const grow = (node, moves) => moves.reduce((parent, move) => childOf(parent, move), node);

/**
 * From the root to `node`.
 * @param {GameNode} node
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.toReversed();
}

/** @param {GameNode[]} path From the root. */
export const movesOf = (path) => path.slice(1).map((node) => node.move);

/**
 * The path to `node`, and on as redo would go.
 * @param {GameNode} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let at = node; at.children.length > 0; line.push(at)) at = at.next ?? at.children[0];
  return line;
}

/**
 * The end of the main line.
 * @param {GameNode} root
 */
export function lastOf(root) {
  let last = root;
  while (last.children.length > 0) [last] = last.children;
  return last;
}

/**
 * Makes redo lead to `node`.
 * @param {GameNode} node
 */
export function favour(node) {
  for (let at = node; at.parent; at = at.parent) at.parent.next = at;
}

/**
 * Makes the line to `node` the main line.
 * @param {GameNode} node
 */
export function promote(node) {
  for (let at = node; at.parent; at = at.parent) {
    at.parent.children = [at, ...at.parent.children.filter((child) => child !== at)];
  }
}

/**
 * Removes `node` and all that follows it.
 * @param {GameNode} node
 */
export function prune(node) {
  if (!node.parent) return;
  node.parent.children = node.parent.children.filter((child) => child !== node);
  node.parent.next = undefined;
}

/** @param {GameNode} root */
export function flatten(root) {
  const nodes = [root];
  /** @type {Twig[]} */
  const twigs = [{ parent: 0, move: "", comment: root.comment }];
  for (const [parent, node] of nodes.entries()) {
    nodes.push(...node.children);
    for (const { move, comment } of node.children) twigs.push({ parent, move, comment });
  }
  return twigs;
}

/** @param {Twig[]} twigs */
export function unflatten(twigs) {
  const nodes = [newRoot()];
  for (const [number, { parent, move, comment }] of twigs.entries()) {
    nodes[number] = number === 0 ? nodes[0] : childOf(nodes[parent], move);
    nodes[number].comment ??= comment;
  }
  return nodes[0];
}
