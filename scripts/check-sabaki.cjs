// Sabaki's own GTP client plays a game against `anyply gtp`, with live analysis before each move.
// Usage: node scripts/check-sabaki.cjs ANYPLY
const assert = require("node:assert");
const { Controller, ControllerStateTracker } = require("@sabaki/gtp");

const ANALYSIS = /^(info move \w+ visits \d+ winrate \d+ prior \d+ lcb \d+ order \d+ pv( [A-Z]\d+| pass)+ ?)+$/;

// As in Sabaki, it is the next command that ends an analysis.
async function analyse(controller, colour) {
  const lines = [];
  await controller.sendCommand({ name: "lz-analyze", args: [colour, "5"] }, ({ line }) => {
    if (line.startsWith("info ") && lines.push(line) === 2) {
      controller.sendCommand({ name: "protocol_version" });
    }
  });
  lines.forEach((line) => assert.match(line, ANALYSIS));
  const visits = (line) => [...line.matchAll(/visits (\d+)/g)].reduce((sum, [, n]) => sum + +n, 0);
  assert(visits(lines[1]) > visits(lines[0]), "the analysis does not grow");
  return lines.length;
}

async function main() {
  const controller = new Controller(process.argv[2], ["gtp", "--nodes", "300", "--resign", "0"]);
  const tracker = new ControllerStateTracker(controller);
  controller.start();
  const ask = async (name, ...args) => {
    const { content, error } = await controller.sendCommand({ name, args });
    assert(!error, `${name}: ${content}`);
    return content;
  };
  const opening = [{ name: "set_free_handicap", args: ["C3", "E5"] }];
  await tracker.sync({ boardsize: [7, 7], komi: 0.5, history: opening });

  let [moves, passes, updates] = [0, 0, 0];
  while (passes < 2) {
    const colour = moves % 2 ? "B" : "W";
    updates += await analyse(controller, colour);
    passes = (await ask("genmove", colour)) === "pass" ? passes + 1 : 0;
    assert(++moves < 300, "the game does not end");
  }
  const score = await ask("final_score");
  assert.match(score, /^[BW]\+\d+\.5$/);
  assert.equal(tracker.state.history.length, moves + 1);

  // Stepping back in the game tree takes moves back.
  await tracker.sync({ history: tracker.state.history.slice(0, -3) });
  assert.equal((await ask("move_history")).split("\n").length, moves - 3);
  await controller.stop();
  console.log(`${moves} moves, ${updates} analysis updates, ${score}`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
