// A game as a link: the line on the board, its result, the players and the time control.

import { catalogue } from "./catalogue.js";
import { newSeat } from "./seats.js";
import { MODES, table } from "./table.js";
import { readControl, writeControl } from "./timing.js";

/** @type {Verdict["how"][]} */
const ENDINGS = ["resigned", "counted", "recorded", "time"];

/** @param {string} text */
function readSeat(text) {
  const [strategy, level, plies] = text.split(":");
  if (!catalogue.strategies.includes(strategy)) return newSeat(true);
  const depth = /^([1-9]\d?|1[01]\d|120)$/.test(plies) ? Number(plies) : undefined;
  return { human: false, strategy, level: /^(1?\d|20)$/.test(level) ? Number(level) : 20, depth };
}

/** @param {Seat} seat */
const writeSeat = ({ human, strategy, level, depth }) =>
  human ? "human" : [strategy, level, ...(depth ? [depth] : [])].join(":");

/** @returns {Setup | undefined} */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const list = (/** @type {string} */ name) => fields.get(name)?.split(",").filter(Boolean);
  const spec = fields.get("game");
  if (!spec) return undefined;
  const [ending, winner, margin] = list("end") ?? [];
  const how = ENDINGS.find((known) => known === ending);
  return {
    spec,
    start: fields.get("fen"),
    moves: list("moves") ?? [],
    ply: fields.has("ply") ? Number(fields.get("ply")) : undefined,
    seats: list("players")?.map(readSeat),
    mode: MODES.find((mode) => mode === fields.get("mode")),
    control: readControl(fields.get("clock")),
    isPaused: fields.has("paused"),
    flip: fields.has("flip") ? fields.get("flip") !== "0" : undefined,
    layers: list("show"),
    marked: list("marked"),
    verdict: how && { how, winner: ["0", "1"].includes(winner) ? Number(winner) : null, margin },
  };
}

/** The link to what the board shows. */
export function currentLink() {
  const game = table.shownGame;
  const { line } = game;
  // A tournament's game is there to be replayed, and not to be played on by the table's engines.
  /** @type {View} */
  const view = game === table.exhibit ? { seats: [true, true].map(newSeat) } : table.view;
  const last = line[line.length - 1];
  // A link holds one start, the moves since and one result. So it ends at a result, and before a
  // record sets up the next start.
  const end = line.slice(game.node.ply).find((node) => node.verdict ?? line[node.ply + 1]?.fen) ?? last;
  const { start, moves } = game.positionOf(end);
  const { verdict } = end;
  const fields = {
    game: game.spec,
    fen: start,
    moves: moves.join(",") || null,
    ply: game.node === end ? null : game.positionOf().moves.length,
    players: view.seats?.map(writeSeat),
    mode: view.mode === "play" ? null : view.mode,
    clock: game.control && writeControl(game.control),
    flip: view.flip || table.isSecondAlone ? Number(view.flip ?? false) : null,
    show: view.layers?.join(",") || null,
    marked: end.marked,
    end: verdict && [verdict.how, verdict.winner ?? "draw", ...(verdict.margin ? [verdict.margin] : [])],
    paused: view.isPaused && game.node === last ? 1 : null,
  };
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(String(value)).replace(/%(3A|2C|3D|2F|40|2B)/g, decodeURIComponent);
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return new URL(`#${given.map(([name, value]) => `${name}=${readable(value)}`).join("&")}`, location.href)
    .href;
}
