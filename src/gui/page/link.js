// The game in the URL. The history's entry also keeps the variations, so that a reload does.

import { catalogue } from "./catalogue.js";
import { MODES, newSeat, table } from "./table.js";
import { readControl, writeControl } from "./timing.js";
import { flatten, nodesOf } from "./tree.js";

/** Browsers limit how often the URL may change: here to a burst, and then one change an interval. */
const [BURST, INTERVAL_MS] = [12, 400];
/** @type {Verdict["how"][]} */
const ENDINGS = ["resigned", "counted", "recorded", "time"];
/** The changes of the URL that still count against the burst. */
let recent = 0;
/** The state and the URL that wait for their turn. @type {[object, string, string] | undefined} */
let due;
/** The game that the history's present entry holds. @type {GameNode | undefined} */
let written;
/** The URL that the page last read or wrote. */
let known = location.href;

/** A link or Back changes the history's entry a moment before `hashchange` tells of it. */
const isLeaving = () => location.href !== known;

/** @param {string} text */
function readSeat(text) {
  const [strategy, level] = text.split(":");
  if (!catalogue.strategies.includes(strategy)) return newSeat(true);
  return { human: false, strategy, level: /^(1?\d|20)$/.test(level) ? Number(level) : 20 };
}

/** @returns {Setup | undefined} */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const list = (/** @type {string} */ name) => fields.get(name)?.split(",").filter(Boolean);
  const spec = fields.get("game");
  if (!spec) return undefined;
  const [ending, winner] = list("end") ?? [];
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
    verdict: how && { how, winner: ["0", "1"].includes(winner) ? Number(winner) : null },
    ...history.state,
  };
}

export function currentLink() {
  const line = table.line;
  const last = line[line.length - 1];
  // A link holds one start, the moves since and one result. So it ends at a result, and before a
  // record sets up the next start.
  const end = line.slice(table.node.ply).find((node) => node.verdict ?? line[node.ply + 1]?.fen) ?? last;
  const { start, moves } = table.positionOf(end);
  const fields = {
    game: table.spec,
    fen: start,
    moves: moves.join(",") || null,
    ply: table.node === end ? null : table.positionOf().moves.length,
    players: table.seats.map((seat) => (seat.human ? "human" : `${seat.strategy}:${seat.level}`)),
    mode: table.mode === "play" ? null : table.mode,
    clock: table.control && writeControl(table.control),
    flip: table.flip || table.isSecondAlone ? Number(table.flip) : null,
    show: table.layers.join(",") || null,
    marked: end.marked,
    end: end.verdict && [end.verdict.how, end.verdict.winner ?? "draw"],
    paused: table.isLive || table.node !== last ? null : 1,
  };
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(String(value)).replace(/%(3A|2C|3D|2F|40|2B)/g, decodeURIComponent);
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return new URL(`#${given.map(([name, value]) => `${name}=${readable(value)}`).join("&")}`, location.href)
    .href;
}

function write() {
  if (!due || isLeaving()) return;
  history.replaceState(...due);
  [due, recent, known] = [undefined, recent + 1, location.href];
}

/** A new game gets an entry of its own, so that the last one is not lost. */
function keepState() {
  if (isLeaving()) return;
  const { root, node, names, record, start, line } = table;
  const at = nodesOf(root).indexOf(line[line.length - 1]);
  const state = {
    tree: flatten(root),
    names,
    record,
    start,
    moves: [],
    at,
    ply: node.ply,
    marked: undefined,
  };
  if (written && written !== root && written.children.length > 0) {
    write();
    history.pushState(state, "", currentLink());
    known = location.href;
  }
  [due, written] = [[state, "", currentLink()], root];
  if (recent < BURST) write();
}

/** Keeps the clocks' time, unless the history has moved on to another game. */
export function keepTime() {
  if (written === table.root) keepState();
}

export function keepLink() {
  table.onChange(keepState);
  setInterval(() => {
    recent = Math.max(0, recent - 1);
    write();
  }, INTERVAL_MS);
  addEventListener("hashchange", () => {
    [due, written, known] = [undefined, undefined, location.href];
    const setup = readLink();
    if (setup) table.load(setup);
  });
}
