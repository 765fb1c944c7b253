// The tree of a game's moves and variations.

/** @returns {GameNode} */
export const newRoot = () => ({ move: "", ply: 0, parent: null, children: [] });

/**
 * The node after `move`, which is added if it is new.
 * @param {GameNode} parent
 * @param {string} move
 */
export function childOf(parent, move) {
  const known = parent.children.find((child) => child.move === move && !child.fen);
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

/** @param {GameNode[]} path The moves after its first node count. */
export const movesOf = (path) => path.slice(1).flatMap((node) => node.move || []);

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

/**
 * Every node, each after its parent.
 * @param {GameNode} root
 */
export function nodesOf(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/**
 * @param {GameNode} root
 * @returns {FlatNode[]}
 */
export function flatten(root) {
  const nodes = nodesOf(root);
  const places = new Map(nodes.map((node, place) => [node, place]));
  return nodes.map(({ parent, move, id, fen, turn, comment, marks, verdict, marked, times }) => {
    const place = places.get(parent ?? root) ?? 0;
    return { parent: place, move, id, fen, turn, comment, marks, verdict, marked, times };
  });
}

/**
 * The nodes in the same order.
 * @param {FlatNode[]} flat
 */
export function unflatten(flat) {
  const nodes = [newRoot()];
  for (const [place, fields] of flat.entries()) {
    const parent = place === 0 ? null : nodes[fields.parent];
    nodes[place] = { ...fields, ply: parent ? parent.ply + 1 : 0, parent, children: [] };
    parent?.children.push(nodes[place]);
  }
  return nodes;
}
