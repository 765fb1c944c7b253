// Saving what is shown as a file.

import { readSpec } from "./catalogue.js";
import { html } from "./dom.js";
import { isDraftSound } from "./editor.js";
import { keep } from "./keeper.js";
import { writeFile, writeGame } from "./recorder.js";
import { table } from "./table.js";

/**
 * @param {string} name
 * @param {Blob | string} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {import("./game.js").Game} game */
async function saveAlone(game) {
  const { format, text } = await writeGame(game);
  download(`${readSpec(game.spec).name}.${format}`, text);
}

export async function save({ withReview = true } = {}) {
  if (table.draft && !(await isDraftSound())) return;
  const { collection, game, shownGame } = table;
  if (shownGame !== game) return saveAlone(shownGame);
  const { file } = collection;
  const games = collection.gamesToWrite();
  if (!withReview) for (const copy of games.values()) copy.dropReview();
  if (file) {
    const extension = `.${file.format}`;
    const name = file.name.toLowerCase().endsWith(extension)
      ? file.name
      : readSpec(game.spec).name + extension;
    download(name, await writeFile(file, games));
  } else {
    await saveAlone([...games.values()][0]);
  }
  collection.markSaved(games);
  keep();
}
