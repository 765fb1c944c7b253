// The tree of a game's moves and variations.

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
 * Where the line goes on. A result ends it, and any move after that is a variation.
 * @param {GameNode} node
 * @returns {GameNode | undefined}
 */
export const sequelOf = (node) => (node.verdict ? undefined : node.children[0]);

/**
 * The path to `node`, and on as redo would go.
 * @param {GameNode} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let at = node.next ?? sequelOf(node); at; at = at.next ?? sequelOf(at)) line.push(at);
  return line;
}

/**
 * The end of the main line.
 * @param {GameNode} root
 */
export function lastOf(root) {
  let last = root;
  for (let at = sequelOf(root); at; at = sequelOf(at)) last = at;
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
 * Every node, each after its parent.
 * @param {GameNode} root
 */
export function nodesOf(root) {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  return nodes;
}

/**
 * @param {GameNode} root
 * @returns {FlatNode[]}
 */
export function flatten(root) {
  const nodes = nodesOf(root);
  const places = new Map(nodes.map((node, place) => [node, place]));
  return nodes.map(({ parent, ply: _ply, children: _children, next: _next, owners: _owners, ...fields }) => ({
    ...fields,
    parent: places.get(parent ?? root) ?? 0,
  }));
}

/**
 * The nodes in the same order.
 * @param {FlatNode[]} flat
 */
export function unflatten(flat) {
  /** @type {GameNode[]} */
  const nodes = [];
  for (const [place, fields] of flat.entries()) {
    const parent = place === 0 ? null : nodes[fields.parent];
    nodes[place] = { ...fields, ply: parent ? parent.ply + 1 : 0, parent, children: [] };
    parent?.children.push(nodes[place]);
  }
  return nodes;
}
