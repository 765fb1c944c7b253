// Analysis and tournaments.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

visit("analysis scores every move, previews lines and marks a blunder", async (visitor, page) => {
  await visitor.sit("connect4:size=5x4", "&moves=b,b,c,c,d,d,d&ply=6");
  await visitor.press("Analyse");
  await visitor.reads("#verdict", "Red wins in 1");
  await visitor.reads("#effort", "Solved");
  assert.equal(await visitor.count(".score"), 5);
  await visitor.reads('.score[data-move="a"]', "W1");
  assert.equal(await page.getAttribute("#bar", "aria-valuenow"), "100");
  assert.equal(await visitor.count("#lines li"), 3);

  await page.hover("#lines button");
  await visitor.reaches(7);
  await page.hover("#verdict");
  await visitor.reaches(6);
  await page.click("#lines button");
  await visitor.reads("#headline", "Red wins");
  await visitor.reads(".variation", /[ae]/);
  await visitor.reads("#graph .fault.blunder", "was better");
  await visitor.reads("#move-list .blunder", "??");

  await visitor.press("Protocol");
  await visitor.reads("#log", "analyst < bestmove");
  await visitor.press("Rules");
  await visitor.reads("#rule-list", "4 in a row");
});

visit("a tournament's board and standings change as it is played", async (visitor, page) => {
  await visitor.sit("connect4:size=5x4,connect=3");
  await visitor.press("Tournament");
  await page.fill("#tournament-games", "2");
  await page.fill("#tournament-movetime", "5");
  await page.fill("#tournament-pause", "300");
  await visitor.press("Start the tournament");
  await visitor.reads("#progress-text", /^[1-5] of 6 games/);
  await page.waitForSelector(`#board:not([data-fen="${await visitor.fen()}"])`);
  await page.fill("#tournament-pause", "0");
  await visitor.reads("#headline", "The tournament is over");
  assert.equal(await visitor.count("#finished li"), 6);
  const tallies = await page.locator("#standings td:first-of-type").allTextContents();
  assert.deepEqual(
    tallies.map((text) => text.split("–").reduce((sum, count) => sum + Number(count), 0)),
    [4, 4, 4],
  );
});
