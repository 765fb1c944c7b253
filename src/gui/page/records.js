// Opening records, turning to another game of a file, and what a record shows beside its moves.

import { catalogue } from "./catalogue.js";
import { Collection } from "./collection.js";
import { button, byId, html, refill, svg, typed } from "./dom.js";
import { mayClearTable } from "./leaving.js";
import { listGames, readFile, readGame, readGivenFile } from "./recorder.js";
import { save } from "./saving.js";
import { newSeat } from "./seats.js";
import { table } from "./table.js";
import { complain, reason, tell } from "./toast.js";

/** The games in one page of a file's list. */
const LIST_LENGTH = 50;
const numberField = typed("record-number", HTMLInputElement);
const list = typed("record-list", HTMLDialogElement);

/**
 * Puts a game of a file on the table, and says whether it could be read.
 * @param {RecordFile} file
 * @param {number} number
 */
async function openGame(file, number) {
  const place = file.games.length > 1 ? `game ${number} of ${file.games.length}: ` : "";
  const game = await readGame(file, number).catch((error) =>
    complain(`Cannot open ${file.name}: ${place}${reason(error)}`),
  );
  if (!game) return false;
  if (file !== table.collection.file && !(await mayClearTable())) return true;
  const failure = await table.replace(async () => {
    const collection = file === table.collection.file ? table.collection : new Collection(game, file, number);
    if (collection.game !== game) collection.turnTo(number, game);
    const mode = table.mode === "analyse" || collection.game.isReviewed ? "analyse" : "play";
    return { collection, view: { seats: [true, true].map(newSeat), mode } };
  });
  if (!failure && game.about?.notes.length) tell(game.about.notes.join(" "));
  return !failure;
}

/**
 * Shows the page of a file's games that holds game `wanted`.
 * @param {RecordFile} file
 * @param {number} wanted
 */
async function showList(file, wanted) {
  const count = file.games.length;
  const first = wanted - ((wanted - 1) % LIST_LENGTH);
  const last = Math.min(count, first + LIST_LENGTH - 1);
  const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const current = file === table.collection.file && table.collection.number;
  const row = (/** @type {ListedGame} */ { fault, players = [], result = "" }, /** @type {number} */ index) =>
    button(
      { disabled: Boolean(fault), "aria-current": numbers[index] === current && "true" },
      () => {
        list.close();
        openGame(file, numbers[index]);
      },
      html("small", {}, String(numbers[index])),
      html("span", {}, fault ? reason(fault) : players.map((who) => who || "?").join(" – ")),
      html("b", {}, result),
    );
  const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
    button(
      { class: "chip", disabled: to < 1 || to > count, "data-key": label },
      () => showList(file, to).catch(complain),
      label,
    );
  refill(byId("record-games"), (await listGames(file, numbers)).map(row));
  byId("record-list-title").textContent = file.name;
  const place = html("small", {}, `${first}–${last} of ${count}`);
  refill(
    byId("record-pages"),
    count > LIST_LENGTH ? [turn("Earlier", first - 1), place, turn("Later", last + 1)] : [],
  );
  if (!list.open) list.showModal();
}

/**
 * Opens a game of a file. A collection's list is shown if it is `listed`, or if that game is at fault.
 * @param {string} name
 * @param {Promise<RecordFile>} reading
 * @param {number} number
 * @param {boolean} listed
 */
async function openFile(name, reading, number, listed) {
  const file = await reading.catch((error) => complain(`Cannot open ${name}: ${reason(error)}`));
  if (!file) return;
  const isReadable = await openGame(file, number);
  if (file.games.length > 1 && (listed || !isReadable)) await showList(file, number).catch(complain);
}

/** @param {File | undefined} file */
export async function openRecord(file) {
  if (file) await openFile(file.name, readFile(file, table.spec), 1, false);
}

/** Opens the file that the server was started with. */
export async function openGivenFile() {
  const { file } = catalogue;
  if (file) await openFile(file.name, readGivenFile(file.name), file.number, file.number === 1);
}

function drawMarks() {
  const texts = new Map(table.draft ? [] : table.node.marks);
  const marked = (table.scene?.targets ?? []).filter(({ move, area }) => area && texts.has(move));
  const label = (/** @type {Target} */ { move, at: [x, y] }) =>
    svg("text", { x, y, dy: ".35em", "data-point": move }, texts.get(move) ?? "");
  typed("marks", SVGGElement).replaceChildren(...marked.map(label));
}

/** What the record on the table says beside its moves. */
export function drawRecord() {
  const { file, number } = table.collection;
  const { about } = table.game;
  drawMarks();
  byId("record-pager").hidden = !file || file.games.length < 2;
  byId("record-about").hidden = !about || about.information.length + about.notes.length === 0;
  if (!file || !about) return;
  if (document.activeElement !== numberField) numberField.value = String(number);
  numberField.max = String(file.games.length);
  byId("record-count").textContent = `of ${file.games.length} in ${file.name}`;
  const facts = [...about.information, ...about.notes.map((note) => ["Note", note])];
  refill(
    byId("record-information"),
    facts.flatMap(([heading, text]) => [html("dt", {}, heading), html("dd", {}, text)]),
  );
}

export function watchRecords() {
  const chooser = typed("record-file", HTMLInputElement);
  byId("save").addEventListener("click", () => save().catch(complain));
  byId("save-bare").addEventListener("click", () => save({ withReview: false }).catch(complain));
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    openRecord(chooser.files?.[0]);
    chooser.value = "";
  });
  numberField.addEventListener("change", () => {
    const { file } = table.collection;
    if (file && numberField.validity.valid) openGame(file, numberField.valueAsNumber);
  });
  byId("record-list-button").addEventListener("click", () => {
    const { file, number } = table.collection;
    if (file) showList(file, number).catch(complain);
  });
  const main = byId("main");
  main.addEventListener("dragover", (event) => event.preventDefault());
  main.addEventListener("drop", (event) => {
    event.preventDefault();
    openRecord(event.dataTransfer?.files[0]);
  });
}
