// The summary, the standings, the crosstable and the course of an SPRT.

import { button, byId, html } from "../../../web/dom.js";
import { lineChart } from "./chart.js";
import { grouped, matchGames, report, signed } from "./data.js";
import { showGames } from "./list.js";

const { engines, pairings, sprt, planned } = report.standings;

const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
const withError = (/** @type {number | null} */ error) => (error === null ? "" : ` ±${error.toFixed(0)}`);
const pointsText = (/** @type {number} */ points) => String(points).replace(/^0\.5$|\.5$/, "½");

/** @param {string[]} texts The label, the figure and a remark. */
const tile = ([label, figure, remark]) =>
  html("div", { class: "card tile" }, html("small", {}, label), html("strong", {}, figure), html("small", {}, remark));

/** The place of each engine, from 1. Ratings that differ only by the fit's rounding share one. */
const places = engines.map(({ rating }) => 1 + engines.findIndex((other) => other.rating - rating < 0.01));

function leadTile() {
  if (engines.length !== 2) {
    const leaders = engines.filter((_, rank) => places[rank] === 1);
    const shares = [...new Set(leaders.map(({ score }) => percent(score ?? 0)))].join(" and ");
    return [leaders.length > 1 ? "Joint leaders" : "Leader", leaders.map(({ name }) => name).join(", "), `${shares} of the points`];
  }
  const [{ engine, elo, elo_error, elo_bound, los, wins }] = pairings;
  const figure = elo === null ? `${wins ? ">" : "<"} ${signed(elo_bound ?? 0)}` : signed(elo) + withError(elo_error);
  return [`Elo of ${engine}`, figure, `${percent(los ?? 0.5)} likely the stronger`];
}

export function showSummary() {
  const total = matchGames.length;
  const count = (/** @type {number} */ halfPoints) => matchGames.filter((game) => game.halfPoints === halfPoints).length;
  const forfeits = matchGames.filter((game) => game.isFault).length;
  const isOpen = planned !== null && total < planned && !sprt?.accepted;
  const tiles = [["Games", grouped(total), isOpen ? `of ${grouped(planned)} planned` : `between ${engines.length} engines`]];
  if (total) {
    const first = `${report.board.sides[0].name} scores`;
    tiles.unshift(leadTile());
    tiles.push([first, percent((count(2) + count(1) / 2) / total), `${percent(count(1) / total)} are drawn`]);
    tiles.push(["Forfeits", grouped(forfeits), forfeits ? `${percent(forfeits / total)} of the games` : "no engine misbehaved"]);
  }
  byId("tiles").append(...tiles.map(tile));
}

export function showStandings() {
  const ends = engines.flatMap(({ rating, rating_error }) => [-1, 1].map((sign) => rating + sign * (rating_error ?? 0)));
  const [low, high] = [Math.min(...ends) - 1, Math.max(...ends) + 1];
  const across = (/** @type {number} */ rating) => `${(100 * (rating - low)) / (high - low)}%`;
  const rows = engines.map(({ name, rating, rating_error: error, games, wins, draws, losses, score, faults }, rank) => {
    const [from, at, to] = [-1, 0, 1].map((sign) => across(rating + sign * (error ?? 0)));
    const tags = Object.entries(faults).map(([ending, count]) =>
      button({ class: "tag fault" }, () => showGames({ player: name, result: "loss", ending }), `${ending} ×${count}`),
    );
    const engine = button({ class: "link" }, () => showGames({ player: name }), name);
    const figure = low < 0 ? signed(rating) : rating.toFixed(0);
    return html(
      "tr",
      {},
      html("td", { class: "rank" }, String(places[rank])),
      html("th", { scope: "row" }, html("div", {}, engine, ...tags)),
      html("td", {}, html("b", {}, figure), html("small", {}, withError(error))),
      html("td", { class: "plot" }, html("div", { class: "interval", style: `--from: ${from}; --at: ${at}; --to: ${to}` })),
      html("td", { class: "wide" }, grouped(games)),
      html("td", { class: "wide" }, `${wins}–${draws}–${losses}`),
      html("td", {}, score === null ? "" : percent(score)),
    );
  });
  const head = [["rank", ""], ["", "Engine"], ["", "Rating"], ["plot", ""], ["wide", "Games"], ["wide", "W–D–L"], ["", "Score"]];
  const titles = head.map(([kind, title]) => html("th", { class: kind, scope: "col" }, title));
  byId("standings").append(html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...rows));
}

export function showCrosstable() {
  /** The points and the games, by both names. @type {Map<string, number[]>} */
  const results = new Map();
  for (const { engine, opponent, wins, draws, losses, games } of pairings) {
    results.set(`${engine}\n${opponent}`, [wins + draws / 2, games]);
    results.set(`${opponent}\n${engine}`, [losses + draws / 2, games]);
  }
  const cell = (/** @type {string} */ player, /** @type {string} */ opponent) => {
    const [points, games] = results.get(`${player}\n${opponent}`) ?? [];
    if (!games) return html("td", { class: player === opponent && "self" });
    const lead = (2 * points) / games - 1;
    const looks = { class: lead < 0 ? "behind" : "ahead", style: `--lead: ${Math.abs(lead)}`, title: `${player} against ${opponent}` };
    return html("td", {}, button(looks, () => showGames({ player, opponent }), pointsText(points), html("small", {}, `/${games}`)));
  };
  const label = (/** @type {number} */ rank) => [html("small", {}, `${rank + 1} `), engines[rank].name];
  const titles = engines.map(({ name }, rank) => html("th", { scope: "col", title: name }, ...label(rank)));
  const rows = engines.map(({ name }, rank) =>
    html("tr", {}, html("th", { scope: "row", title: name }, ...label(rank)), ...engines.map((other) => cell(name, other.name))),
  );
  byId("cross").hidden = engines.length < 3;
  byId("crosstable").style.setProperty("--engines", String(engines.length));
  byId("crosstable").append(html("thead", {}, html("tr", {}, html("th"), ...titles)), html("tbody", {}, ...rows));
}

export function showTest() {
  if (!sprt) return;
  const [lower, upper] = sprt.bounds;
  const unit = sprt.model === "normalized" ? "nElo" : "Elo";
  const verdict = sprt.accepted ? `${sprt.accepted} accepted` : "undecided";
  const values = [lower, upper, ...report.course.map(([, llr]) => llr)];
  const range = { width: matchGames.length, low: 1.35 * Math.min(...values), high: 1.35 * Math.max(...values) };
  const levels = [
    { class: "upper", value: upper, label: `H1: ${signed(sprt.elo1, 1)} ${unit}, at ${signed(upper, 2)}` },
    { class: "zero", value: 0, label: "" },
    { class: "lower", value: lower, label: `H0: ${signed(sprt.elo0, 1)} ${unit}, at ${signed(lower, 2)}` },
  ];
  const axis = html("div", { class: "axis" }, html("small", {}, "0"), html("small", {}, `${grouped(matchGames.length)} games`));
  byId("hypotheses").textContent = `${verdict}, with a log-likelihood ratio of ${signed(sprt.llr, 2)}`;
  byId("course").append(lineChart(range, [{ class: "side-0", points: report.course }], levels), axis);
  byId("test").hidden = false;
}
