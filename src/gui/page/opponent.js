// The engine as a player.

import { freshSeed } from "./catalogue.js";
import { Connection } from "./connection.js";
import { chancesOf } from "./score.js";
import { settings } from "./settings.js";
import { rules, table } from "./table.js";
import { limitsOf, readingOf } from "./timing.js";
import { complain, tell } from "./toast.js";

/** What a move may lose on its way from the engine to the board. */
const OVERHEAD_MS = 250;
/** On a clock, the wait before a move takes at most this share of the time shown. */
const LONGEST_WAIT = 0.01;
/** Below these winning chances the engine accepts a count that goes against it. */
const HOPELESS = 0.05;

const engine = new Connection("player");

/** What is being thought about, and by whom. @type {{ node: GameNode, seat: Seat } | undefined} */
let task;

/**
 * Whether passing would lose the game as this page counts it, though not as the engine does. For the
 * engine every stone is alive after two passes, while the page takes off those that look dead.
 * @param {GameNode} node
 */
async function wouldMiscount(node) {
  const [position, rival] = [table.game.positionOf(node, ["pass"]), 1 - table.game.turnAt(node)];
  let own = await rules.scene(position);
  if (!own.result && own.buttons.includes("pass")) {
    position.moves.push("pass");
    own = await rules.scene(position);
  }
  if (!own.marking || own.result?.winner === rival) return false;
  return (await rules.scene(position, ["guess"])).result?.winner === rival;
}

/**
 * @param {GameNode} node
 * @param {Seat} seat
 * @param {string[]} [among] The moves to choose from.
 */
function search(node, seat, among) {
  const options = {
    Strategy: seat.strategy,
    "Skill Level": seat.level,
    Seed: freshSeed(),
    "Move Overhead": OVERHEAD_MS,
  };
  const time = table.game.control
    ? limitsOf(table.game.control, table.game.timesAt(node), table.game.turnAt(node))
    : `movetime ${settings.thinking}`;
  const limits = [time, seat.depth && `depth ${seat.depth}`, among && `searchmoves ${among.join(" ")}`];
  return engine.search(table.game.positionOf(node), options, limits.filter(Boolean).join(" "));
}

/**
 * @param {NonNullable<typeof task>} mine
 * @param {Scene} scene
 */
async function choose(mine, scene) {
  const { best } = await search(mine.node, mine.seat);
  if (best !== "pass" || task !== mine) return best;
  const others = new Set(scene.targets.filter(({ legal }) => legal).map(({ move }) => move));
  if (others.size === 0 || !(await wouldMiscount(mine.node)) || task !== mine) return best;
  const { best: other, lines } = await search(mine.node, mine.seat, [...others]);
  return lines[0] && chancesOf(lines[0].score, scene) < HOPELESS ? best : other;
}

/**
 * @param {NonNullable<typeof task>} mine
 * @param {Scene} scene
 */
async function think(mine, scene) {
  const shown = table.game.control
    ? readingOf(table.game.control, table.game.timesAt(mine.node)[scene.turn]).time
    : Infinity;
  const pause = new Promise((resolve) => setTimeout(resolve, Math.min(settings.delay, LONGEST_WAIT * shown)));
  const best = await choose(mine, scene);
  await pause;
  if (task !== mine) return;
  if (!best) throw new Error("the engine finds no way on from here");
  await table.play(best, mine.node);
  if (best === "pass" && table.node.parent === mine.node) tell(`${scene.sides[scene.turn].name} passes.`);
}

/**
 * Starts or stops the engine, as the table now stands.
 * @param {Scene} scene
 */
export function cueOpponent(scene) {
  const isWanted = table.isLive && table.awaitsEngine;
  const seat = table.seats[table.game.turnAt(table.node)];
  if (isWanted && task?.node === table.node && task.seat === seat) return;
  if (task) engine.stop();
  task = isWanted ? { node: table.node, seat } : undefined;
  if (!task) return;
  think(task, scene).catch((error) => {
    complain(error);
    table.isLive = false;
    table.announce();
  });
}
