// The requests that read and write records. The page holds the file, and sends a game at a time.

import { catalogue } from "./catalogue.js";
import { Game } from "./game.js";
import { awaitAnswer } from "./server.js";
import { markingOf, rules } from "./table.js";
import { LOST, openSocket } from "./transport.js";
import { flatten, lastOf, nodesOf } from "./tree.js";

const LARGEST_FILE = 64 << 20;
/** The server's limit, beyond which it would only break the connection. */
const LARGEST_REQUEST = 128 << 20;
/** By the winner. */
const RESULTS = new Map([
  [0, "1-0"],
  [1, "0-1"],
  [null, "1/2-1/2"],
]);
/** As SGF writes them. @type {Partial<Record<Verdict["how"], string>>} */
const MARGINS = { resigned: "R", time: "T" };

/** @param {Verdict} verdict */
export const marginOf = ({ how, margin }) => MARGINS[how] ?? margin;

/**
 * @template T
 * @param {object} request
 * @returns {Promise<T>}
 */
async function ask(request) {
  const message = JSON.stringify(request);
  if (new Blob([message]).size > LARGEST_REQUEST) throw new Error("the game is too large for the browser");
  const socket = openSocket("records");
  const answer = new Promise((resolve, reject) => {
    socket.addEventListener("open", () => socket.send(message));
    socket.addEventListener("close", ({ reason }) => reject(new Error(reason || LOST)));
    socket.addEventListener("message", ({ data }) => resolve(JSON.parse(data)));
  });
  const reply = await awaitAnswer(answer);
  socket.close();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).split(",")[1] ?? ""));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(blob);
  });

/**
 * @param {File} file
 * @param {string} fallback The game to try for a bare list of moves that fits no other.
 * @returns {Promise<RecordFile>}
 */
export async function readFile(file, fallback) {
  if (file.size > LARGEST_FILE)
    throw new Error("a page takes up to 64 MiB; for more, start anyply gui with the file's name");
  /** @type {{ index: FileIndex, text: string }} */
  const { index, text } = await ask({ split: await base64Of(file) });
  return { ...index, name: file.name, text: new Blob([text]), usual: catalogue.usual, fallback };
}

/**
 * A copy of the file that the server was started with.
 * @param {string} name
 * @returns {Promise<RecordFile>}
 */
export async function readGivenFile(name) {
  const index = await (await fetch(`file.json${location.search}`)).json();
  const text = await (await fetch(`file.txt${location.search}`)).blob();
  const usual = catalogue.given ?? catalogue.usual;
  return { ...index, name, text, usual, fallback: usual };
}

/**
 * @param {RecordFile} file
 * @param {number} number
 */
async function sourceOf({ format, games, text, usual, fallback }, number) {
  const [start, end, line] = games[number - 1];
  return { format, text: await text.slice(start, end).text(), line, usual, fallback };
}

/**
 * @param {string} result
 * @param {string} [margin]
 * @returns {Verdict | undefined}
 */
export function verdictOf(result, margin) {
  const [winner] = [...RESULTS].find(([, text]) => text === result) ?? [];
  return winner === undefined ? undefined : { how: "recorded", winner, margin };
}

/**
 * @param {RecordFile} file
 * @param {number} number
 */
export async function readGame(file, number) {
  /** @type {RecordedGame} */
  const read = await ask({ open: await sourceOf(file, number) });
  const { spec, start, tree, notes, information } = read;
  const { sides } = await rules.scene({ spec, start, moves: [] });
  for (const node of tree) node.review = node.id === undefined ? undefined : read.reviews[node.id];
  const game = new Game({ spec, start, sides: sides.length, tree, names: read.players });
  game.node.verdict = verdictOf(read.result, read.margin ?? undefined);
  game.about = { notes: [...file.notes, ...notes], information, end: game.node.id };
  // A problem's main line is its solution, so it opens before the first move.
  if (read.isProblem) game.node = game.line.find((node) => node.move)?.parent ?? game.node;
  return game;
}

/**
 * @param {RecordFile} file
 * @param {number[]} numbers
 * @returns {Promise<ListedGame[]>}
 */
export const listGames = async (file, numbers) =>
  ask({ list: await Promise.all(numbers.map((number) => sourceOf(file, number))) });

/**
 * How the main line ends, unless that is as the record had it.
 * @param {Game} game
 */
async function newEnding(game) {
  const last = lastOf(game.root);
  const how = last.verdict?.how ?? "recorded";
  if (game.about && last.id === game.about.end && how === "recorded") return undefined;
  const counted = (await rules.scene(game.positionOf(last), markingOf(last))).result;
  const ending = how === "counted" ? counted : (last.verdict ?? counted);
  const points =
    counted?.winner === ending?.winner ? /by ([\d.]+)/.exec(counted?.text ?? "")?.[1] : undefined;
  return {
    result: (ending && RESULTS.get(ending.winner)) ?? "*",
    margin: (last.verdict && marginOf(last.verdict)) ?? points,
  };
}

/**
 * @param {Game} game
 * @param {object} [source] The game as its file has it.
 * @returns {Promise<{ format: string, text: string }>}
 */
export async function writeGame(game, source) {
  const { spec, start, root, players, isRenamed } = game;
  const nodes = flatten(root);
  const end = nodesOf(root).indexOf(lastOf(root));
  const tree = nodes.map(({ parent, move, id, comment, isCommented }, place) => ({
    parent,
    move,
    id,
    ends: place === end || undefined,
    ...(isCommented && { comment, isCommented }),
  }));
  const reviews = Object.fromEntries(nodes.map(({ review }, place) => [place, review]));
  const ending = await newEnding(game);
  return ask({ save: { spec, start, tree, reviews, players, isRenamed, source, ending } });
}

/**
 * The whole file, with `games` in place of those of their numbers.
 * @param {RecordFile} file
 * @param {Map<number, Game>} games In the file's order.
 */
export async function writeFile(file, games) {
  const pieces = [];
  let copied = 0;
  for (const [number, game] of games) {
    const [start, end] = file.games[number - 1];
    const { text } = await writeGame(game, await sourceOf(file, number));
    pieces.push(file.text.slice(copied, start), text);
    copied = end;
  }
  return new Blob([...pieces, file.text.slice(copied)]);
}
