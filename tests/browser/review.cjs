// Reviews, and the editing of a record's comments, names and result.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { visit } = require("./support.cjs");

const MISSED_WIN = ["connect4:size=5x4", "&moves=a,b,a,b,a,b,c&mode=analyse"];
const GO_GAME = "(;SZ[9]KM[6.5]PB[Ann]PW[Bob];B[ee]C[Mine];W[aa];B[cc];W[gg];B[ia];W[cg];B[gc];W[ai])";
const OTHELLO_GAME = "f5 f6 e6 f4 g7 h8 g5 d6";
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const reviewEnds = (page) => page.waitForSelector('#review[aria-busy="false"]', { state: "attached" });
const movesListed = (page) => page.locator("#move-list > .turn button").allTextContents();

/** Gives a function after whose call a review can only come from a record or from the storage. */
async function reviewSwitch(visitor) {
  let isForbidden = false;
  await visitor.overhear((path) => path === "review" && isForbidden && new Promise(() => {}));
  return () => (isForbidden = true);
}

async function reviewWithNodes(visitor, page, nodes) {
  await visitor.press("Review again");
  await page.selectOption("#review-limit", "nodes");
  await page.fill("#review-amount", String(nodes));
  await visitor.press("Start the review");
  await reviewEnds(page);
}

visit("the page and analyze give the same marks and losses at the same nodes", async (visitor, page) => {
  await visitor.sit("connect4", "&mode=analyse");
  for (const [name, record, nodes] of [
    ["go.sgf", GO_GAME, 100],
    ["othello.txt", OTHELLO_GAME, 5000],
    ["quoridor.txt", "a1v e8 d1v e7 e1h", 5000],
  ]) {
    const words = ["analyze", "-", "--json", "--nodes", String(nodes)];
    const { moves } = JSON.parse(execFileSync(process.env.ANYPLY, words, { input: record, stdio: "pipe" }));
    assert.ok(moves.some(({ fault }) => fault));
    await visitor.study(name, record);
    await reviewWithNodes(visitor, page, nodes);
    const marked = moves.map(({ played, fault, good }) => played.move + (good ? "!" : (SIGNS[fault] ?? "")));
    assert.deepEqual(await movesListed(page), marked);
    const losses = await page.evaluate(async () =>
      (await import("./table.js")).table.game.line.slice(1).map(({ review }) => review.loss),
    );
    assert.deepEqual(
      losses,
      moves.map(({ loss }) => loss),
    );
  }
});

visit("a review leaves the move list in place, and its marks stay as one steps", async (visitor, page) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await visitor.overhear((path) => path === "review" && released);
  await visitor.sit(...MISSED_WIN);
  await visitor.reads("#review-progress", "Reviewed 0 of 7 moves");
  const first = await page.$("#move-list button");
  release();
  await reviewEnds(page);
  assert.ok(await first.evaluate((element) => element.isConnected));
  const marked = await movesListed(page);
  assert.equal(marked.at(-1), "c??");
  for (let step = 0; step < 7; step++) {
    await page.keyboard.press("ArrowLeft");
    await visitor.reaches(6 - step);
    await visitor.reads("#effort", "Solved");
    assert.deepEqual(await movesListed(page), marked);
  }
});

visit("a fault is explained, its better line is played, and it is tried again", async (visitor, page) => {
  await visitor.sit(...MISSED_WIN);
  await reviewEnds(page);
  await page.keyboard.press("Home");
  await visitor.press(/^4\. c\s*−/);
  await visitor.reads("#advice", /Blunder\. 4\. c loses \d+%/);
  await page.waitForSelector("#review-marks .better");
  await visitor.press("Try again");
  await visitor.reaches(6);
  await visitor.reads("#effort", "Solved");
  assert.deepEqual([await page.isVisible(".score >> nth=0"), await page.isVisible("#lines")], [false, false]);
  await visitor.play("e");
  await visitor.reads("#advice", /Blunder\. 4\. e loses .*Show the answer/);
  assert.equal(await visitor.count("#advice .steps"), 0);
  await visitor.press("Try again");
  await visitor.reaches(6);
  await visitor.play("a");
  await visitor.reads("#advice", "Well played. 4. a loses nothing.");

  await visitor.sit("othello:size=4", "&mode=analyse&moves=b1,a3");
  await visitor.reads("#advice", /2\. a3 loses \d+ discs/);
  const better = await page.textContent("#advice .steps button");
  await page.click("#advice .steps button");
  await visitor.reads(".variation [aria-current]", better);
});

visit("a saved review is shown at once, and saving it again changes nothing", async (visitor, page) => {
  const forbidReviews = await reviewSwitch(visitor);
  await visitor.sit("connect4");
  const found = [];
  for (const [name, record] of [
    ["go.sgf", GO_GAME],
    ["othello.pgn", `[Game "othello"]\n\n${OTHELLO_GAME} *\n`],
  ]) {
    await visitor.study(name, record);
    await visitor.press("Analyse");
    await reviewWithNodes(visitor, page, name === "go.sgf" ? 50 : 5000);
    const saved = await visitor.saved();
    assert.match(saved, name === "go.sgf" ? /C\[Mine\].*SBKV\[.*BM\[/s : /g7\?+ \{(Mistake|Blunder): loses/);
    found.push([name, saved, await movesListed(page), await page.textContent("#worst-moves")]);
  }
  // scripts/check-records.py has sgfmill read this one.
  if (process.env.REVIEWS) writeFileSync(join(process.env.REVIEWS, "page.sgf"), found[0][1]);
  forbidReviews();
  await visitor.open("game=connect4&players=human,human");
  for (const [name, saved, marked, worst] of found) {
    await visitor.study(name, saved);
    await reviewEnds(page);
    assert.deepEqual([await movesListed(page), await page.textContent("#worst-moves")], [marked, worst]);
    assert.equal(await visitor.count(".variation"), 0);
    assert.equal(await visitor.saved(), saved);
  }
  await visitor.study("bare.sgf", found[0][1]);
  await page.click("#menu-button");
  assert.ok(await page.isVisible("#save-bare"));
  assert.equal((await visitor.saved("#save-bare")).replaceAll("\n", ""), GO_GAME);
  // A review of other moves is not shown.
  await visitor.study("edited.sgf", found[0][1].replace("B[cc]", "B[dc]"));
  await visitor.reads("#review-progress", "Reviewed 2 of 8 moves");
});

visit("a review outlasts a reload", async (visitor, page) => {
  const forbidReviews = await reviewSwitch(visitor);
  await visitor.sit(...MISSED_WIN);
  await reviewEnds(page);
  forbidReviews();
  await visitor.reloadOnce();
  await visitor.reads("#move-list .blunder", "??");
  await visitor.reads("#graph .fault.blunder", "was better");
});

for (const [phone, viewport] of [
  [false, { width: 1366, height: 650 }],
  [true, { width: 360, height: 640 }],
]) {
  visit(
    `the worst move is one tap away at ${viewport.width} px, and no marks overlap`,
    async (visitor, page) => {
      await visitor.sit("connect4", "&mode=analyse");
      await visitor.study("go.sgf", GO_GAME);
      await reviewEnds(page);
      await page.keyboard.press("Home");
      await visitor.reaches(0);
      await visitor.reads("#graph .scale", /^B\+\d+$/);
      const losses = await page.locator("#worst-moves button b").allTextContents();
      const worst = Math.max(...losses.map((loss) => Number(loss.slice(1))));
      await visitor.hit("#worst");
      await visitor.reads("#advice", "Try again");
      const [, loss] = /loses ([\d.]+) points/.exec(await page.textContent("#advice"));
      assert.ok(Math.abs(loss - worst) <= 0.5, `${loss} is not ${worst}`);
      const { y, height } = await page.locator("#advice").boundingBox();
      assert.ok(y + height <= viewport.height);
      await page.waitForSelector(".score.best");
      assert.ok((await visitor.count(".score")) <= 5);
      const dots = await page.$$eval("#graph .fault circle", (all) =>
        all.map((dot) => [dot.cx, dot.cy, dot.r].map((length) => length.baseVal.value)),
      );
      for (const [place, [x1, y1, radius]] of dots.entries())
        for (const [x2, y2] of dots.slice(0, place)) assert.ok(Math.hypot(x1 - x2, y1 - y2) > 2 * radius);
    },
    { phone, viewport },
  );
}

visit("Connect Four's losing moves are red, and a solved line goes on to its end", async (visitor, page) => {
  await visitor.sit("connect4", "&moves=d,d,c,c,e&mode=analyse");
  await visitor.reads("#effort", "Solved");
  assert.equal(await visitor.count(".score.lost"), 7);
  await visitor.sit("connect4", "&moves=d&mode=analyse");
  await page.waitForSelector("#lines li:first-child button:nth-child(14)", { state: "attached" });
});

visit("a comment, the names and the result are edited, and stay text", async (visitor, page) => {
  await visitor.sit("connect4");
  await visitor.study("go.sgf", "(;SZ[5]PB[Ann]PW[Bob]RE[B+R]XY[z];B[aa]C[Old];W[bb]C[Kept])");
  await page.keyboard.press("ArrowLeft");
  await visitor.reaches(1);
  await visitor.press("Edit");
  await page.waitForSelector("#details[open]");
  assert.equal(await page.inputValue("#details-comment"), "Old");
  await page.fill("#details-comment", "<b>New] \\ é");
  await page.fill("#details-name-1", "<i>Eve]");
  await page.selectOption("#details-result", "White wins");
  await page.fill("#details-margin", "6.5");
  await visitor.press("Apply");
  await visitor.reads("#comment", "<b>New] \\ é");
  await visitor.reloadOnce();
  await visitor.reads(".player >> nth=1", "<i>Eve]");
  assert.equal(
    (await visitor.saved()).replaceAll("\n", ""),
    "(;SZ[5]PB[Ann]PW[<i>Eve\\]]RE[W+6.5]XY[z]CA[UTF-8];B[aa]C[<b>New\\] \\\\ é];W[bb]C[Kept])",
  );

  await visitor.sit("othello", "&moves=f5");
  await visitor.press("Edit");
  await page.waitForSelector("#details[open]");
  await page.fill("#details-comment", "a } b");
  assert.match(await page.$eval("#details-comment", (field) => field.validationMessage), /cannot hold/);
  await page.fill("#details-comment", "Usual");
  await page.fill("#details-name-0", 'Al "B"');
  await page.selectOption("#details-result", "Black wins");
  await visitor.press("Apply");
  await visitor.reads("#headline", "Black wins");
  assert.match(await visitor.saved(), /\[Black "Al \\"B\\""\].*1\. f5 \{Usual\} 0-1/s);
});

visit("a problem opens at its start, and .obf problems are a collection", async (visitor, page) => {
  await visitor.sit("connect4");
  await visitor.study("problem.sgf", "(;SZ[5]C[Black to kill];AB[ab]AW[aa][bb];B[ba];W[cc]C[Correct])");
  await page.waitForSelector('#board[data-fen="o4/xo3/5/5/5 x 0"]');
  await visitor.study(
    "two.obf",
    "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18; H1:+12;\n" +
      "-XXXXXX---XOOOO--XOXXOOX-OOOOOOOOOOOXXOOOOOXXOOX--XXOO----XXXXX- X; A4:+10; B2:+0;\n",
  );
  await visitor.reads("#record-count", "of 2");
  await visitor.turnTo(2);
  await visitor.reads("#record-information", "A4:+10; B2:+0;");
  await visitor.press("Analyse");
  await visitor.reads("#verdict", "Black wins by 10 discs");
  await visitor.reads('.score[data-move="b2"]', "−10");
});

visit("Othello's moves are counted singly, without the passes", async (visitor, page) => {
  await visitor.sit("othello", "&moves=d3,c3,b3,b2,f5,a3,a1,c1,pass,e3");
  assert.match(await page.textContent("#move-list"), /^1\.d32\.c3.*8\.c1pass9\.e3$/);
});

visit("an engine is given a depth", async (visitor, page) => {
  await visitor.sit("connect4");
  await page.click(".player >> nth=1");
  await page.check("#seat-engine");
  await page.fill("#seat-depth", "3");
  await page.keyboard.press("Escape");
  await visitor.reads(".player >> nth=1", "Engine, depth 3");
  await visitor.reloadOnce(/players=human,auto:20:3/);
  await visitor.click("d");
  await visitor.reaches(2);
  await visitor.press("Protocol");
  await visitor.reads("#log", /player > go movetime \d+ depth 3/);
});
