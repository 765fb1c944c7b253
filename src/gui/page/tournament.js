// A tournament between built-in players, watched move by move.

import { entryOf, freshSeed, titleOf } from "./catalogue.js";
import { button, byId, html, icon, typed } from "./dom.js";
import { Game } from "./game.js";
import { keep } from "./keeper.js";
import { drawPlayers } from "./players.js";
import { confirmed } from "./question.js";
import { verdictOf } from "./recorder.js";
import { openRecord } from "./records.js";
import { download } from "./saving.js";
import { show } from "./stage.js";
import { showStatus } from "./status.js";
import { strategyOptions } from "./strategies.js";
import { table } from "./table.js";
import { complain } from "./toast.js";
import { LOST, openSocket } from "./transport.js";

const [FEWEST_ENGINES, MOST_ENGINES] = [2, 8];
/** A finished game stays on the board for this many pauses. */
const FINAL_PAUSES = 4;
const pane = typed("tournament", HTMLFormElement);
const [games, movetime, pause] = ["games", "movetime", "pause"].map((name) =>
  typed(`tournament-${name}`, HTMLInputElement),
);
const entrants = [
  { strategy: "auto", level: 20 },
  { strategy: "mcts", level: 20 },
  { strategy: "classic", level: 20 },
];

/** @type {Socket | undefined} */
let socket;
/** The game that was on the table when the tournament began. @type {Game | undefined} */
let host;
/** The games in the list of results. @type {TournamentGame[]} */
let listed = [];

/** @param {string} spec */
const fileName = (spec) => `tournament.${entryOf(spec).format}`;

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
  const { planned } = standings;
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
  byId("standings").replaceChildren(...standings.engines.map(row));
  Object.assign(typed("progress", HTMLProgressElement), { max: planned, value: standings.games });
  byId("progress-text").textContent = `${standings.games} of ${planned} games`;
}

function drawResults() {
  const { spec = "", standings, games: finished = [] } = table.collection.tournament ?? {};
  byId("results").hidden = !standings;
  if (!standings) return;
  drawStandings(standings);
  byId("results-title").textContent = titleOf(spec);
  byId("save-games").hidden = finished.length === 0;
  const isContinued = finished[listed.length - 1] === listed.at(-1);
  if (!isContinued) byId("finished").replaceChildren();
  for (const { first, second, result, record } of finished.slice(isContinued ? listed.length : 0)) {
    const score = html("b", {}, result.replaceAll("1/2", "½").replace("-", "–"));
    const replay = () => openRecord(new File([record], fileName(spec)));
    const names = [html("span", {}, first), score, html("span", {}, second)];
    byId("finished").prepend(html("li", {}, button({ title: "Replay this game" }, replay, ...names)));
  }
  listed = finished;
}

/**
 * The storage tells a changed tournament by its identity, so each change makes a new one.
 * @param {Partial<Tournament>} change
 */
function update(change) {
  const { collection } = table;
  collection.tournament = {
    spec: table.spec,
    games: [],
    isUnsaved: false,
    ...collection.tournament,
    ...change,
  };
  drawResults();
  keep();
}

function saveGames() {
  const { spec = "", games: finished = [] } = table.collection.tournament ?? {};
  download(fileName(spec), finished.map(({ record }) => record).join(""));
  update({ isUnsaved: false });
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
  const { tournament } = table.collection;
  if (scene) {
    table.exhibit = Game.ofLine({ spec: table.spec, start: null, moves: [], names: players }, scene);
    show(scene, { still: pause.valueAsNumber < 100 });
    drawPlayers(scene, { captions: players ?? [], ending: scene.result, isFixed: true });
    const doing = scene.result?.text ?? `${scene.sides[scene.turn].name} to move`;
    showStatus(`Game ${number} of ${tournament?.standings?.planned}`, doing, [stopButton]);
  }
  if (standings && game && record) {
    const { first, second, result } = game;
    table.exhibit?.amend({ verdict: verdictOf(result) });
    update({
      standings,
      games: [...(tournament?.games ?? []), { first, second, result, record }],
      isUnsaved: true,
    });
  } else if (standings) {
    // The last results go only now that the server has accepted the new tournament.
    update({ spec: table.spec, standings, games: [], isUnsaved: false });
  }
  if (error) complain(error);
  if (done || error) stop(done ? "The tournament is over" : "The tournament has stopped");
}

const stopButton = button({ class: "action", "data-key": "stop" }, mayLeaveTournament, "Stop");

async function start() {
  const question = "Replace the results of the last tournament, whose games are not saved?";
  if (table.collection.tournament?.isUnsaved && !(await confirmed(question, "Replace them"))) return;
  const mine = (socket = openSocket("tournament", { searches: true }));
  const [rounds, seed] = [games.valueAsNumber / 2, freshSeed()];
  const request = {
    game: table.spec,
    engines: entrants,
    rounds,
    seed,
    movetime: movetime.valueAsNumber,
  };
  mine.addEventListener("open", () => mine.send(JSON.stringify(request)));
  // The news of a game comes as fast as it is played, and is shown at the visitor's pace.
  let shown = Promise.resolve();
  const showInTurn = (/** @type {News} */ news) => {
    shown = shown
      .then(async () => {
        if (socket !== mine || table.game !== host) return;
        hear(news);
        const wait = pause.valueAsNumber * (news.game ? FINAL_PAUSES : Number(Boolean(news.scene)));
        // A hidden tab's timers run only once a second, or even once a minute.
        if (wait > 0 && !document.hidden) await new Promise((resolve) => setTimeout(resolve, wait));
        if (news.standings && socket === mine) mine.send("next");
      })
      .catch(complain);
  };
  mine.addEventListener("message", ({ data }) => showInTurn(JSON.parse(data)));
  mine.addEventListener("close", ({ reason }) => showInTurn({ error: reason || LOST }));
  host = table.game;
  pane.classList.add("running");
}

/**
 * Says whether a running tournament has the board. Another game or another mode ends it.
 * @param {Scene} scene
 */
export function cueTournament(scene) {
  if (table.mode !== "tournament" || table.game !== host) stop();
  if (!socket) table.exhibit = undefined;
  drawResults();
  typed("tournament-start", HTMLButtonElement).disabled = scene.sides.length < 2;
  return socket !== undefined;
}

export function watchTournament() {
  drawEntrants();
  byId("add-entrant").addEventListener("click", () => {
    entrants.push({ strategy: "auto", level: 10 });
    drawEntrants();
  });
  byId("save-games").addEventListener("click", saveGames);
  addEventListener("beforeunload", (event) => socket && event.preventDefault());
  pane.addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
}
