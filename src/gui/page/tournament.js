// A tournament between built-in players, watched move by move.

import { entryOf, freshSeed, titleOf } from "./catalogue.js";
import { button, byId, html, icon, typed } from "./dom.js";
import { drawPlayers } from "./players.js";
import { confirmed } from "./question.js";
import { download, openRecord } from "./records.js";
import { LOST, openSocket } from "./server.js";
import { show } from "./stage.js";
import { showStatus } from "./status.js";
import { strategyOptions } from "./strategies.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const [FEWEST_ENGINES, MOST_ENGINES] = [2, 8];
const pane = typed("tournament", HTMLFormElement);
const [games, movetime, pause] = ["games", "movetime", "pause"].map((name) =>
  typed(`tournament-${name}`, HTMLInputElement),
);
const entrants = [
  { strategy: "auto", level: 20 },
  { strategy: "mcts", level: 20 },
  { strategy: "classic", level: 20 },
];

/** @type {WebSocket | undefined} */
let socket;
/** The game of the last tournament, whose results stay until the next. */
let spec = "";
let planned = 0;
/** The text of each finished game. @type {string[]} */
let records = [];

const fileName = () => `tournament.${entryOf(spec).countsSingleMoves ? "sgf" : "pgn"}`;

function drawEntrants() {
  const row = (/** @type {typeof entrants[0]} */ entrant, /** @type {number} */ index) => {
    const strategy = html("select", { "aria-label": "Strategy" }, ...strategyOptions(entrant.strategy));
    const level = html("input", { type: "number", min: 0, max: 20, required: true, value: entrant.level });
    strategy.addEventListener("change", () => (entrant.strategy = strategy.value));
    level.addEventListener("change", () => (entrant.level = level.valueAsNumber));
    const remove = () => {
      entrants.splice(index, 1);
      drawEntrants();
    };
    const attributes = {
      class: "plain",
      "aria-label": "Remove this engine",
      disabled: entrants.length <= FEWEST_ENGINES,
    };
    return html(
      "li",
      { class: "row" },
      strategy,
      html("label", { class: "row" }, "level", level),
      button(attributes, remove, icon("close")),
    );
  };
  byId("entrants").replaceChildren(...entrants.map(row));
  byId("add-entrant").hidden = entrants.length >= MOST_ENGINES;
}

/** @param {Standings} standings */
function drawStandings(standings) {
  const row = (
    /** @type {Standings["engines"][0]} */ { name, wins, draws, losses, score, rating, rating_error: error },
  ) => {
    const elo =
      score === null ? "–" : `${Math.round(rating).toLocaleString("en", { signDisplay: "exceptZero" })}`;
    const spread = error === null ? [] : [html("small", {}, ` ±${Math.round(error)}`)];
    const cells = [`${wins}–${draws}–${losses}`, score === null ? "–" : `${Math.round(100 * score)}%`];
    const element = html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      ...cells.map((text) => html("td", {}, text)),
      html("td", {}, elo, ...spread),
    );
    element.style.setProperty("--share", String(score ?? 0));
    return element;
  };
  planned = standings.planned;
  byId("standings").replaceChildren(...standings.engines.map(row));
  Object.assign(typed("progress", HTMLProgressElement), { max: planned, value: standings.games });
  byId("progress-text").textContent = `${standings.games} of ${planned} games`;
  byId("results-title").textContent = titleOf(spec);
  byId("save-games").hidden = standings.games === 0;
  byId("results").hidden = false;
}

/** @param {string} [headline] */
function stop(headline) {
  socket?.close();
  socket = undefined;
  pane.classList.remove("running");
  if (headline) showStatus(headline, "", []);
}

/** Asks before a running tournament is given up, and then stops it. */
export async function mayLeaveTournament() {
  if (socket && !(await confirmed("Stop the tournament? Its finished games are kept.", "Stop it")))
    return false;
  if (socket) stop("The tournament has stopped");
  return true;
}

/**
 * @typedef {object} News
 * @property {Scene} [scene]
 * @property {number} [number]
 * @property {string[]} [players]
 * @property {Standings} [standings]
 * @property {{ number: number, first: string, second: string, result: string } | null} [game]
 * @property {string | null} [record]
 * @property {boolean} [done]
 * @property {string} [error]
 */

/** @param {News} news */
function hear({ scene, number, players, standings, game, record, done, error }) {
  if (scene) {
    show(scene, { still: pause.valueAsNumber < 100 });
    drawPlayers(scene, { captions: players ?? [], ending: scene.result, isFixed: true });
    const doing = scene.result?.text ?? `${scene.sides[scene.turn].name} to move`;
    showStatus(`Game ${number} of ${planned}`, doing, [stopButton]);
  }
  if (standings) drawStandings(standings);
  if (game && record) {
    const result = html("b", {}, game.result.replaceAll("1/2", "½").replace("-", "–"));
    const replay = () => openRecord(new File([record], fileName()));
    const names = [html("span", {}, game.first), result, html("span", {}, game.second)];
    byId("finished").prepend(html("li", {}, button({ title: "Replay this game" }, replay, ...names)));
    records.push(record);
  }
  if (error) complain(error);
  if (done || error) stop(done ? "The tournament is over" : "The tournament has stopped");
}

const stopButton = button({ class: "action", "data-key": "stop" }, mayLeaveTournament, "Stop");

function start() {
  const mine = (socket = openSocket("tournament"));
  const [rounds, seed] = [games.valueAsNumber / 2, freshSeed()];
  const request = {
    game: table.spec,
    engines: entrants,
    rounds,
    seed,
    movetime: movetime.valueAsNumber,
    pause: pause.valueAsNumber,
  };
  mine.addEventListener("open", () => mine.send(JSON.stringify(request)));
  mine.addEventListener("message", ({ data }) => socket === mine && hear(JSON.parse(data)));
  mine.addEventListener("close", () => socket === mine && hear({ error: LOST }));
  byId("finished").replaceChildren();
  [spec, records] = [table.spec, []];
  pane.classList.add("running");
}

/**
 * Says whether a running tournament has the board. Another game or another mode ends it.
 * @param {Scene} scene
 */
export function cueTournament(scene) {
  if (table.mode !== "tournament" || table.spec !== spec) stop();
  typed("tournament-start", HTMLButtonElement).disabled = scene.sides.length < 2;
  return socket !== undefined;
}

export function watchTournament() {
  drawEntrants();
  byId("add-entrant").addEventListener("click", () => {
    entrants.push({ strategy: "auto", level: 10 });
    drawEntrants();
  });
  byId("save-games").addEventListener("click", () => download(fileName(), records.join("")));
  addEventListener("beforeunload", (event) => socket && event.preventDefault());
  pause.addEventListener("input", () => socket?.readyState === WebSocket.OPEN && socket.send(pause.value));
  pane.addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
}
