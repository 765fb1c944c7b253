// One game: the board move by move, both engines' scores, and how it ended.

import { button, byId, capitalised, html, icon, typed } from "../../../web/dom.js";
import { drawPiece, drawShape } from "../../../web/shapes.js";
import { leaveGame, navigate } from "./address.js";
import { lineChart } from "./chart.js";
import { RESULTS, grouped, replayOf, report, signed } from "./data.js";

/** @typedef {import("./data.js").MatchGame} MatchGame */

const PLAY_MS = 450;
const viewer = typed("viewer", HTMLDialogElement);
const boardPicture = typed("board", SVGSVGElement);
const slider = html("input", { type: "range", min: 0, "aria-label": "Move" });

/** @type {{ game: MatchGame, replay: Replay } | undefined} */
let watched;
let ply = 0;
let timer = 0;
/** @type {WeakMap<Shape, Element>} */
const elements = new WeakMap();

/** What the engine said about the move of that index, unless it is of the opening. */
const noteOn = (/** @type {Replay} */ replay, /** @type {number} */ index) =>
  index < replay.opening ? undefined : replay.notes[index - replay.opening];

const moverOf = (/** @type {Replay} */ replay, /** @type {number} */ index) => replay.positions[index].caption[0];

/** @param {MoveNote} note */
function scoreText([, , cp, mate]) {
  if (mate !== null) return `${mate > 0 ? "+" : "−"}M${Math.abs(mate)}`;
  return cp === null ? "" : signed(cp / 100, 2);
}

/** The mover's winning chances less its losing chances. @param {MoveNote} note */
function advantage([, , cp, mate]) {
  if (mate !== null) return mate > 0 ? 1 : -1;
  return cp === null ? undefined : Math.tanh(cp / report.board.scale / 2);
}

/**
 * @param {MatchGame} game
 * @param {Replay} replay
 * @param {number} side
 */
function playerCard(game, replay, side) {
  const [turn, counters] = replay.positions[ply].caption;
  const last = replay.moves.findLastIndex((_, index) => index < ply && moverOf(replay, index) === side);
  const note = noteOn(replay, last);
  const thought = note && [note[1] === null ? "" : `depth ${note[1]}`, `${grouped(note[0])} ms`];
  const isActive = ply < replay.moves.length && turn === side;
  return html(
    "div",
    { class: `player card side-${side}`, "aria-current": isActive && "true" },
    drawPiece(report.board.sides[side].piece),
    html("strong", { title: game.players[side] }, game.players[side]),
    html("small", {}, counters[side] || report.board.sides[side].name),
    html("b", {}, (note && scoreText(note)) || "–"),
    html("small", {}, thought?.filter(Boolean).join(" · ") ?? ""),
  );
}

/** @param {number} wanted */
function goTo(wanted) {
  if (!watched) return;
  const { game, replay } = watched;
  ply = Math.max(0, Math.min(wanted, replay.moves.length));
  const drawn = replay.positions[ply].shapes.map((shape) => {
    if (!elements.has(shape)) elements.set(shape, drawShape(shape));
    return /** @type {Element} */ (elements.get(shape));
  });
  boardPicture.replaceChildren(...drawn);
  boardPicture.dataset.ply = slider.value = String(ply);
  byId("players").replaceChildren(playerCard(game, replay, 0), playerCard(game, replay, 1));
  byId("scores").style.setProperty("--at", `${(100 * ply) / Math.max(replay.moves.length, 1)}%`);
  const moves = byId("moves");
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = moves.querySelectorAll("button")[ply - 1];
  current?.setAttribute("aria-current", "true");
  moves.scrollTop = (current?.offsetTop ?? 0) - moves.clientHeight / 2;
  if (ply === replay.moves.length) stopPlaying();
}

const playButton = button({ class: "plain", "aria-label": "Play", "aria-pressed": "false" }, togglePlaying, icon("play"));

function stopPlaying() {
  clearInterval(timer);
  timer = 0;
  playButton.ariaPressed = "false";
}

function togglePlaying() {
  if (timer) return stopPlaying();
  if (ply === watched?.replay.moves.length) goTo(0);
  timer = setInterval(() => goTo(ply + 1), PLAY_MS);
  playButton.ariaPressed = "true";
}

/** @param {number} wanted */
function stepTo(wanted) {
  stopPlaying();
  goTo(wanted);
}

/**
 * @param {MatchGame} game
 * @param {Replay} replay
 */
function showVerdict(game, replay) {
  const winner = game.halfPoints === 1 ? "Drawn" : `${game.players[game.halfPoints ? 0 : 1]} wins`;
  const byRules = replay.positions.at(-1)?.caption[2] ?? "";
  const how = game.termination === "normal" ? byRules : `${capitalised(game.termination)}: ${replay.reason}`;
  const clocks = [...new Set(replay.clocks)].filter((clock) => clock && clock !== "-").join(" against ");
  const facts = [replay.date?.replaceAll(".", "-"), clocks && `clock ${clocks}`].filter(Boolean).join(" · ");
  byId("verdict").classList.toggle("fault", game.isFault);
  byId("verdict").replaceChildren(
    html("h3", {}, html("span", { class: "result" }, RESULTS[game.halfPoints]), winner),
    html("p", {}, how),
    replay.stderr && html("pre", { tabindex: 0, "aria-label": "The engine's stderr" }, replay.stderr),
    html("small", {}, facts),
  );
}

/** @param {Replay} replay */
function showScores(replay) {
  const lines = [0, 1].map((side) => ({
    class: `side-${side}`,
    points: replay.moves.flatMap((_, index) => {
      const note = noteOn(replay, index);
      const lead = note && moverOf(replay, index) === side ? advantage(note) : undefined;
      return lead === undefined ? [] : [/** @type {Spot} */ ([index + 1, side ? -lead : lead])];
    }),
  }));
  const [first, second] = report.board.sides.map(({ name }) => `${name} ahead`);
  const levels = [
    { class: "upper bare", value: 0.65, label: first },
    { class: "zero", value: 0, label: "" },
    { class: "lower bare", value: -0.65, label: second },
  ];
  byId("scores").hidden = lines.every(({ points }) => !points.length);
  byId("scores").replaceChildren(lineChart({ width: replay.moves.length, low: -1.08, high: 1.08 }, lines, levels));
}

/** @param {Replay} replay */
function showMoves(replay) {
  const offset = moverOf(replay, 0);
  let count = 0;
  const items = replay.moves.map((name, index) => {
    const [note, turn] = [noteOn(replay, index), index + offset];
    const ofPair = turn % 2 && index ? "" : `${Math.floor(turn / 2) + 1}.`;
    const ofMove = replay.numbering === "placements" && name === "pass" ? "" : `${++count}.`;
    const number = html("small", {}, replay.numbering === "pairs" ? ofPair : ofMove);
    const remark = html("small", {}, index < replay.opening ? "book" : note ? scoreText(note) : "");
    const move = button({}, () => stepTo(index + 1), html("span", {}, name), remark);
    return html("li", { style: `grid-column: ${1 + (turn % 2)}` }, number, move);
  });
  byId("moves").replaceChildren(...items);
  byId("moves").parentElement?.toggleAttribute("hidden", !items.length);
}

/**
 * Opens a game at its end. `among` are the games that it is one of.
 * @param {MatchGame} game
 * @param {MatchGame[]} among
 */
export async function watchGame(game, among) {
  const replay = await replayOf(game);
  watched = { game, replay };
  byId("heading").replaceChildren(`Game ${game.number} `, html("small", {}, `round ${game.round}`));
  const neighbour = (/** @type {string} */ label, /** @type {number} */ step) => {
    const other = among[among.indexOf(game) + step];
    return button({ class: "chip", disabled: !other }, () => navigate({ game: other.key }), label);
  };
  const close = button({ class: "plain", "aria-label": "Close" }, () => viewer.close(), icon("close"));
  byId("neighbours").replaceChildren(neighbour("Previous", -1), neighbour("Next", 1), close);
  showVerdict(game, replay);
  showScores(replay);
  showMoves(replay);
  slider.max = String(replay.moves.length);
  if (!viewer.open) viewer.showModal();
  slider.focus({ preventScroll: true });
  stepTo(Infinity);
}

export const closeViewer = () => viewer.close();

export function setUpViewer() {
  const { bounds } = report.board;
  boardPicture.setAttribute("viewBox", bounds.join(" "));
  const step = (/** @type {string} */ label, /** @type {string} */ name, /** @type {() => number} */ target) =>
    button({ class: "plain", "aria-label": label }, () => stepTo(target()), icon(name));
  byId("steps").append(
    step("Start", "first", () => 0),
    step("Back", "undo", () => ply - 1),
    playButton,
    step("Forward", "redo", () => ply + 1),
    step("End", "last", () => Infinity),
    slider,
  );
  slider.addEventListener("input", () => stepTo(slider.valueAsNumber));
  byId("scores").addEventListener("click", ({ clientX }) => {
    const { left, width } = byId("scores").getBoundingClientRect();
    stepTo(Math.round(((clientX - left) / width) * Number(slider.max)));
  });
  viewer.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    stepTo(target);
  });
  viewer.addEventListener("close", () => {
    stopPlaying();
    if (!viewer.open) leaveGame();
  });
}
