// A game of each kind, played to its end by clicks.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

const base64url = (text) => Buffer.from(text).toString("base64url");

async function playAnyMovesToTheEnd(visitor, page) {
  while ((await visitor.count("#status.over")) === 0) {
    const legal = await page.$("#targets .legal");
    await visitor.play(legal ? await legal.getAttribute("data-move") : "pass");
  }
}

visit(
  "Connect Four: a preview, a falling disc, a full column and the winning line",
  async (visitor, page) => {
    await visitor.sit("connect4:size=5x4");
    await page.mouse.move(...(await visitor.spotOf("c")));
    assert.equal(await visitor.count("#preview .body.red"), 2);
    await page.evaluate(() => {
      const { animate } = Element.prototype;
      Element.prototype.animate = function (frames, timing) {
        document.body.dataset.animated = frames.map((frame) => frame.transform).join();
        return animate.call(this, frames, timing);
      };
    });
    await visitor.play("a");
    assert.match(
      await page.getAttribute("body", "data-animated"),
      /^translate\(0px, -\d+px\).*translate\(0px, 300px\)/,
    );
    await visitor.play("a a a");
    await visitor.click("a");
    await visitor.reads("#toast", "full");
    await visitor.play("b b c c d");
    await visitor.reads("#headline", "Red wins with 4 in a row");
    assert.equal(await visitor.count("#shapes .winning.line"), 1);
    await page.click("#actions .primary");
    await visitor.reaches(0);
  },
  { reducedMotion: "no-preference" },
);

visit("Quoridor: illegal walls are explained, and a pawn gets home", async (visitor) => {
  await visitor.sit("quoridor:size=5");
  await visitor.play("a4h c4h");
  await visitor.click("b4h");
  await visitor.reads("#toast", /^Cannot play 'b4h': b4h overlaps the wall \w+$/);
  await visitor.click("d4v");
  await visitor.reads("#toast", "it would seal off");
  await visitor.reads(".player", "2 walls");
  await visitor.press("Shortest paths");
  await visitor.reads("#shapes .trail.white", "");
  await visitor.play("d1 b5 e1 a5 e2 b5 e3 a5 e4 b5 e5");
  await visitor.reads("#headline", "White wins");
});

for (const game of ["othello:size=4", "hexreversi:side=3"]) {
  visit(
    `${game}: discs turn over until the game ends`,
    async (visitor, page) => {
      await visitor.sit(game);
      await playAnyMovesToTheEnd(visitor, page);
      const counts = (await page.locator(".counters").allTextContents()).map((text) => parseInt(text, 10));
      await visitor.reads("#headline", `${Math.max(...counts)}–${Math.min(...counts)}`);
    },
    { reducedMotion: game.startsWith("othello") ? "no-preference" : "reduce" },
  );
}

visit("Go: two people resume after two passes, then mark a dead stone", async (visitor) => {
  await visitor.sit("go:size=5,komi=0.5");
  await visitor.play("c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 pass pass");
  await visitor.press("Resume");
  await visitor.reaches(10);
  await visitor.play("a1 e2 b2 e4 b4 a3 pass pass");
  await visitor.reads("#headline", "Black wins by 4.5 points");
  await visitor.click("a3");
  await visitor.reads("#headline", /^(?!Black wins by 4\.5)/);
  await visitor.click("a3");
  await visitor.reads("#headline", "Black wins by 4.5 points");
  await visitor.press("Accept");
  await visitor.reloadOnce(/end=counted/);
  await visitor.reads("#status.over", "Black wins by 4.5 points");
  assert.equal(await visitor.count("#shapes .territory.black"), 7);
});

visit("Go: a torus repeats its stones and shows neighbours, and a lattice turns", async (visitor, page) => {
  await visitor.sit("go:size=5,board=torus", "&show=neighbours");
  await visitor.play("a3");
  assert.deepEqual(
    [await visitor.count("#shapes .body.black"), await visitor.count("#shapes .seam")],
    [2, 4],
  );
  await page.mouse.move(...(await visitor.spotOf("c3")));
  assert.equal(await visitor.count("#preview .note"), 4);

  await visitor.sit("go:board=diamond,size=2");
  const [x, y] = await visitor.spotOf("a1-1a");
  const before = await page.getAttribute('[data-move="a1-1a"]', "data-at");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 90, y);
  await page.mouse.up();
  await page.waitForSelector(`[data-move="a1-1a"]:not([data-at="${before}"])`, { state: "attached" });
  await visitor.play("b2-2b");
});

visit(
  "a maze is pasted and walked, and another is generated and toured by a robot",
  async (visitor, page) => {
    await visitor.open("");
    await page.click('[data-game="maze"]');
    await page.fill("textarea", "A.?");
    await visitor.reads("#picker-error", "line 1, column 3");
    await page.fill("textarea", "A.X\nX.B");
    await visitor.press("Start");
    await visitor.reads("#headline", "Explorer to move");
    await visitor.press("Shortest route");
    await visitor.reads("#remark", "The shortest route has 3 steps.");
    await visitor.play("e");
    await page.keyboard.press("ArrowDown");
    await visitor.reaches(2);
    await visitor.press("Step e");
    await visitor.reads("#headline", "At the flag after 3 steps");

    await page.click("#pick");
    await visitor.press("Generate");
    await page.waitForFunction(() => document.querySelector("textarea").value.length > 200);
    await visitor.press("Start");
    await visitor.reaches(0);
    await visitor.press("Distances");
    await visitor.reads("#shapes .distance", "");
    await page.selectOption("#tours", "remembering");
    await visitor.press("Skip");
    await visitor.reads("#remark", "The shortest route has");
    assert.deepEqual(
      [await visitor.count("#tour .found-route"), await visitor.count("#shapes .distance")],
      [1, 0],
    );
    await visitor.reads("#tour .distance", /^10$/);
  },
);

visit("the maze race: blocks and steps", async (visitor) => {
  await visitor.sit(`mazerace:data=${base64url("A..B..C\n.......")}`);
  await visitor.press("Blocks only");
  await visitor.reads('[aria-pressed="true"]', "Blocks only");
  await visitor.play("r0c4");
  await visitor.click("r1c4");
  await visitor.reads("#toast", "without a route");
  await visitor.press("Blocks only");
  await visitor.reads('[aria-pressed="false"]', "Blocks only");
  await visitor.play("s e w e w e");
  await visitor.reads("#headline", "Red wins");
});
