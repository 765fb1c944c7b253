// The list of the collections that the browser keeps, to go on with one or to remove it.

import { button, byId, html, icon, refill, typed } from "./dom.js";
import { keep, storedWork } from "./keeper.js";
import { mayClearTable } from "./leaving.js";
import { confirmed } from "./question.js";
import { counted } from "./score.js";
import { remove, summaries } from "./storage.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const dialog = typed("earlier", HTMLDialogElement);

/** @param {Summary} summary */
async function reopen({ id }) {
  if (!(await mayClearTable())) return;
  for (const open of document.querySelectorAll("dialog")) open.close();
  await table.replace(() => storedWork(id));
}

/** @param {Summary} summary */
async function discard({ id, title }) {
  if (!(await confirmed(`Remove ${title} from this browser?`, "Remove"))) return;
  await remove(id).catch(complain);
  // There may be room for the table now.
  keep();
  await showList();
}

/** @param {Summary} summary */
function row(summary) {
  const { title, moves, time, isUnsaved } = summary;
  const date = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [counted(moves, "move"), date, ...(isUnsaved ? ["not saved"] : [])];
  return html(
    "li",
    { class: "row" },
    button({}, () => reopen(summary), html("b", {}, title), html("small", {}, facts.join(" · "))),
    button({ class: "plain", "aria-label": `Remove ${title}` }, () => discard(summary), icon("close")),
  );
}

async function showList() {
  const others = (await summaries()).filter(({ id, isBlank }) => !isBlank && id !== table.collection.id);
  refill(byId("earlier-games"), others.map(row));
  if (!dialog.open) dialog.showModal();
}

export function watchEarlier() {
  for (const id of ["show-earlier", "picker-earlier"]) byId(id).addEventListener("click", showList);
}
