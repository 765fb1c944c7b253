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

  assert.equal((await visitor.saved("#save-games")).match(/\[Result /g).length, 6);
  const [first, , second] = await page.locator("#finished button >> nth=0").locator("> *").allTextContents();
  await page.click("#finished button");
  await visitor.reads(".player >> nth=0", first);
  await visitor.reads(".player >> nth=1", second);
  await visitor.reads("#status.over", /wins|Drawn/);
  await visitor.press("Tournament");
  await page.waitForSelector("#finished");
});

/** Plays two games between two engines. */
async function playTournament(visitor, page) {
  await page.click("#entrants button >> nth=1");
  await page.fill("#tournament-games", "2");
  await page.fill("#tournament-movetime", "1");
  await page.fill("#tournament-pause", "0");
  await visitor.press("Start the tournament");
  await visitor.reads("#headline", "The tournament is over");
}

visit("in the Tournament view, the record that is saved is of the game shown", async (visitor, page) => {
  await visitor.sit("connect4:size=5x4", "&moves=a,a&mode=tournament");
  await playTournament(visitor, page);
  const fen = await visitor.fen();
  const record = await visitor.saved();
  assert.match(record, /\[White "classic 20"\]\n\[Black "auto 20"\]\n\[Result "[01]/);
  await visitor.study("shown.pgn", record);
  assert.equal(await visitor.fen(), fen);
});

visit("a tournament's results outlast a reload, and the next one asks first", async (visitor, page) => {
  await visitor.sit("connect4:size=5x4", "&mode=tournament");
  await playTournament(visitor, page);
  const results = await page.textContent("#results");
  await visitor.reloadOnce();
  await visitor.press("Start the tournament");
  await visitor.decline("Replace the results");
  assert.equal(await page.textContent("#results"), results);
  assert.equal((await visitor.saved("#save-games")).match(/\[Result /g).length, 2);
});

visit("Reversi is scored in discs", async (visitor) => {
  await visitor.sit("othello", "&mode=analyse");
  await visitor.reads("#verdict", /^(Black|White) \+\d\.\d discs$/);
  await visitor.reads(".score.best", /^0$/);
  await visitor.sit("othello:size=4", "&mode=analyse&moves=b1,a3");
  await visitor.reads("#verdict", /wins by \d+ discs/);
});

visit("during an analysis, Go's territory is that of the analysis", async (visitor) => {
  const [reported, asked] = [[], []];
  await visitor.overhear((_, way, text) => {
    if (way === "sent") asked.push(/ owners=(\S+)/.exec(text)?.[1]);
    else reported.push(/^info string ownership (.*)/.exec(text)?.[1]);
  });
  await visitor.sit("go:size=7", "&moves=d4&mode=analyse&show=territory");
  await visitor.reads("#effort", "visits");
  await visitor.settledPly();
  const inPercent = reported
    .filter(Boolean)
    .map((owners) => String(owners.split(" ").map((owner) => Math.round(100 * owner))));
  assert.ok(inPercent.includes(asked.findLast(Boolean)));
  assert.ok((await visitor.count("#shapes .territory.black")) > 0);
});
