// Saving and opening records. The server reads and writes the formats.

import { catalogue, toBase64url } from "./catalogue.js";
import { button, byId, html, refill, svg, typed } from "./dom.js";
import { describeSeat } from "./players.js";
import { LOST, openSocket } from "./server.js";
import { newSeat, rules, table } from "./table.js";
import { complain, reason, tell } from "./toast.js";
import { mayLeaveTournament } from "./tournament.js";
import { flatten, lastOf } from "./tree.js";

const LARGEST_FILE = 1 << 20;
/** By the winner. */
const RESULTS = new Map([
  [0, "1-0"],
  [1, "0-1"],
  [null, "1/2-1/2"],
]);
/** As SGF writes them. @type {Partial<Record<Verdict["how"], string>>} */
const MARGINS = { resigned: "R", time: "T" };
const number = typed("record-number", HTMLInputElement);
const list = typed("record-list", HTMLDialogElement);

/**
 * @template T
 * @param {object} request
 * @returns {Promise<T>}
 */
function ask(request) {
  const socket = openSocket("records");
  return new Promise((resolve, reject) => {
    socket.addEventListener("open", () => socket.send(JSON.stringify(request)));
    socket.addEventListener("close", () => reject(new Error(LOST)));
    socket.addEventListener("message", ({ data }) => {
      const reply = JSON.parse(data);
      if (reply.error) reject(new Error(reply.error));
      else resolve(reply);
      socket.close();
    });
  });
}

/** The result of the main line, unless it is as the record had it. */
async function newResult() {
  const last = lastOf(table.root);
  if (last.id !== undefined && (last.verdict?.how ?? "recorded") === "recorded") return { result: "*" };
  const counted = (await rules.scene(table.positionOf(last), table.markingOf(last))).result;
  const ending = last.verdict ?? counted;
  const points =
    counted?.winner === ending?.winner ? /by ([\d.]+)/.exec(counted?.text ?? "")?.[1] : undefined;
  return {
    result: (ending && RESULTS.get(ending.winner)) ?? "*",
    margin: MARGINS[last.verdict?.how ?? "counted"] ?? points,
  };
}

async function save() {
  const { spec, start, record } = table;
  const game = {
    spec,
    start,
    source: record?.source,
    tree: flatten(table.root).map(({ parent, move, id }) => ({ parent, move, id })),
    players: table.seats.map((seat, side) => (seat.human ? (table.names[side] ?? "") : describeSeat(seat))),
    ...(await newResult()),
  };
  /** @type {{ name: string, text: string }} */
  const { name, text } = await ask({ save: game });
  const isSameFormat = record?.name.toLowerCase().endsWith(name.slice(-4));
  download(record && isSameFormat ? record.name : name, text);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Puts a game of a file on the table, and gives the number of games there.
 * @param {string} name
 * @param {RecordSource} source
 */
async function read(name, source) {
  /** @type {{ game: RecordedGame, count: number, notes: string[], information: string[][] }} */
  const { game, count, notes, information } = await ask({ open: source });
  let at = 0;
  for (const [place, node] of game.tree.entries()) if (place > 0 && node.parent === at) at = place;
  const [winner] = [...RESULTS].find(([, text]) => text === game.result) ?? [];
  if (winner !== undefined) game.tree[at].verdict = { winner, how: "recorded" };
  const failure = await table.load({
    ...game,
    moves: [],
    at,
    record: { name, source, count, notes, information },
    names: game.players,
    seats: [true, true].map(newSeat),
    mode: table.mode === "analyse" ? "analyse" : "play",
  });
  if (failure) throw new Error(failure);
  if (notes.length > 0) tell(notes.join(" "));
  return count;
}

/**
 * @param {string} name
 * @param {RecordSource} source
 */
const openGame = (name, source) =>
  read(name, source).catch((error) => complain(`Cannot open ${name}: ${reason(error)}`));

/**
 * Shows the page of a file's games that holds the source's, if there are several.
 * @param {string} name
 * @param {RecordSource} source
 */
async function showList(name, source) {
  /** @type {{ count: number, games: ListedGame[] }} */
  const { count, games } = await ask({ list: source });
  if (count < 2) return;
  const row = (/** @type {ListedGame} */ game) =>
    button(
      { disabled: Boolean(game.fault), "aria-current": game.number === source.number && "true" },
      () => {
        list.close();
        openGame(name, { ...source, number: game.number });
      },
      html("small", {}, String(game.number)),
      html(
        "span",
        {},
        game.fault ? reason(game.fault) : (game.players ?? []).map((who) => who || "?").join(" – "),
      ),
      html("b", {}, game.result ?? ""),
    );
  const [first, last] = [games[0].number, games[games.length - 1].number];
  const turn = (/** @type {string} */ label, /** @type {number} */ wanted) =>
    button(
      { class: "chip", disabled: wanted < 1 || wanted > count, "data-key": label },
      () => showList(name, { ...source, number: wanted }).catch(complain),
      label,
    );
  byId("record-list-title").textContent = name;
  refill(byId("record-games"), games.map(row));
  const place = html("small", {}, `${first}–${last} of ${count}`);
  refill(
    byId("record-pages"),
    games.length < count ? [turn("Earlier", first - 1), place, turn("Later", last + 1)] : [],
  );
  if (!list.open) list.showModal();
}

/**
 * Opens a game of a file. A collection's list is shown if it is `listed`, or if that game is at fault.
 * @param {string} name
 * @param {RecordSource} source
 * @param {boolean} listed
 */
async function openFile(name, source, listed) {
  const count = await openGame(name, source);
  // The reason for a file that cannot be listed either has just been shown.
  if (!count || (count > 1 && listed)) await showList(name, source).catch(() => {});
}

/** @param {File | undefined} file */
export async function openRecord(file) {
  if (!file || !(await mayLeaveTournament())) return;
  if (file.size > LARGEST_FILE) {
    complain(`Cannot open ${file.name}: a page takes up to 1 MiB; start anyply gui with the file's name`);
    return;
  }
  const data = toBase64url(new Uint8Array(await file.arrayBuffer()));
  await openFile(file.name, { data, number: 1, usual: table.spec }, false);
}

/** Opens the file that the server was started with. */
export async function openGivenFile() {
  const { file } = catalogue;
  if (file) await openFile(file.name, { number: file.number, usual: table.spec }, file.number === 1);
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
  const { record } = table;
  drawMarks();
  byId("record-pager").hidden = !record || record.count < 2;
  byId("record-about").hidden = !record || record.information.length + record.notes.length === 0;
  if (!record) return;
  if (document.activeElement !== number) number.value = String(record.source.number);
  number.max = String(record.count);
  byId("record-count").textContent = `of ${record.count} in ${record.name}`;
  const facts = [...record.information, ...record.notes.map((note) => ["Note", note])];
  refill(
    byId("record-information"),
    facts.flatMap(([heading, text]) => [html("dt", {}, heading), html("dd", {}, text)]),
  );
}

export function watchRecords() {
  const chooser = typed("record-file", HTMLInputElement);
  byId("save").addEventListener("click", () => save().catch(complain));
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => openRecord(chooser.files?.[0]).then(() => (chooser.value = "")));
  number.addEventListener("change", () => {
    const { record } = table;
    if (record && number.validity.valid)
      openGame(record.name, { ...record.source, number: number.valueAsNumber });
  });
  byId("record-list-button").addEventListener("click", () => {
    if (table.record) showList(table.record.name, table.record.source).catch(complain);
  });
  byId("record-list-close").addEventListener("click", () => list.close());
  const main = byId("main");
  main.addEventListener("dragover", (event) => event.preventDefault());
  main.addEventListener("drop", (event) => {
    event.preventDefault();
    openRecord(event.dataTransfer?.files[0]);
  });
}
