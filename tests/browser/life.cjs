// Problems of life and death on the Go board.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

/** Black kills in the upper left corner at b9, and lives in the lower right one at h1. */
const TWO_PROBLEMS = "3ox4/oooox4/xxxxx4/9/9/9/4ooooo/4oxxxx/4ox3 x";

const pose = async (visitor, fen) => {
  await visitor.sit("go:size=9", `&mode=analyse&fen=${encodeURIComponent(fen)}`);
  await visitor.press("Life and death");
  await visitor.reads("#remark", "Drag a box");
};

async function drag(page, ...corners) {
  const spots = await page.evaluate(async (names) => {
    const { table } = await import("./table.js");
    const matrix = document.getElementById("board").getScreenCTM();
    return names.map((name) => {
      const { at } = table.scene.targets.find(({ move }) => move === name);
      const { x, y } = new DOMPoint(...at).matrixTransform(matrix);
      return [x, y];
    });
  }, corners);
  await page.mouse.move(...spots[0]);
  await page.mouse.down();
  await page.mouse.move(...spots[1], { steps: 3 });
  await page.mouse.up();
}

visit("a dragged region gets the answer to its own problem", async (visitor, page) => {
  await pose(visitor, TWO_PROBLEMS);
  await drag(page, "a9", "e7");
  await visitor.reads("#headline", "b9: White dies");
  await visitor.reads("#remark", "Proven, if the dotted stones live.");
  assert.deepEqual(await Promise.all([".region", ".group", ".safe"].map((kind) => visitor.count(`#life ${kind}`))), [15, 5, 7]);

  await drag(page, "g9", "j7");
  await visitor.reads("#remark", "The region holds no stone.");
  await drag(page, "j1", "e3");
  await visitor.reads("#headline", "h1: Black lives");
  assert.equal(await page.getAttribute("#life .best", "data-move"), "h1");
  assert.equal(await visitor.settledPly(), 0);
  await visitor.press("Play h1");
  await visitor.reaches(1);
  assert.equal(await visitor.count("#life > *"), 0);
});

visit(
  "without a region the engine finds the problem, and only Go offers that",
  async (visitor) => {
    await pose(visitor, "3ox4/oooox4/xxxxx4/9/9/9/9/9/9 x");
    await visitor.press("Find it");
    await visitor.reads("#headline", "b9: White dies");
    await visitor.press("Back");
    assert.equal(await visitor.count("#life > *"), 0);
    await visitor.sit("othello", "&mode=analyse");
    assert.equal(await visitor.count('[data-key="life"]'), 0);
  },
  { phone: true },
);
