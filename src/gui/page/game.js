// One game: its moves and variations with their clocks, results and review, and the position shown.

import { afterMove, fullTime } from "./timing.js";
import {
  childOf,
  favour,
  flatten,
  lastOf,
  lineThrough,
  movesOf,
  nodesOf,
  pathTo,
  unflatten,
} from "./tree.js";

export class Game {
  /** @param {StoredGame} stored */
  constructor(stored) {
    const { spec, start, sides, tree, at, ply, names, isRenamed, about, control } = stored;
    const { edits = 0, savedEdits = 0 } = stored;
    const nodes = unflatten(tree);
    this.spec = spec;
    this.start = start;
    /** How many sides take turns. */
    this.sides = sides;
    /** The players' names, from a record or a tournament. */
    this.names = names ?? [];
    /** Whether the names have been edited, and replace those of the record. */
    this.isRenamed = isRenamed;
    /** What the record that it came from says about it. */
    this.about = about;
    this.control = control;
    /** How often it has been changed, and how often that was when it was last saved. */
    this.edits = edits;
    this.savedEdits = savedEdits;
    this.root = nodes[0];
    this.node = this.root;
    this.#show(at === undefined ? lastOf(this.root) : nodes[at], ply);
  }

  /**
   * A game without variations.
   * @param {Setup} setup
   * @param {Scene} scene That of its last position, which spells the moves as the game does.
   */
  static ofLine({ spec, start, ply, names, control, verdict, marked }, { moves, turn, sides }) {
    const tree = [{ parent: 0, move: "", turn: (turn + moves.length) % sides.length }];
    const clock = sides.length > 1 ? control : undefined;
    const game = new Game({ spec, start, sides: sides.length, tree, names, control: clock });
    game.#show(Object.assign(moves.reduce(childOf, game.root), { verdict, marked }), ply);
    return game;
  }

  /**
   * Shows a position of the line that ends at `last`.
   * @param {GameNode} last
   * @param {number} [ply]
   */
  #show(last, ply = last.ply) {
    favour(last);
    this.node = pathTo(last)[ply] ?? last;
  }

  /** @returns {StoredGame} */
  stored() {
    const { spec, start, sides, names, isRenamed, about, control, edits, savedEdits, root, node, line } =
      this;
    const at = nodesOf(root).indexOf(line[line.length - 1]);
    const tree = flatten(root);
    return {
      spec,
      start,
      sides,
      tree,
      at,
      ply: node.ply,
      names,
      isRenamed,
      about,
      control,
      edits,
      savedEdits,
    };
  }

  get isUnsaved() {
    return this.edits !== this.savedEdits;
  }

  /** The position shown, with what led to it and what redo leads to. */
  get line() {
    return lineThrough(this.node);
  }

  /** Each side's name, or else that of the engine that moved for it on the main line. */
  get players() {
    const byEngines = pathTo(lastOf(this.root)).filter((node) => node.engine);
    const engineOf = (/** @type {number} */ side) =>
      byEngines.findLast(({ parent }) => parent && this.turnAt(parent) === side)?.engine;
    return [0, 1].map((side) => this.names[side] || (engineOf(side) ?? ""));
  }

  /** @returns {Position} */
  positionOf(node = this.node, /** @type {string[]} */ further = []) {
    const path = pathTo(node);
    const from = Math.max(
      0,
      path.findLastIndex((step) => step.fen),
    );
    const moves = [...movesOf(path.slice(from)), ...further];
    return { spec: this.spec, start: path[from].fen ?? this.start, moves };
  }

  /** @param {GameNode} node */
  turnAt(node) {
    // Only in a record can a side move twice.
    let known = this.about ? node : this.root;
    while (known.turn === undefined && known.parent) known = known.parent;
    return ((known.turn ?? 0) + node.ply - known.ply) % this.sides;
  }

  /**
   * What is left on both sides' clocks at a position.
   * @param {GameNode} node
   */
  timesAt(node) {
    const full = this.control ? fullTime(this.control) : 0;
    let times = [full, full];
    for (const step of pathTo(node)) {
      times = step.times ?? times;
      if (step.spent) times = times.with(this.turnAt(step), times[this.turnAt(step)] - step.spent);
    }
    return times;
  }

  /**
   * Charges the move from one position to the next to its side. Taking it back returns the time.
   * @param {GameNode} from
   * @param {GameNode} to
   */
  pressClock(from, to) {
    if (!this.control) return;
    const mover = this.turnAt(from);
    const times = this.timesAt(from);
    to.times = from.parent ? times.with(mover, afterMove(this.control, times[mover])) : times;
    from.spent = to.spent = undefined;
  }

  /**
   * The position after `moves`, of which those that are new are added.
   * @param {GameNode} from
   * @param {string[]} moves
   */
  extend(from, moves) {
    return moves.reduce((parent, move) => {
      const known = parent.children.length;
      const child = childOf(parent, move);
      this.edits += parent.children.length - known;
      return child;
    }, from);
  }

  /**
   * Makes the line to `node` the main line. If it goes on past a result, that result is void.
   * @param {GameNode} node
   */
  promote(node) {
    for (let at = node; at.parent; at = at.parent) {
      const { parent } = at;
      if (parent.children[0] === at && !parent.verdict) continue;
      parent.children = [at, ...parent.children.filter((child) => child !== at)];
      parent.verdict = undefined;
      this.edits += 1;
    }
  }

  /**
   * Removes `node` and all that follows it.
   * @param {GameNode} node
   */
  prune(node) {
    if (!node.parent) return;
    node.parent.children = node.parent.children.filter((child) => child !== node);
    node.parent.next = undefined;
    this.edits += 1;
  }

  /**
   * @param {GameNode} node
   * @param {string} comment
   */
  setComment(node, comment) {
    Object.assign(node, { comment, isCommented: true });
    this.edits += 1;
  }

  get isReviewed() {
    return nodesOf(this.root).some((node) => node.review);
  }

  dropReview() {
    for (const node of nodesOf(this.root)) node.review = undefined;
  }

  /** @param {string[]} names */
  rename(names) {
    this.names = names;
    this.isRenamed = true;
    this.#outdate(["Black", "White"]);
  }

  /**
   * Gives the main line another result, or none.
   * @param {Verdict | undefined} verdict
   */
  setResult(verdict) {
    lastOf(this.root).verdict = verdict;
    if (this.about) this.about.end = -1;
    this.#outdate(["Result"]);
  }

  /**
   * Counts an edit that makes these rows of the record's information outdated.
   * @param {string[]} headings
   */
  #outdate(headings) {
    const { about } = this;
    if (about) about.information = about.information.filter(([heading]) => !headings.includes(heading));
    this.edits += 1;
  }

  /**
   * Changes the result or the dead stones of the position shown.
   * @param {Pick<GameNode, "verdict" | "marked">} fields
   */
  amend(fields) {
    Object.assign(this.node, fields);
    this.edits += 1;
  }
}
