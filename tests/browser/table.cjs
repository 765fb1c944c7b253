// What is the same in every game: the picker, the engine, undo, links and records.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { visit } = require("./support.cjs");

visit(
  "a newcomer starts at once, and the engine answers after a pause with its analysis hidden",
  async (visitor, page) => {
    await visitor.open("");
    await visitor.press("Start");
    await page.waitForSelector("#picker", { state: "hidden" });
    const started = Date.now();
    await visitor.click("d");
    await visitor.reaches(2);
    assert.ok(Date.now() - started >= 500);
    assert.deepEqual([await page.isVisible("#bar"), await visitor.count(".score")], [false, 0]);
    await page.keyboard.press("Control+z");
    await visitor.reaches(0);
    await page.keyboard.press("Control+y");
    await visitor.reaches(2);

    await page.getByText("Human").first().click();
    await page.check("#seat-engine");
    await page.selectOption("#seat-strategy", "random");
    await page.fill("#seat-delay", "0");
    await page.keyboard.press("Escape");
    await visitor.reads(".player", "Random, level");
    await page.waitForSelector("#status.over");
  },
);

visit("the picker refuses a bad board, and hex Reversi gets a fresh colouring", async (visitor, page) => {
  await visitor.open("");
  await page.click('[data-game="hexreversi"]');
  await page.fill('[name="side"]', "99");
  await visitor.reads("#picker-error", "from 3 to 7");
  await page.fill('[name="side"]', "4");
  await visitor.press("Start");
  await page.waitForURL(/game=hexreversi:side=4,start=random,seed=\d+/);
  const first = page.url();
  await page.click("#rematch");
  await page.waitForURL((url) => url.href !== first && /seed=\d+/.test(url.hash));
});

visit("undo, redo, variations, flipping and resigning survive a reload", async (visitor, page) => {
  await visitor.sit("quoridor");
  await visitor.play("e2 e8 e3h");
  const fen = await visitor.fen();
  await page.click("#undo");
  await visitor.reaches(2);
  await page.keyboard.press("ArrowLeft");
  await visitor.reaches(1);
  await page.keyboard.press("ArrowRight");
  await page.click("#redo");
  await visitor.reaches(3);
  assert.equal(await visitor.fen(), fen);

  await page.click("#undo");
  await visitor.reaches(2);
  await visitor.play("e3");
  await page.keyboard.press("f");
  await page.click("#resign");
  await visitor.agree();
  await visitor.reloadOnce(/moves=e2,e8,e3&.*flip=1&end=resigned/);
  await visitor.reads("#headline", "White wins by resignation");
  await visitor.reads(".variation", "e3h");
  await page.click("#undo");
  assert.ok((await visitor.spotOf("e1"))[1] < (await visitor.spotOf("e9"))[1]);
  await page.click(".variation button");
  await page.waitForSelector(`#board[data-fen="${fen}"]`);
  await page.click("#rematch");
  await visitor.agree();
  await page.waitForURL((url) => !url.hash.includes("moves"));
  await page.goBack();
  await visitor.reads(".variation", "e3h");
});

visit("a link is followed though the last game is still being written to the URL", async (visitor, page) => {
  await page.addInitScript(() => {
    const [start, ticks] = [setInterval, []];
    window.setInterval = (tick, ms) => ticks.push(tick) && start(tick, ms);
    window.tickNow = () => ticks.forEach((tick) => tick());
  });
  // With no changes before it a write is made at once, and after many it waits for a timer.
  for (const changes of [0, 30]) {
    await visitor.open("game=connect4&players=human,human&moves=d");
    await page.evaluate(async (changes) => {
      const { table } = await import("./table.js");
      for (let change = 0; change < changes; change++) table.announce();
      const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      location.hash = "game=go:size=3&players=human,human";
      (changes ? tickNow : () => table.announce())();
      await changed;
    }, changes);
    await visitor.settledPly();
    assert.equal(await visitor.fen(), "3/3/3 x 0", `after ${changes} changes`);
  }
});

visit("a game is played by the keyboard alone", async (visitor, page) => {
  await visitor.sit("connect4");
  await page.focus("#board");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await visitor.reaches(1);
  await page.fill("#typed-move", "a");
  await page.keyboard.press("Enter");
  await visitor.reaches(2);
  assert.equal(await visitor.fen(), "7/7/7/7/7/o3x2 x");
  await page.press("#board", "N");
  await page.waitForSelector("#picker[open]");
});

for (const [game, moves, name, excerpt] of [
  ["othello", "f5 d6 c3", "othello.pgn", "1. f5 d6 2. c3"],
  ["go:size=9,board=torus", "e5 a1 pass", "go.sgf", ";B[ee]"],
]) {
  visit(`a record of ${game} is saved and opened`, async (visitor, page) => {
    await visitor.sit(game);
    await visitor.play(moves);
    const fen = await visitor.fen();
    await visitor.press("Menu");
    const [download] = await Promise.all([page.waitForEvent("download"), visitor.press("Save the record")]);
    const text = readFileSync(await download.path(), "utf8");
    assert.equal(download.suggestedFilename(), name);
    assert.ok(text.includes(excerpt), text);
    await visitor.sit("connect4");
    await visitor.openRecord(name, text);
    await page.waitForSelector(`#board[data-ply="3"][data-fen="${fen}"]`);
  });
}

visit("names stay text, and bad records and links are explained", async (visitor, page) => {
  await visitor.sit("go:edges=<img>-b+b-c");
  await visitor.play("<img>");
  await visitor.reads("#move-list", "<img>");
  await visitor.openRecord(
    "two.pgn",
    '[White "<img src=x>"] [Game "connect4"] 1. d {<img src=y>} (1. c) *\n[Game "quoridor"] 1. e2 e8 0-1',
  );
  await visitor.agree();
  await visitor.reads(".player", "<img src=x>");
  await visitor.reads("#comment", "<img src=y>");
  await visitor.reads(".variation", "c");
  assert.equal(await visitor.count("main img"), 0);
  await page.fill("#record-number", "2");
  await page.keyboard.press("Enter");
  await visitor.reads("#headline", "Black wins");

  await visitor.openRecord("bad.sgf", "(;SZ[5];B[aa];W[aa])");
  await visitor.reads("#toast", "Cannot open bad.sgf: move 2");
  await visitor.reads("#title", "Quoridor");
  await visitor.open("game=maze:file=Cargo.toml");
  await visitor.reads("#toast", "cannot name a file");
});

visit("your own side is at the bottom, and strategies are explained", async (visitor, page) => {
  const isBlackNear = async () => (await visitor.spotOf("e9"))[1] > (await visitor.spotOf("e1"))[1];
  await visitor.open("");
  await page.click('[data-game="quoridor"]');
  await page.getByLabel("As Black").check();
  await visitor.press("Start");
  await visitor.reads("#headline", "Your move, Black");
  assert.ok(await isBlackNear());
  await page.click("#flip");
  await visitor.reloadOnce(/flip=0/);
  assert.ok(!(await isBlackNear()));
  await page.click(".player");
  await page.selectOption("#seat-strategy", "mcts");
  await visitor.reads("#seat-explanation", "random games");
  for (const text of await page.locator("#seat-strategy option").allTextContents())
    assert.match(text, /: \w/);
});

visit("the keyboard stays on the board after Pass and Rematch", async (visitor, page) => {
  await visitor.sit("hexreversi:side=3");
  for (const [selector, ply] of [
    ['#actions [data-move="pass"]', 1],
    ["#rematch", 0],
  ]) {
    await page.press(selector, "Enter");
    if (ply === 0) await page.press("#question-yes", "Enter");
    await visitor.reaches(ply);
    await page.waitForSelector("#board:focus .cursor");
  }
  await visitor.press("Pass");
  await visitor.reaches(1);
  await page.waitForSelector("#board:focus .cursor");
});

visit("an engine's pass is announced", async (visitor) => {
  await visitor.follow("game=othello:size=4&fen=xo2/4/4/xo2 o&players=human,auto:5");
  await visitor.reads("#toast", "White passes");
  await visitor.reads("#remark", "White passed");
});
