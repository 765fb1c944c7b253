// The table: the collection that is open, who plays, how it is viewed, and the engine's scene of it.

import { Collection } from "./collection.js";
import { Connection } from "./connection.js";
import { Game } from "./game.js";
import { describeSeat, newSeat } from "./seats.js";
import { server } from "./server.js";
import { settings } from "./settings.js";
import { complain, hush, reason, tell } from "./toast.js";
import { LOST } from "./transport.js";
import { favour, nodesOf, pathTo } from "./tree.js";

/** @typedef {{ collection: Collection, view: View }} Work */

/** It never searches, so it always answers at once. */
export const rules = new Connection("rules", { searches: false });

/** @type {Mode[]} */
export const MODES = ["play", "analyse", "tournament"];

/**
 * Which stones are dead, in a scene's words: those that people have marked, or else a guess.
 * @param {{ marked?: string[] }} node
 */
export const markingOf = ({ marked }) => (marked ? [`marked=${marked}`] : ["guess"]);

/**
 * A new collection with the game of `setup`, if the engine accepts that.
 * @param {Setup} setup
 * @returns {Promise<Work>}
 */
export async function workOf(setup) {
  const game = Game.ofLine(setup, await rules.scene(setup, setup.marked && markingOf(setup)));
  // A link does not say who made each move, but in play that was the side's player.
  for (const node of (setup.mode ?? "play") === "play" ? game.line : []) {
    const seat = node.parent && setup.seats?.[game.turnAt(node.parent)];
    if (seat && !seat.human) node.engine = describeSeat(seat);
  }
  return { collection: new Collection(game), view: setup };
}

class Table {
  collection = new Collection(new Game({ spec: "", start: null, sides: 2, tree: [{ parent: 0, move: "" }] }));
  /** @type {Scene | undefined} */
  scene;
  seats = [newSeat(true), newSeat(false)];
  /** @type {Mode} */
  mode = "play";
  /** The position that is being set up. The game waits meanwhile. @type {Draft | undefined} */
  draft;
  /** A tournament's game, while that has the board. @type {Game | undefined} */
  exhibit;
  /** Whether the clock runs, and an engine moves when it is its turn. */
  isLive = true;
  flip = false;
  /** @type {string[]} */
  layers = [];
  /** @type {Spot | undefined} */
  angles;

  #isStale = false;
  /** @type {Promise<string | void>} */
  #queue = Promise.resolve();
  /** @type {((scene: Scene) => void)[]} */
  #listeners = [];

  get game() {
    return this.collection.game;
  }

  get spec() {
    return this.game.spec;
  }

  get root() {
    return this.game.root;
  }

  get node() {
    return this.game.node;
  }

  /** The game that the board shows, which is the one to save or to link to. */
  get shownGame() {
    const { scene, game } = this;
    if (!scene?.editor) return this.exhibit ?? game;
    return Game.ofLine({ spec: game.spec, start: scene.fen, moves: [], control: game.control }, scene);
  }

  /** @returns {View} */
  get view() {
    const { seats, mode, isLive, flip, angles, layers, draft } = this;
    return { seats, mode, isPaused: !isLive, flip, angles, layers, draft };
  }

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

  /** The scene after `further` moves, as the viewer has set the board up. */
  look(/** @type {string[]} */ further = [], /** @type {string[]} */ extra = []) {
    return this.#sceneOf(this.draft, further, extra);
  }

  /** The same from another position of the game. */
  lookFrom(/** @type {GameNode} */ node, /** @type {string[]} */ further = []) {
    return this.#sceneOf(undefined, further, [], node);
  }

  /**
   * @param {Draft | undefined} draft
   * @param {string[]} further
   * @param {string[]} extra
   */
  #sceneOf(draft, further = [], extra = [], node = this.node) {
    const { owners } = node;
    const layers = [`show=${this.layers}`, further.length === 0 && owners && `owners=${owners}`];
    const words = [
      this.flip && "flip",
      this.angles && `angles=${this.angles}`,
      ...(this.layers.length > 0 && !draft ? layers : []),
      ...(draft ? [`edit=${draft.tool}`, ...draft.changes] : markingOf(further.length > 0 ? {} : node)),
    ];
    return rules.scene(this.game.positionOf(node, further), [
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
   * Begins, changes or ends the setting up of a position. If the engine refuses, the draft stays,
   * and the reason is given back.
   * @param {(draft: Draft | undefined) => Draft | undefined} change
   */
  redraft(change) {
    if (server.isLost) return Promise.resolve(LOST);
    return this.#inTurn(async () => {
      const draft = change(this.draft);
      hush();
      if (draft === this.draft) return;
      this.scene = await this.#sceneOf(draft);
      this.draft = draft;
      this.announce();
    });
  }

  /**
   * Puts other work on the table. If there is none, or the engine refuses it, the old stays.
   * @param {() => Promise<Work | undefined>} prepare
   * @param {AbortSignal} [signal] Calls it off while it waits for the server.
   */
  replace(prepare, signal) {
    return this.#inTurn(async () => {
      const work = await prepare();
      if (!work) return;
      const { collection, view } = work;
      const { layers, ends } = await rules.scene(collection.game.positionOf());
      if (signal?.aborted) return;
      hush();
      collection.tournament ??= this.collection.tournament;
      this.collection = collection;
      this.seats = [0, 1].map((side) => view.seats?.[side] ?? this.seats[side]);
      this.mode = view.mode ?? "play";
      this.isLive = this.node.children.length === 0 && !view.isPaused;
      this.flip = view.flip ?? (ends && this.isSecondAlone);
      this.layers = layers.map(({ name }) => name).filter((name) => view.layers?.includes(name));
      this.angles = view.angles;
      this.draft = view.draft;
      this.scene = await this.look();
      this.announce();
    });
  }

  /**
   * Starts a game that is in no file.
   * @param {Setup} setup
   * @param {AbortSignal} [signal]
   */
  load(setup, signal) {
    return this.replace(() => workOf(setup), signal);
  }

  /** @param {GameNode} node */
  isHumanAt(node) {
    return this.mode !== "play" || this.seats[this.game.turnAt(node)].human;
  }

  get showsAnalysis() {
    return !this.draft && (this.mode === "analyse" || (this.mode === "play" && settings.analysis));
  }

  get hasHuman() {
    return this.seats.slice(0, this.scene?.sides.length).some((seat) => seat.human);
  }

  /** Whether the only person plays the second side. */
  get isSecondAlone() {
    return this.seats[1].human && !this.seats[0].human;
  }

  /** Between engines, the stones that look dead are dead. */
  get mayMark() {
    return this.mode !== "play" || this.hasHuman;
  }

  /** How the players ended the game. In play that also holds for the moves that were tried after it. */
  get verdict() {
    return this.mode === "play" ? pathTo(this.node).find((step) => step.verdict)?.verdict : this.node.verdict;
  }

  get isMarking() {
    return Boolean(this.scene?.marking) && this.mayMark && !this.verdict;
  }

  get isOver() {
    return Boolean(this.scene?.result ?? (this.mode === "play" && this.verdict));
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
      const { game, node: from } = this;
      if (thoughtAbout ? thoughtAbout !== from || !this.awaitsEngine : !this.awaitsHuman) return;
      const scene = await this.look([move]).catch((error) =>
        tell(reason(error).replace(/^move \d+: /, ""), "trouble"),
      );
      if (!scene || this.node !== from || this.isOver) return;
      const mover = game.turnAt(from);
      if (this.mode === "play" && game.control && game.timesAt(from)[mover] <= 0)
        return this.conclude({ how: "time", winner: 1 - mover });
      if (!thoughtAbout) hush();
      const isEnginesOwn = Boolean(thoughtAbout) && !game.isUnsaved;
      const node = game.extend(from, scene.moves.slice(game.positionOf(from).moves.length));
      game.node = node;
      favour(node);
      if (this.mode === "play") {
        node.engine = thoughtAbout && describeSeat(this.seats[mover]);
        game.pressClock(from, node);
        // A move that is played again goes on afresh.
        if (node.verdict && node.verdict.how !== "recorded") game.amend({ verdict: undefined });
        // A move that is tried in a record is a variation.
        if (!this.collection.file) game.promote(node);
      }
      // A pause that was asked for as the engine moved still holds.
      this.isLive ||= !thoughtAbout;
      // The stones that were marked here before are marked still.
      this.scene = node.marked ? await this.look() : scene;
      if (isEnginesOwn || this.#hasEndedPlainly) this.#needNoSaving();
      this.announce();
    });
  }

  get #hasEndedPlainly() {
    const hasEnded = this.mode === "play" && this.isOver && !this.isMarking;
    return hasEnded && nodesOf(this.root).length === this.node.ply + 1;
  }

  /** A game that only engines have moved in, or that was simply played to its end, is left unasked. */
  #needNoSaving() {
    if (!this.collection.file) this.game.savedEdits = this.game.edits;
  }

  /** @param {GameNode | null | undefined} node */
  goTo(node) {
    if (!node || server.isLost) return;
    favour(node);
    // Two engines that were stopped wait to be told.
    this.isLive = node.children.length === 0 && (this.hasHuman || this.isLive);
    this.game.node = node;
    hush();
    this.refresh();
  }

  /**
   * Undo for −1 and redo for 1. Against an engine it goes on to a person's turn.
   * @param {number} way
   */
  step(way) {
    const { line } = this.game;
    let ply = this.node.ply + way;
    if (line[ply] && line[ply + way] && this.hasHuman && !this.isHumanAt(line[ply])) ply += way;
    if (way < 0 && this.mode === "play" && this.node.verdict?.how === "resigned") this.conclude(undefined);
    else this.goTo(line[ply]);
  }

  /** @param {Verdict | undefined} verdict */
  conclude(verdict) {
    this.game.amend({ verdict, marked: this.node.marked ?? this.scene?.marking?.marked });
    if (this.#hasEndedPlainly) this.#needNoSaving();
    this.announce();
  }

  /** @param {string} name */
  toggleMark(name) {
    if (server.isLost) return;
    const marked = this.node.marked ?? this.scene?.marking?.marked ?? [];
    this.game.amend({
      marked: marked.includes(name) ? marked.filter((other) => other !== name) : [...marked, name],
    });
    this.refresh();
  }

  /**
   * Deletes the last moves up to here, and all after them.
   * @param {number} count
   */
  takeBack(count) {
    const first = pathTo(this.node)[Math.max(1, this.node.ply + 1 - count)];
    if (!first || server.isLost) return;
    this.game.prune(first);
    this.goTo(first.parent);
    this.isLive ||= this.hasHuman;
  }
}

export const table = new Table();
