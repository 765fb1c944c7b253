// The list of games, with its filters and pages.

import { button, byId, capitalised, html, icon, refill, typed } from "../../../web/dom.js";
import { drawPiece } from "../../../web/shapes.js";
import { addressWith, navigate, readAddress } from "./address.js";
import { RESULTS, grouped, matchGames, report } from "./data.js";

const PAGE_SIZE = 20;
const FILTERS = ["player", "opponent", "result", "ending"];
const filter = (/** @type {string} */ name) => typed(name, HTMLSelectElement);

/** The games that pass the filters. */
export let listed = matchGames;
/** The values of the filters that it was made with. @type {string | undefined} */
let applied;

/**
 * @param {import("./data.js").MatchGame} game
 * @param {string[]} wanted The value of each filter.
 */
function passes(game, [player, opponent, result, ending]) {
  const own = game.players[0] === player ? game.halfPoints : 2 - game.halfPoints;
  const results = [["second", "draw", "first"][game.halfPoints], ["loss", "draw", "win"][own]];
  return (
    [player, opponent].every((name) => !name || game.players.includes(name)) &&
    (!result || results.includes(result)) &&
    (!ending || ending === game.termination || (ending === "fault" && game.isFault))
  );
}

/** @param {import("./data.js").MatchGame} game */
function gameRow(game) {
  const [first, second] = game.players.map((name, side) =>
    html(
      "span",
      { class: `name side-${side}${game.halfPoints === 2 - 2 * side ? " winner" : ""}` },
      drawPiece(report.board.sides[side].piece),
      html("span", {}, name),
    ),
  );
  const ending = game.termination === "normal" ? "" : game.termination;
  const link = html(
    "a",
    { href: addressWith({ game: game.key }) },
    html("small", { class: "number" }, String(game.number)),
    first,
    html("span", { class: "result" }, RESULTS[game.halfPoints]),
    second,
    html("span", { class: "ending" }, ending && html("span", { class: game.isFault ? "tag fault" : "tag" }, ending)),
    html("small", { class: "length" }, `round ${game.round} · ${game.plies} plies`),
  );
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate({ game: game.key }, true);
  });
  return html("li", {}, link);
}

/** @param {number} page */
function showPage(page) {
  const pages = Math.ceil(listed.length / PAGE_SIZE);
  byId("rows").replaceChildren(...listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(gameRow));
  const turn = (/** @type {string} */ label, /** @type {string} */ name, /** @type {number} */ to) => {
    const disabled = to === page || to < 0 || to >= pages;
    return button({ class: "plain", "aria-label": label, "data-key": name, disabled }, () => showPage(to), icon(name));
  };
  byId("pages").hidden = pages < 2;
  refill(byId("pages"), [
    turn("First page", "first", 0),
    turn("Previous page", "undo", page - 1),
    html("small", {}, `Page ${grouped(page + 1)} of ${grouped(pages)}`),
    turn("Next page", "redo", page + 1),
    turn("Last page", "last", pages - 1),
  ]);
}

/** Sets the filters as the address has them. */
export function applyFilters() {
  for (const name of FILTERS) {
    filter(name).value = readAddress().get(name) ?? "";
    if (filter(name).selectedIndex < 0) filter(name).value = "";
  }
  // Wins and losses are those of the chosen player.
  for (const option of filter("result").options) {
    option.disabled = ["win", "loss"].includes(option.value) && !filter("player").value;
    if (option.disabled && option.selected) filter("result").value = "";
  }
  const wanted = FILTERS.map((name) => filter(name).value);
  // Opening a game leaves the list on its page.
  if (JSON.stringify(wanted) === applied) return;
  applied = JSON.stringify(wanted);
  listed = matchGames.filter((game) => passes(game, wanted));
  byId("found").textContent = `${grouped(listed.length)} of ${grouped(matchGames.length)}`;
  showPage(0);
}

/** @param {Record<string, string>} wanted The filters to set; the others are cleared. */
export function showGames(wanted) {
  navigate(Object.fromEntries(FILTERS.map((name) => [name, wanted[name] ?? ""])));
  byId("games").scrollIntoView();
}

export function setUpList() {
  const names = report.standings.engines.map(({ name }) => [name, name]);
  const [first, second] = report.board.sides.map(({ name }) => `${name} won`);
  const endings = [...new Set(matchGames.map((game) => game.termination))].toSorted();
  const choices = [
    names,
    names,
    Object.entries({ win: "Player won", loss: "Player lost", draw: "Drawn", first, second }),
    [["fault", "Any forfeit"], ...endings.map((ending) => [ending, capitalised(ending)])],
  ];
  FILTERS.forEach((name, index) => {
    for (const [value, label] of [["", "All"], ...choices[index]]) filter(name).append(html("option", { value }, label));
  });
  byId("filters").addEventListener("change", () => navigate(Object.fromEntries(FILTERS.map((name) => [name, filter(name).value]))));
}
