// The frame around the game: modes, tabs, the menu and the theme.

import { ruleSetOf, titleOf } from "./catalogue.js";
import { byId, html, typed } from "./dom.js";
import { isDraftSound, openEditor } from "./editor.js";
import { keep } from "./keeper.js";
import { mayDropDraft } from "./leaving.js";
import { currentLink } from "./link.js";
import { drawLog } from "./log.js";
import { remember, settings } from "./settings.js";
import { MODES, table } from "./table.js";
import { tell } from "./toast.js";
import { mayLeaveTournament } from "./tournament.js";

const PANES = ["moves", "rules", "log"];
const CRAMPED_PIXELS = 220;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const isDark = () => (settings.theme ? settings.theme === "dark" : prefersDark.matches);

function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
}

/** @param {string} chosen */
function showPane(chosen) {
  const panel = byId("panel");
  const wasRaised = panel.classList.contains("raised");
  panel.classList.toggle(
    "raised",
    wasRaised ? byId(chosen).hidden !== false : panel.clientHeight < CRAMPED_PIXELS,
  );
  for (const pane of PANES) {
    byId(pane).hidden = pane !== chosen;
    byId(`tab-${pane}`).setAttribute("aria-pressed", String(pane === chosen));
  }
  drawLog();
  table.announce();
}

async function copyLink() {
  if (table.draft && !(await isDraftSound())) return;
  try {
    await navigator.clipboard.writeText(currentLink());
    tell("The link to this position is copied.");
  } catch {
    keep();
    tell("The address bar holds the link to this position.");
  }
}

/** @param {Scene} scene */
export function drawChrome({ rules }) {
  const title = titleOf(table.spec);
  document.title = `${title} – anyply`;
  byId("title").textContent = title;
  byId("rule-set").textContent = ruleSetOf(table.spec);
  document.body.dataset.mode = table.draft ? "edit" : table.mode;
  if (table.draft || table.mode === "tournament") byId("panel").classList.remove("raised");
  for (const mode of MODES)
    byId(`mode-${mode}`).setAttribute("aria-pressed", String(mode === document.body.dataset.mode));
  byId("rule-list").replaceChildren(...rules.map((rule) => html("li", {}, rule)));
}

export function watchChrome() {
  applyTheme();
  prefersDark.addEventListener("change", applyTheme);
  byId("theme").addEventListener("click", () => {
    remember({ theme: isDark() ? "light" : "dark" });
    applyTheme();
  });
  byId("copy-link").addEventListener("click", copyLink);
  const menu = typed("menu", HTMLDialogElement);
  byId("menu-button").addEventListener("click", () => {
    byId("save-bare").hidden = !table.shownGame.isReviewed;
    menu.showModal();
  });
  menu.addEventListener("click", () => menu.close(), true);
  byId("set-up").addEventListener("click", async () => {
    if (table.draft || !(await mayLeaveTournament())) return;
    if (table.mode === "tournament") table.mode = "play";
    openEditor();
  });
  for (const pane of PANES) byId(`tab-${pane}`).addEventListener("click", () => showPane(pane));
  byId("scrim").addEventListener("click", () => byId("panel").classList.remove("raised"));
  for (const mode of MODES) {
    byId(`mode-${mode}`).addEventListener("click", async () => {
      if (mode !== "tournament" && !(await mayLeaveTournament())) return;
      if (!(await mayDropDraft())) return;
      table.mode = mode;
      table.draft = undefined;
      table.refresh();
    });
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    // Only the backdrop is the dialog itself. It closes at the end of a click, which would otherwise
    // land on what lies under it.
    let beganOutside = false;
    dialog.addEventListener("pointerdown", (event) => (beganOutside = event.target === dialog));
    dialog.addEventListener("click", (event) => beganOutside && event.target === dialog && dialog.close());
  }
}
