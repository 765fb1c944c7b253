// The report's data, and the unpacking of a game's replay.

import { byId } from "../../../web/dom.js";

/** @type {MatchReport} */
export const report = JSON.parse(byId("data").textContent ?? "");

/** How many games have each number. Those of a pool's matches repeat. @type {Map<number, number>} */
const namesakes = new Map();

export const matchGames = report.games.map(([number, round, seats, halfPoints, kind, plies], index) => {
  const [termination, isFault] = report.terminations[kind];
  const players = seats.map((seat) => report.names[seat]);
  const place = (namesakes.get(number) ?? 0) + 1;
  namesakes.set(number, place);
  const key = place > 1 ? `${number}.${place}` : String(number);
  return { index, key, number, round, players, halfPoints, termination, isFault, plies };
});

/** @typedef {(typeof matchGames)[number]} MatchGame */

export const RESULTS = ["0–1", "½–½", "1–0"];

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @param {number} number */
export const signed = (number, digits = 0) => {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
};

/** @type {Map<number, Promise<Batch>>} */
const unpacked = new Map();

/** @param {number} number */
function batch(number) {
  if (!unpacked.has(number)) {
    const bytes = Uint8Array.from(atob(report.batches[number]), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(number, new Response(stream).json());
  }
  return /** @type {Promise<Batch>} */ (unpacked.get(number));
}

/**
 * @param {MatchGame} game
 * @returns {Promise<Replay>}
 */
export async function replayOf({ index }) {
  const { values, games } = await batch(Math.floor(index / report.batchSize));
  const game = games[index % report.batchSize];
  /** @type {Shape[]} */
  let shapes = [];
  const positions = game.frames.map(([caption, ...edits]) => {
    const before = [...shapes];
    // An edit keeps a run of shapes, drops one, or inserts a shape.
    shapes = edits.flatMap((edit) => {
      const [kind, number] = [edit % 3, Math.floor(edit / 3)];
      if (kind === 2) return [/** @type {Shape} */ (values[number])];
      const run = before.splice(0, number);
      return kind === 0 ? run : [];
    });
    return { caption: /** @type {Caption} */ (values[caption]), shapes };
  });
  return { ...game, positions };
}
