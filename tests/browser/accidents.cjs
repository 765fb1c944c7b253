// No move, and no end of a game, that the player did not mean.

const assert = require("node:assert/strict");
const { visit, visitEverywhere, visitOnPhones } = require("./support.cjs");

const PASS = '#actions [data-move="pass"]';

visitEverywhere("a tap outside a dialog, a sheet or the menu only closes it", async (visitor, page) => {
  await visitor.sit("connect4", "&moves=d,d");
  const { x, y } = await page.locator("#board").boundingBox();
  const spots = [
    [x + 40, y + 20],
    ...(await Promise.all(["#first", "#resign", "#rematch"].map((id) => visitor.middleOf(id)))),
  ];
  for (const [opener, overlay] of [
    [".player >> nth=0", "#seat[open]"],
    ["#menu-button", "#menu[open]"],
    ["#tab-rules", "#panel.raised"],
  ]) {
    if (overlay === "#panel.raised" && !visitor.isPhone) continue;
    let tried = 0;
    for (const spot of spots) {
      if ((await visitor.count(overlay)) === 0) await visitor.hit(opener);
      const box = await page.locator(overlay).boundingBox();
      if (spot[0] > box.x && spot[0] < box.x + box.width && spot[1] > box.y && spot[1] < box.y + box.height)
        continue;
      await visitor.clickAt(spot);
      await page.waitForSelector(overlay, { state: "detached" });
      assert.deepEqual(
        [await visitor.settledPly(), await visitor.count("dialog[open], #status.over")],
        [2, 0],
      );
      tried += 1;
    }
    assert.ok(tried > 0, overlay);
    if (await visitor.count(overlay))
      await (overlay.includes("open") ? page.keyboard.press("Escape") : visitor.clickAt(spots[0]));
  }
});

visitEverywhere("a double click is one action", async (visitor) => {
  await visitor.sit("connect4");
  await visitor.clickAt(await visitor.spotOf("d"), 2);
  assert.equal(await visitor.settledPly(), 1);
  await visitor.play("d d");
  await visitor.hit("#undo", 2);
  assert.equal(await visitor.settledPly(), 1);

  await visitor.sit("go:size=5", "&moves=c3");
  await visitor.hit(PASS, 2);
  await visitor.reaches(2);
  assert.equal(await visitor.settledPly(), 2);
  await visitor.hit(PASS, 2);
  await visitor.reads("#actions", "Accept");
  assert.deepEqual([await visitor.settledPly(), await visitor.count("#status.over")], [3, 0]);
  await visitor.hit("#actions .primary", 2);
  assert.deepEqual([await visitor.settledPly(), await visitor.count("#status.over")], [3, 1]);
});

visitEverywhere("what ends or deletes a game asks first", async (visitor, page) => {
  /** Declines the question once, and then agrees. */
  async function insist(selector, question, isUnchanged) {
    await visitor.hit(selector);
    await visitor.decline(question);
    assert.ok(await isUnchanged(), selector);
    await visitor.hit(selector);
    await visitor.agree();
  }
  const goesOnAt = (ply) => async () =>
    (await visitor.settledPly()) === ply && (await visitor.count("#status.over")) === 0;

  await visitor.sit("connect4", "&moves=d,d");
  await insist("#resign", "Resign this game as Red?", goesOnAt(2));
  await visitor.reads("#headline", "Yellow wins by resignation");
  await visitor.hit("#undo");
  await insist("#rematch", "Leave this game", goesOnAt(2));
  await visitor.reaches(0);
  await visitor.sit("connect4:size=4x4", "&moves=d,d,c&ply=2&mode=analyse");
  await visitor.reads("#effort", "Solved");
  await insist("#prune", "Delete d and the 1 move after it?", goesOnAt(2));
  await visitor.reaches(1);
  await visitor.sit("hexreversi:side=3", "&fen=3/1xx1/1xo2/4/3 o 1");
  await insist(PASS, "A pass ends the game: Red wins 3–1", goesOnAt(0));
  await visitor.reads("#headline", "Red wins");
  await visitor.sit("hexreversi:side=3", "&fen=3/1xx1/1xo2/4/3 o 0");
  await insist(PASS, "Red can then end the game by passing too: Red wins 3–1", goesOnAt(0));
  await visitor.reaches(1);

  await visitor.sit("connect4", "&mode=tournament");
  await page.fill("#tournament-games", "1000");
  await page.fill("#tournament-movetime", "1");
  await visitor.hit("#tournament-start");
  await visitor.reads("#headline", /Game \d+ of/);
  await insist("#mode-play", "Stop the tournament?", () => visitor.count("#tournament.running"));
  await page.waitForSelector('body[data-mode="play"]');
});

visitOnPhones("a tap on a small target previews, and one on the preview plays it", async (visitor) => {
  for (const [game, move] of [
    ["go:size=19", "k10"],
    ["mazerace", "r4c7"],
    ["mazerace", "e"],
  ]) {
    await visitor.sit(game);
    const [x, y] = await visitor.spotOf(move);
    await visitor.clickAt([x - 10, y]);
    await visitor.clickAt([x + 50, y - 50]);
    await visitor.clickAt([x, y]);
    await visitor.reads("#caption", `${move}: tap again`);
    await visitor.clickAt([x + 3, y + 3]);
    await visitor.reads("#move-list", new RegExp(`^1\\.${move}$`));
  }

  // The far end of this wall lies in another groove, and its side over a square that the pawn can step to.
  for (const [wall, shift] of [
    ["d1h", [1, 0]],
    ["d1h", [0.5, 0]],
    ["e1h", [0, -0.16]],
    ["d5v", [0, -1.3]],
  ]) {
    await visitor.sit("quoridor");
    const [[x, y], [left], [right]] = await Promise.all(
      [wall, "a1", "b1"].map((move) => visitor.spotOf(move)),
    );
    await visitor.clickAt([x, y]);
    await visitor.reads("#caption", `${wall}: tap again`);
    await visitor.clickAt([x + shift[0] * (right - left), y + shift[1] * (right - left)]);
    await visitor.reads("#move-list", new RegExp(`^1\\.${wall}$`));
  }
});

visit("an engine that one looks back at stays paused when its settings change", async (visitor, page) => {
  await visitor.follow("game=connect4&moves=d,a,d,a&ply=1&players=human,auto:5");
  await page.click(".player >> nth=1");
  for (const [slider, value] of [
    ["#seat-delay", "0"],
    ["#seat-level", "9"],
  ])
    await page.fill(slider, value);
  await page.keyboard.press("Escape");
  await visitor.reads(".player", "level 9");
  await visitor.reads("#remark", "The engine is paused");
  assert.deepEqual([await visitor.settledPly(), await page.textContent("#move-list")], [1, "1.da2.da"]);
});

visit("a reload or a link brings back a result, a variation and a pause", async (visitor, page) => {
  await visitor.sit("connect4", "&moves=d,d,c");
  await page.click("#undo");
  await page.click("#resign");
  await visitor.agree();
  await visitor.reloadOnce(/moves=d,d&.*end=resigned,1/);
  await visitor.reads("#headline", "Yellow wins by resignation");
  await visitor.reads("#move-list", "2.c");
  await visitor.open(`${new URL(page.url()).hash.slice(1)}&elsewhere`);
  await visitor.reads("#headline", "Yellow wins by resignation");

  await visitor.openRecord("game.sgf", "(;SZ[5]RE[W+R];B[aa](;W[bb])(;W[cc];B[dd]))");
  await page.click(".variation button");
  await visitor.reloadOnce(/moves=a5,c3,d2&ply=2/);
  await visitor.reads('[aria-current="true"]', "c3");
  await page.click("#move-list >> text=b4");
  await visitor.reads("#headline", "White wins");

  await visitor.follow("game=quoridor&players=auto:5,auto:5");
  await visitor.press("Pause");
  await page.waitForURL(/paused=1/);
  const ply = await visitor.settledPly();
  await visitor.open(`${new URL(page.url()).hash.slice(1)}&elsewhere`);
  await visitor.reads("#remark", "The engine is paused");
  assert.equal(await visitor.settledPly(), ply);
});

visit("in Go the engine passes to win only if the page counts a win", async (visitor, page) => {
  // With every stone alive White is ahead by the komi, but the page takes some of them for dead.
  const moves = "e5,e7,f3,g6,e6,c7,f7,g4,g7,d4,g3,e4,f4,d2,d7,c6,d8,d5,e3,d3,e2,c8,d9,h3,g2,g5,h2,c9,d1,b2";
  const early = `game=go:size=9,komi=21.5&moves=${moves},pass`;
  await visitor.follow(`${early},pass&players=human,human`);
  await visitor.reads("#headline", "Black wins");
  await visitor.follow(`${early}&players=human,auto:20`);
  await visitor.reaches(32);
  assert.doesNotMatch(await page.textContent('[aria-current="true"]'), /pass/);

  await visitor.follow("game=go:size=5&fen=x1xo1/xxxoo/1xxo1/xxxoo/x1xo1 o 1&players=human,auto:20");
  await visitor.reads("#headline", "White wins by 2.5 points");
});
