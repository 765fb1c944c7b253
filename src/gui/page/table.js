// The game on the table: its tree, the position shown, who plays, and the engine's scene of it.

import { Connection } from "./connection.js";
import { server } from "./server.js";
import { settings } from "./settings.js";
import { afterMove, fullTime } from "./timing.js";
import { complain, hush, reason, tell } from "./toast.js";
import { favour, grow, lineThrough, movesOf, newRoot, pathTo, promote, prune, unflatten } from "./tree.js";

/** It never searches, so it always answers at once. */
export const rules = new Connection("rules");

/** @type {Mode[]} */
export const MODES = ["play", "analyse", "tournament"];

/**
 * @param {boolean} human
 * @returns {Seat}
 */
export const newSeat = (human) => ({ human, strategy: "auto", level: settings.level });

class Table {
  spec = "";
  /** @type {string | null} */
  start = null;
  root = newRoot();
  node = this.root;
  /** @type {Scene | undefined} */
  scene;
  seats = [newSeat(true), newSeat(false)];
  /** The players' names, from a record. @type {string[]} */
  names = [];
  /** The file that the game came from. @type {OpenRecord | undefined} */
  record;
  /** @type {Mode} */
  mode = "play";
  /** @type {TimeControl | undefined} */
  control;
  /** The position that is being set up. The game waits meanwhile. @type {Draft | undefined} */
  draft;
  /** Whether the clock runs, and an engine moves when it is its turn. */
  isLive = true;
  flip = false;
  /** @type {string[]} */
  layers = [];
  /** @type {Spot | undefined} */
  angles;

  /** Lets the clock take the time that has passed. */
  beforeMove = () => {};

  #firstTurn = 0;
  #isStale = false;
  /** @type {Promise<string | void>} */
  #queue = Promise.resolve();
  /** @type {((scene: Scene) => void)[]} */
  #listeners = [];

  /** @param {(scene: Scene) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  announce() {
    const scene = this.scene;
    if (scene && !this.#isStale) for (const listener of this.#listeners) listener(scene);
  }

  /**
   * Runs `task` after those before it. If it fails, that is shown, and the reason is given back.
   * @param {() => Promise<void>} task
   */
  #inTurn(task) {
    this.#queue = this.#queue.then(task).catch((error) => {
      complain(error);
      return reason(error);
    });
    return this.#queue;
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

  /**
   * Which stones are dead, in a scene's words: those that people have marked, or else a guess.
   * @param {{ marked?: string[] }} node
   */
  markingOf({ marked }) {
    if (marked) return [`marked=${marked}`];
    return this.mayMark ? ["guess"] : [];
  }

  /** The scene after `further` moves, as the viewer has set the board up. */
  look(/** @type {string[]} */ further = [], /** @type {string[]} */ extra = []) {
    const [{ draft }, { owners }] = [this, this.node];
    const layers = [`show=${this.layers}`, further.length === 0 && owners && `owners=${owners}`];
    const words = [
      this.flip && "flip",
      this.angles && `angles=${this.angles}`,
      ...(this.layers.length > 0 && !draft ? layers : []),
      ...(draft
        ? [`edit=${draft.tool}`, ...draft.changes]
        : this.markingOf(further.length > 0 ? {} : this.node)),
    ];
    return rules.scene(this.positionOf(this.node, further), [
      ...words.filter((word) => typeof word === "string"),
      ...extra,
    ]);
  }

  /** Asks for the scene again. Calls that come faster than the answers share one. */
  refresh() {
    if (this.#isStale) return this.#queue;
    this.#isStale = true;
    return this.#inTurn(async () => {
      this.#isStale = false;
      this.scene = await this.look();
      this.announce();
    });
  }

  /**
   * Begins, changes or ends the setting up of a position. If the engine refuses, the draft stays.
   * @param {(draft: Draft | undefined) => Draft | undefined} change
   */
  redraft(change) {
    if (server.isLost) return;
    this.#inTurn(async () => {
      const before = this.draft;
      hush();
      try {
        this.draft = change(before);
        this.scene = await this.look();
      } catch (error) {
        this.draft = before;
        complain(error);
      }
      this.announce();
    });
  }

  /**
   * Puts another game on the table. If the engine refuses it, the old one stays.
   * @param {Setup} setup
   */
  load(setup) {
    return this.#inTurn(async () => {
      const { moves, turn, sides, layers, ends } = await rules.scene(
        setup,
        setup.marked && this.markingOf(setup),
      );
      hush();
      [this.spec, this.start, this.names] = [setup.spec, setup.start, setup.names ?? []];
      this.#firstTurn = (turn + moves.length) % sides.length;
      const nodes = unflatten(setup.tree ?? []);
      [this.root, this.record] = [nodes[0], setup.record];
      const last =
        setup.at === undefined
          ? Object.assign(grow(this.root, moves), { verdict: setup.verdict, marked: setup.marked })
          : nodes[setup.at];
      favour(last);
      this.node = pathTo(last)[setup.ply ?? last.ply] ?? last;
      this.seats = [0, 1].map((side) => setup.seats?.[side] ?? this.seats[side]);
      this.mode = setup.mode ?? "play";
      this.control = sides.length > 1 ? setup.control : undefined;
      this.isLive = this.node.children.length === 0 && !setup.isPaused;
      this.flip = setup.flip ?? (ends && this.isSecondAlone);
      this.layers = layers.map(({ name }) => name).filter((name) => setup.layers?.includes(name));
      [this.angles, this.draft] = [setup.angles, undefined];
      this.scene = await this.look();
      this.announce();
    });
  }

  /**
   * Both sides' time at a position.
   * @param {GameNode} node
   */
  timesAt(node) {
    const full = this.control ? fullTime(this.control) : 0;
    return pathTo(node).findLast((step) => step.times)?.times ?? [full, full];
  }

  get line() {
    return lineThrough(this.node);
  }

  /** @param {GameNode} node */
  turnAt(node) {
    let known = this.record ? node : this.root;
    while (known.turn === undefined && known.parent) known = known.parent;
    return ((known.turn ?? this.#firstTurn) + node.ply - known.ply) % (this.scene?.sides.length ?? 2);
  }

  /** @param {GameNode} node */
  isHumanAt(node) {
    return this.mode !== "play" || this.seats[this.turnAt(node)].human;
  }

  get hasHuman() {
    return this.seats.slice(0, this.scene?.sides.length).some((seat) => seat.human);
  }

  /** Whether the only person plays the second side. */
  get isSecondAlone() {
    return this.seats[1].human && !this.seats[0].human;
  }

  /** Between engines, the rules count every stone as alive. */
  get mayMark() {
    return this.mode !== "play" || this.hasHuman;
  }

  get isMarking() {
    return Boolean(this.scene?.marking) && this.mayMark && !this.node.verdict;
  }

  get isOver() {
    return Boolean(this.scene?.result ?? (this.mode === "play" && this.node.verdict));
  }

  get isPlaying() {
    return this.mode === "play" && !this.draft && !this.isOver;
  }

  get awaitsHuman() {
    return this.mode !== "tournament" && !this.draft && !this.isOver && this.isHumanAt(this.node);
  }

  get awaitsEngine() {
    return this.isPlaying && !this.isHumanAt(this.node);
  }

  /**
   * Plays a move, or says why it cannot be played. An engine names the node that it has thought about.
   * @param {string} move
   * @param {GameNode} [thoughtAbout]
   */
  play(move, thoughtAbout) {
    // A person's move would wait, and then fall on a position that they have not seen.
    if (server.isLost && !thoughtAbout) return Promise.resolve();
    return this.#inTurn(async () => {
      const from = this.node;
      if (thoughtAbout ? thoughtAbout !== from || !this.awaitsEngine : !this.awaitsHuman) return;
      const scene = await this.look([move]).catch((error) =>
        tell(reason(error).replace(/^move \d+: /, ""), "trouble"),
      );
      this.beforeMove();
      if (!scene || this.node !== from || this.isOver) return;
      if (!thoughtAbout) hush();
      this.node = grow(from, scene.moves.slice(this.positionOf(from).moves.length));
      favour(this.node);
      // A move that is played again goes on afresh.
      if (["resigned", "time"].includes(this.node.verdict?.how ?? "")) this.node.verdict = undefined;
      if (this.control && this.mode === "play") {
        const [mover, times] = [this.turnAt(from), this.timesAt(from)];
        this.node.times = from.parent ? times.with(mover, afterMove(this.control, times[mover])) : times;
      }
      // A move that is tried in a record is a variation.
      if (this.mode === "play" && !this.record) promote(this.node);
      // A pause that was asked for as the engine moved still holds.
      [this.scene, this.isLive] = [scene, !thoughtAbout || this.isLive];
      this.announce();
    });
  }

  /** @param {GameNode | null | undefined} node */
  goTo(node) {
    if (!node || server.isLost) return;
    favour(node);
    // Two engines that were stopped wait to be told.
    [this.node, this.isLive] = [node, node.children.length === 0 && (this.hasHuman || this.isLive)];
    hush();
    this.refresh();
  }

  /**
   * Undo for −1 and redo for 1. Against an engine it goes on to a person's turn.
   * @param {number} way
   */
  step(way) {
    const line = this.line;
    let ply = this.node.ply + way;
    if (line[ply] && line[ply + way] && this.hasHuman && !this.isHumanAt(line[ply])) ply += way;
    if (way < 0 && this.mode === "play" && this.node.verdict?.how === "resigned") this.conclude(undefined);
    else this.goTo(line[ply]);
  }

  /** @param {Verdict | undefined} verdict */
  conclude(verdict) {
    this.node.verdict = verdict;
    this.node.marked = this.scene?.marking?.marked;
    this.announce();
  }

  /** @param {string} name */
  toggleMark(name) {
    if (server.isLost) return;
    const marked = this.node.marked ?? this.scene?.marking?.marked ?? [];
    this.node.marked = marked.includes(name) ? marked.filter((other) => other !== name) : [...marked, name];
    this.refresh();
  }

  /**
   * Deletes the last moves up to here, and all after them.
   * @param {number} count
   */
  takeBack(count) {
    const first = pathTo(this.node)[Math.max(1, this.node.ply + 1 - count)];
    if (!first || server.isLost) return;
    prune(first);
    this.goTo(first.parent);
    this.isLive ||= this.hasHuman;
  }
}

export const table = new Table();
