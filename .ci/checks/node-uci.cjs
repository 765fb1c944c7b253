// Plays a whole game through the client `node-uci`.
const assert = require("node:assert");
const { Engine } = require("node-uci");

async function main() {
  const engine = new Engine(process.env.ANYPLY);
  await engine.init();
  assert.match(engine.id.name, /^anyply /);
  assert.strictEqual(engine.options.get("Hash").type, "spin");
  await engine.setoption("Game", "connect4");
  await engine.ucinewgame();

  const moves = [];
  for (;;) {
    await engine.position("startpos", moves);
    const { bestmove } = await engine.go({ movetime: 30 });
    if (bestmove === "0000") break;
    assert.match(bestmove, /^[a-g]$/);
    moves.push(bestmove);
  }
  await engine.quit();
  console.log(moves.join(" "));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
