// The game in the URL. The history's entry also keeps the variations, so that a reload does.

import { catalogue } from "./catalogue.js";
import { MODES, newSeat, table } from "./table.js";
import { flatten, nodesOf } from "./tree.js";

/** Browsers limit how often the URL may change. */
const INTERVAL_MS = 350;
/** @type {Verdict["how"][]} */
const ENDINGS = ["resigned", "counted", "recorded"];
let timer = 0;
let isDue = false;
/** The game that the history's present entry holds. @type {GameNode | undefined} */
let written;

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
    flip: fields.has("flip"),
    layers: list("show"),
    marked: list("marked"),
    verdict: how && { how, winner: ["0", "1"].includes(winner) ? Number(winner) : null },
    ...history.state,
  };
}

export function currentLink() {
  const line = table.line;
  const last = line[line.length - 1];
  // A link holds one start and the moves since, so it ends before a record sets up the next one.
  const end = line.find((node) => node.ply > table.node.ply && node.fen)?.parent ?? last;
  const { start, moves } = table.positionOf(end);
  const fields = {
    game: table.spec,
    fen: start,
    moves: moves.join(",") || null,
    ply: table.node === end ? null : table.positionOf().moves.length,
    players: table.seats.map((seat) => (seat.human ? "human" : `${seat.strategy}:${seat.level}`)),
    mode: table.mode === "play" ? null : table.mode,
    flip: table.flip ? 1 : null,
    show: table.layers.join(",") || null,
    marked: end.marked,
    end: end.verdict && [end.verdict.how, end.verdict.winner ?? "draw"],
  };
  const readable = (/** @type {unknown} */ value) =>
    encodeURIComponent(String(value)).replace(/%(3A|2C|3D|2F|40|2B)/g, decodeURIComponent);
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return new URL(`#${given.map(([name, value]) => `${name}=${readable(value)}`).join("&")}`, location.href)
    .href;
}

/** A new game gets an entry of its own, so that the last one is not lost. */
function write() {
  const isNew = written && written !== table.root && written.children.length > 0;
  [isDue, written] = [false, table.root];
  const { root, node, names, record, start } = table;
  const place = record && {
    record,
    start,
    moves: [],
    at: nodesOf(root).indexOf(node),
    ply: undefined,
    marked: undefined,
  };
  history[isNew ? "pushState" : "replaceState"]({ tree: flatten(root), names, ...place }, "", currentLink());
}

function writeSoon() {
  isDue = true;
  if (timer && written === table.root) return;
  clearTimeout(timer);
  write();
  timer = setTimeout(() => {
    timer = 0;
    if (isDue) writeSoon();
  }, INTERVAL_MS);
}

export function keepLink() {
  table.onChange(writeSoon);
  addEventListener("hashchange", () => {
    [isDue, written] = [false, undefined];
    const setup = readLink();
    if (setup) table.load(setup);
  });
}
