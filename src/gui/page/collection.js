// The document that a tab works on: one game, or a file's games with the changes to each.

import { Game } from "./game.js";

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Collection {
  /** Its key in the browser's storage. */
  id = newId();
  /** The games that were left with changes or a review, by number. @type {Map<number, StoredGame>} */
  others = new Map();
  /** The last one played. It passes on to the next collection. @type {Tournament | undefined} */
  tournament;

  /**
   * @param {Game} game The one on the table.
   * @param {RecordFile} [file] It stays as it was read. The changes are applied when it is saved.
   * @param {number} [number] The game's number in the file.
   */
  constructor(game, file, number = 1) {
    this.game = game;
    this.file = file;
    this.number = number;
  }

  /**
   * @param {string} id
   * @param {Parts} parts
   */
  static restored(id, { games: { game, number, others }, file, tournament }) {
    return Object.assign(new Collection(new Game(game), file, number), { id, others, tournament });
  }

  /** @returns {Pick<Parts, "games" | "file" | "tournament">} */
  stored() {
    const { game, number, others, file, tournament } = this;
    return { games: { game: game.stored(), number, others }, file, tournament };
  }

  get isUnsaved() {
    return this.game.isUnsaved || [...this.others.values()].some((game) => game.edits !== game.savedEdits);
  }

  /** Whether there is nothing in it to come back to. */
  get isBlank() {
    return !this.file && !this.game.start && this.game.root.children.length === 0;
  }

  /**
   * Goes on to another game of the file.
   * @param {number} number
   * @param {Game} asRead That game as the file has it.
   */
  turnTo(number, asRead) {
    const { game, others } = this;
    if (game.edits > 0 || game.isReviewed) others.set(this.number, game.stored());
    const stored = others.get(number);
    others.delete(number);
    this.game = stored ? new Game(stored) : asRead;
    this.number = number;
  }

  /** Copies of the game on the table and of each that differs from the file, in the file's order. */
  gamesToWrite() {
    const edited = [...this.others].filter(([, game]) => game.edits || game.tree.some((node) => node.review));
    edited.push([this.number, this.game.stored()]);
    edited.sort(([one], [other]) => one - other);
    return new Map(edited.map(([number, stored]) => [number, new Game(stored)]));
  }

  /**
   * A change that was made while they were being written stays unsaved.
   * @param {Map<number, Game>} written
   */
  markSaved(written) {
    for (const [number, { edits }] of written) {
      const game = number === this.number ? this.game : this.others.get(number);
      if (game) game.savedEdits = edits;
    }
  }
}
