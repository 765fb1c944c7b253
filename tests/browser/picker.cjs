// The picker keeps what is entered, and reads it as people write it.

const assert = require("node:assert/strict");
const { visit, visitEverywhere } = require("./support.cjs");

async function pick(page, game) {
  if (!(await page.isVisible("#picker"))) await page.click("#pick");
  await page.click(`[data-game="${game}"]`);
}

/** Starts with Enter, and gives the spec of the game. */
async function started(visitor, page, selector = "#start") {
  await page.press(selector, "Enter");
  await page.waitForSelector("#picker", { state: "hidden" });
  return page.evaluate(async () => (await import("./table.js")).table.spec);
}

visitEverywhere("a preset applies to what was entered", async (visitor, page) => {
  await visitor.open("");
  await pick(page, "maze");
  await visitor.reads("#parameters", "X for walls, A for the start and B for the goal");
  await page.fill("textarea", "A.B");
  await visitor.hit("#presets >> text=Diagonal steps");
  assert.equal(await started(visitor, page), "maze:data=QS5C,diagonals=true");

  await pick(page, "go");
  await page.fill('[name="handicap"]', "4");
  await visitor.hit("#presets >> text=13 × 13");
  assert.equal(await started(visitor, page), "go:size=13,komi=0.5,handicap=4");
});

visit("the board that was entered last counts, whatever the size was", async (visitor, page) => {
  await visitor.open("");
  await pick(page, "go");
  await page.fill("textarea", "a b\nb c");
  await visitor.press("Torus");
  assert.equal(await page.inputValue("textarea"), "a b\nb c");
  await page.fill("textarea", "a b\nb c\n");
  assert.equal(await started(visitor, page), "go:data=YSBiCmIgYwo");

  await visitor.sit("go:size=9");
  await pick(page, "go");
  await page.fill('[name="edges"]', "a-b, b-c");
  assert.equal(await started(visitor, page), "go:edges=a-b+b-c");

  await visitor.sit("go:size=9");
  for (const [board, spec] of [
    ["diamond", "go:board=diamond"],
    ["torus", "go:size=9,board=torus"],
  ]) {
    await pick(page, "go");
    await page.selectOption('[name="board"]', board);
    assert.equal(await started(visitor, page), spec);
  }
});

visit("the picker takes 9 × 7 and 6,5, and starts on Enter", async (visitor, page) => {
  await visitor.open("");
  for (const [game, name, text, spec] of [
    ["connect4", "size", "9 × 7", "connect4:size=9x7"],
    ["connect4", "size", "6,5", "connect4:size=6x5"],
    ["go", "komi", "6,5", "go:size=9,komi=6.5"],
  ]) {
    await pick(page, game);
    await page.fill(`[name="${name}"]`, text);
    assert.equal(await started(visitor, page, `[name="${name}"]`), spec);
  }
  await pick(page, "othello");
  await visitor.press("6 × 6");
  assert.equal(await started(visitor, page, ":focus"), "othello:size=6");
});

visit("Japanese rules have the superko that the picker shows", async (visitor, page) => {
  await visitor.open("");
  await pick(page, "go");
  await page.selectOption('[name="rules"]', "japanese");
  assert.equal(await page.textContent('[name="superko"] :checked'), "automatic");
  await page.selectOption('[name="superko"]', "positional");
  assert.equal(await started(visitor, page), "go:size=9,rules=japanese,superko=positional");
});

visit(
  "Go's komi, handicap and rules are in sight, and the title names the board and the rules",
  async (visitor, page) => {
    await visitor.open("");
    await pick(page, "go");
    const { y: fold } = await page.locator("#picker-footer").boundingBox();
    for (const name of ["komi", "handicap", "rules"]) {
      const { y, height } = await page.locator(`[name="${name}"]`).boundingBox();
      assert.ok(y + height < fold, name);
    }
    for (const [handicap, komi] of [
      ["2", "0.5"],
      ["", ""],
      ["3", "0.5"],
    ]) {
      await page.fill('[name="handicap"]', handicap);
      assert.equal(await page.inputValue('[name="komi"]'), komi);
    }
    await visitor.press("Torus");
    await page.selectOption('[name="rules"]', "japanese");
    assert.equal(await started(visitor, page), "go:size=9,komi=0.5,handicap=3,rules=japanese,board=torus");
    assert.deepEqual(await page.locator("#title, #rule-set").allTextContents(), [
      "Go · Torus",
      "Japanese rules",
    ]);

    await visitor.sit("go:size=9,komi=4");
    await pick(page, "go");
    await page.fill('[name="handicap"]', "2");
    assert.equal(await page.inputValue('[name="komi"]'), "4");
  },
  { viewport: { width: 1280, height: 640 } },
);
