// The static site's entries in the menu: opening a file of weights, and going back to the built-in ones.

import { button, byId, html, icon } from "./dom.js";
import { table } from "./table.js";
import { complain, tell } from "./toast.js";
import { chooseWeights } from "./transport.js";

const input = html("input", { id: "network-file", type: "file", hidden: true });
const open = button({ id: "open-network" }, () => input.click(), icon("open"), "Open a network");
const drop = button(
  { id: "drop-network", hidden: true },
  () => use(),
  icon("close"),
  "Use the built-in weights",
);

/** @param {File} [file] */
async function use(file) {
  try {
    await chooseWeights(file && { file, game: table.spec });
    drop.hidden = !file;
    tell(file ? `Every game that fits ${file.name} now uses it.` : "Every game uses its built-in weights.");
  } catch (error) {
    complain(error);
  }
}

input.addEventListener("change", () => {
  const [file] = input.files ?? [];
  // The same file can then be chosen again.
  input.value = "";
  if (file) use(file);
});
byId("theme").before(open, drop);
byId("record-file").after(input);
