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

visit("a review outlasts a reload", async (visitor, page) => {
  await visitor.sit("connect4:size=5x4", "&moves=b,b,c,c,d,d,d&ply=6&mode=analyse");
  await visitor.reads("#move-list .blunder", "??");
  await visitor.press("Play");
  // With no search allowed, a mark can only come from the storage.
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      if (!text.includes("\ngo ")) send.call(this, text);
    };
  });
  await visitor.reloadOnce();
  await visitor.press("Analyse");
  await visitor.reads("#move-list .blunder", "??");
  await visitor.reads("#graph .fault.blunder", "was better");
});

visit("Reversi is scored in discs, and a proven loss of discs is marked", async (visitor) => {
  await visitor.sit("othello", "&mode=analyse");
  await visitor.reads("#verdict", /^(Black|White) \+\d\.\d discs$/);
  await visitor.reads('.score[data-move="f5"]', /^[+−]\d\.\d$/);
  await visitor.sit("othello:size=4", "&mode=analyse&moves=b1,a3");
  await visitor.reads("#advice", /was better than a3, by \d+ discs/);
  await visitor.reads("#verdict", /wins by \d+ discs/);
});

visit("during an analysis, Go's territory is that of the analysis", async (visitor, page) => {
  const [reported, asked] = [[], []];
  page.on("websocket", (socket) => {
    socket.on("framereceived", ({ payload }) =>
      reported.push(/^info string ownership (.*)/.exec(payload)?.[1]),
    );
    socket.on("framesent", ({ payload }) => asked.push(/ owners=(\S+)/.exec(payload)?.[1]));
  });
  await visitor.sit("go:size=7", "&moves=d4&mode=analyse&show=territory");
  await visitor.reads("#lines", "visits");
  await visitor.settledPly();
  const inPercent = reported
    .filter(Boolean)
    .map((owners) => String(owners.split(" ").map((owner) => Math.round(100 * owner))));
  assert.ok(inPercent.includes(asked.findLast(Boolean)));
  assert.ok((await visitor.count("#shapes .territory.black")) > 0);
});

visit("a seeming mistake is marked only if a longer search bears it out", async (visitor, page) => {
  await visitor.sit("go:size=9", "&moves=e5");
  const lossOf = (looks) =>
    page.evaluate(async (judgements) => {
      const [{ table }, { weigh }] = await Promise.all([import("./table.js"), import("./review.js")]);
      table.root.judgement = { chances: 0.75, best: "d4", visits: 200 };
      Object.assign(table.node, { judgement: { chances: 0.25, visits: 200 }, loss: undefined });
      await weigh(table.node, async () => judgements.shift());
      return table.node.loss?.chances;
    }, looks);
  const look = (chances, visits = 1500) => ({ chances, visits });
  assert.equal(await lossOf([look(0.5), look(0.25)]), 0);
  assert.equal(await lossOf([look(0.75), look(0.125)]), 0.5);
  assert.equal(await lossOf([look(0.75, 100), look(0.25, 100)]), undefined);
});
