// The engine as a player.

import { freshSeed } from "./catalogue.js";
import { Connection } from "./connection.js";
import { settings } from "./settings.js";
import { table } from "./table.js";
import { complain } from "./toast.js";

const engine = new Connection("player");

/** What is being thought about, and by whom. @type {{ node: GameNode, seat: Seat } | undefined} */
let task;

/** @param {NonNullable<typeof task>} mine */
async function think(mine) {
  const pause = new Promise((resolve) => setTimeout(resolve, settings.delay));
  const options = { Strategy: mine.seat.strategy, "Skill Level": mine.seat.level, Seed: freshSeed() };
  const { best } = await engine.search(table.positionOf(mine.node), options, settings.thinking);
  await pause;
  if (task !== mine) return;
  if (!best) throw new Error("the engine finds no way on from here");
  await table.play(best, mine.node);
}

/** Starts or stops the engine, as the table now stands. */
export function cueOpponent() {
  const isWanted = table.isLive && table.awaitsEngine;
  const seat = table.seats[table.turnAt(table.node)];
  if (isWanted && task?.node === table.node && task.seat === seat) return;
  if (task) engine.stop();
  task = isWanted ? { node: table.node, seat } : undefined;
  if (!task) return;
  think(task).catch((error) => {
    complain(error);
    table.isLive = false;
    table.announce();
  });
}
