// Saving and opening records. The server reads and writes the formats.

import { toBase64url } from "./catalogue.js";
import { LOST, openSocket } from "./connection.js";
import { byId, html, typed } from "./dom.js";
import { describeSeat } from "./players.js";
import { newSeat, rules, table } from "./table.js";
import { complain, reason, tell } from "./toast.js";
import { flatten, lastOf, promote } from "./tree.js";

const LARGEST_FILE = 1 << 20;
/** By the winner. */
const RESULTS = new Map([
  [0, "1-0"],
  [1, "0-1"],
  [null, "1/2-1/2"],
]);
const number = typed("record-number", HTMLInputElement);
/** The file that the game on the table came from. @type {{ file: File, root: GameNode } | undefined} */
let opened;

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

async function save() {
  const last = lastOf(table.root);
  const ending = last.verdict ?? (await rules.scene(table.positionOf(last), table.markingOf(last))).result;
  const players = table.seats.map((seat, side) =>
    seat.human ? (table.names[side] ?? "") : describeSeat(seat),
  );
  /** @type {RecordedGame} */
  const game = {
    ...table.positionOf(last),
    tree: flatten(table.root),
    players,
    result: (ending && RESULTS.get(ending.winner)) ?? "*",
  };
  /** @type {{ name: string, text: string }} */
  const { name, text } = await ask({ save: game });
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {File} file
 * @param {number} wanted The game's number in it.
 */
async function read(file, wanted) {
  if (file.size > LARGEST_FILE) throw new Error("the browser opens records of up to 1 MiB");
  const data = toBase64url(new Uint8Array(await file.arrayBuffer()));
  /** @type {{ game: RecordedGame, count: number, cut: number, skipped: number }} */
  const { game, count, cut, skipped } = await ask({ open: { data, number: wanted, usual: table.spec } });
  const [winner] = [...RESULTS].find(([, text]) => text === game.result) ?? [];
  /** @type {Verdict | undefined} */
  const verdict = winner === undefined ? undefined : { winner, how: "recorded" };
  const failure = await table.load({
    ...game,
    verdict,
    names: game.players,
    seats: [true, true].map(newSeat),
    mode: table.mode === "analyse" ? "analyse" : "play",
  });
  if (failure) throw new Error(failure);
  promote(table.node);
  opened = count > 1 ? { file, root: table.root } : undefined;
  [number.value, number.max] = [String(wanted), String(count)];
  byId("record-count").textContent = `of ${count} in ${file.name}`;
  table.announce();
  if (skipped > 0) tell(`The record changes the board after move ${skipped}, so the game starts there.`);
  else if (cut > 0) tell(`Branches that break the rules or set up stones are left out: ${cut}.`);
}

/**
 * @param {File | undefined} file
 */
async function open(file, wanted = 1) {
  if (file) await read(file, wanted).catch((error) => complain(`Cannot open ${file.name}: ${reason(error)}`));
}

export function drawRecordPager() {
  byId("record-pager").hidden = opened?.root !== table.root;
}

export function watchRecords() {
  const chooser = typed("record-file", HTMLInputElement);
  byId("save").addEventListener("click", () => save().catch(complain));
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => open(chooser.files?.[0]).then(() => (chooser.value = "")));
  number.addEventListener("change", () => number.validity.valid && open(opened?.file, number.valueAsNumber));
  const main = byId("main");
  main.addEventListener("dragover", (event) => event.preventDefault());
  main.addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
}
