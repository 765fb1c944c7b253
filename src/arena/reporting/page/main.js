// Fills the page, and follows links such as #game=12.

import { byId } from "../../../web/dom.js";
import { navigate, readAddress } from "./address.js";
import { matchGames, report } from "./data.js";
import { applyFilters, listed, setUpList } from "./list.js";
import { showCrosstable, showStandings, showSummary, showTest } from "./tables.js";
import { closeViewer, setUpViewer, watchGame } from "./viewer.js";

function showTitle() {
  const { event, title, spec, names } = report;
  const dates = [...new Set(report.dates)].map((date) => date?.replaceAll(".", "-")).join(" to ");
  const heading = event ?? (names.length === 2 ? names.join(" vs ") : `${title} tournament`);
  document.title = byId("title").textContent = heading;
  byId("subtitle").textContent = [title, spec.split(/:(.*)/)[1]?.replaceAll(",", ", "), dates].filter(Boolean).join(" · ");
  byId("selection").hidden = !report.selection;
  byId("selection").textContent = `This page has only some of the games: ${report.selection}. Every figure counts only these.`;
}

function followLink() {
  applyFilters();
  const wanted = readAddress().get("game");
  const game = matchGames.find(({ key }) => key === wanted);
  if (wanted && !game) navigate({ game: "" });
  byId("missing").hidden = !wanted || Boolean(game);
  byId("missing").textContent = `This page has no game ${wanted}.`;
  return game ? watchGame(game, listed.includes(game) ? listed : matchGames) : closeViewer();
}

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
showTitle();
showSummary();
showTest();
showStandings();
showCrosstable();
setUpList();
setUpViewer();
addEventListener("hashchange", followLink);
followLink();
