// Setting up a position of each game by clicks.

const assert = require("node:assert/strict");
const { visit, visitEverywhere } = require("./support.cjs");

async function openEditor(visitor) {
  await visitor.hit("#menu-button");
  await visitor.hit("#set-up");
  await visitor.reads("#headline", "Set up a position");
}

const BUTTONS = {
  Undo: "#editor-undo",
  Clear: "#editor-clear",
  Analyse_it: "#editor-analyse",
  Play_it: "#editor-play",
};

/** Each word is a button of the editor, or after `@` a place on the board. */
async function edit(visitor, words) {
  for (const word of words.split(" ")) {
    await (word.startsWith("@")
      ? visitor.click(word.slice(1))
      : visitor.hit(BUTTONS[word] ?? `#editor [data-key="${word.replace("_", " ")}"]`));
    await visitor.settledPly();
  }
}

const POSITIONS = [
  ["connect4:size=4x4", "Put1 @a @a @d Put2 @d Put0 @a @b", "4/x3/o3/ox2 x", "c"],
  ["othello:size=4", "Clear @a1 @d4 @d4 Put1 @b1 @c1 Put2 @c1 Put0 @b2 To_move1", "xo2/1x2/4/4 o", "b3"],
  ["hexreversi:side=3", "Clear @a1 Put1 @b1 @c3 Undo", "xo1/4/5/4/3 x", "c1"],
  ["quoridor:size=5", "@a2 Put1 @e4 Put2 @b2h @d1v @b2h @c3h To_move1", "c3 / d1 / a2 e4 / 2 2 / 2", "e3"],
  ["go:size=5", "@a1 @b2 Put1 @c3 @a1 Put2 @b2 To_move1", "5/5/2o2/5/o4 o 0", "e5"],
  ["go:edges=a-b-c", "Put1 @b", "1o1/ x 0", "pass"],
  ["maze", "@r1c1", "r1c1", "e"],
  ["mazerace", "@r1c2 Put1 @r8c2 Put2 @r8c12 To_move1", "r1c2/r8c2 r8c12 3/3 c", "e"],
];

for (const phone of [false, true]) {
  visit(
    `a position of every game is set up ${phone ? "by touch" : "by mouse"}, and played on`,
    async (visitor, page) => {
      for (const [game, words, fen, move] of POSITIONS) {
        await visitor.sit(game);
        await openEditor(visitor);
        await edit(visitor, `${words} Play_it`);
        await page.waitForSelector('body[data-mode="play"]');
        assert.equal(await visitor.fen(), fen, game);
        await page.fill("#typed-move", move);
        await page.keyboard.press("Enter");
        await visitor.reaches(1);
      }
    },
    { phone },
  );
}

visit("the editor explains what cannot be, and leaves the game as it was", async (visitor, page) => {
  await visitor.sit("connect4", "&moves=d,d");
  await openEditor(visitor);
  await edit(visitor, "@a @a Play_it");
  await visitor.reads("#toast", /^Red moves first, so it cannot have 3 discs against 1\.$/);
  await visitor.hit("#actions button");
  await visitor.agree();
  await visitor.reaches(2);

  await visitor.sit("quoridor");
  await openEditor(visitor);
  await edit(visitor, "@e9");
  await visitor.reads("#toast", "Both pawns are on e9");
  await page.fill("#stock-1", "0");
  await page.keyboard.press("Enter");
  await visitor.settledPly();
  await edit(visitor, "Analyse_it");
  await visitor.reloadOnce(/fen=.*10%200.*mode=analyse/);
  await visitor.reads(".player", /0\swalls/);
});

visitEverywhere("the walls in hand are as they were typed", async (visitor, page) => {
  await visitor.sit("quoridor");
  await openEditor(visitor);
  await page.fill("#stock-0", "12");
  await edit(visitor, "Play_it");
  await visitor.reads("#toast", "Too many walls");
  await page.fill("#stock-0", "2");
  await edit(visitor, "Play_it");
  await page.waitForSelector('body[data-mode="play"] #board[data-fen*="/ 2 10 /"]');

  await openEditor(visitor);
  await page.locator("#stock-0").selectText();
  for (const key of ["3", "Tab", "4"]) {
    await page.keyboard.press(key);
    await visitor.settledPly();
  }
  assert.deepEqual([await page.inputValue("#stock-0"), await page.inputValue("#stock-1")], ["3", "4"]);
  assert.match(await visitor.fen(), /\/ 3 4 \//);
});

visit("a wall that is placed and taken away goes back to its hand", async (visitor) => {
  await visitor.sit("quoridor");
  await openEditor(visitor);
  await edit(visitor, "Put2 @c3h");
  assert.equal(await visitor.fen(), "c3 / - / e1 e9 / 9 10 / 1");
  await edit(visitor, "@c3h");
  assert.equal(await visitor.fen(), "- / - / e1 e9 / 10 10 / 1");
});

visit(
  "in the editor, the link and the record are of the position shown",
  async (visitor, page) => {
    await visitor.sit("go:size=3", "&moves=b2");
    await openEditor(visitor);
    await edit(visitor, "Clear Put1 @a1");
    assert.match(await visitor.saved(), /AW\[ac\]PL\[W\]\)/);
    await page.dispatchEvent("#copy-link", "click");
    await visitor.reads("#toast", "copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    const other = await visitor.inNewTab();
    await other.open(new URL(link).hash.slice(1));
    assert.equal(await other.fen(), "3/3/o2 o 0");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

visit("a set-up outlasts a reload and Back, and is dropped only on request", async (visitor, page) => {
  await visitor.sit("go:size=3");
  await openEditor(visitor);
  await edit(visitor, "@a1 @b2");
  const fen = await visitor.fen();
  await visitor.reloadOnce();
  await visitor.reads("#headline", "Set up a position");
  await visitor.hit("#actions button");
  await visitor.decline("Drop the position");
  await visitor.openRecord("other.pgn", "d d");
  await visitor.decline("Drop the position");
  await page.click("#pick");
  await visitor.press("Start");
  await visitor.decline("Drop the position");
  await page.keyboard.press("Escape");
  assert.equal(await visitor.fen(), fen);

  await edit(visitor, "Play_it");
  await page.waitForSelector('body[data-mode="play"]');
  await page.click("#pick");
  await visitor.press("Start");
  await page.waitForSelector('#board[data-fen="3/3/3 x 0"]');
  await page.goBack();
  await page.waitForSelector(`body[data-mode="play"] #board[data-fen="${fen}"]`);
});

visit(
  "the editor's hint follows the tool, each click counts, and an empty board is refused",
  async (visitor) => {
    await visitor.sit("quoridor");
    await openEditor(visitor);
    await visitor.reads("#remark", /^Click a square to put the pawn there/);
    await edit(visitor, "Put2");
    await visitor.reads("#remark", "groove");

    await visitor.sit("connect4:size=4x4");
    await openEditor(visitor);
    await visitor.clickAt(await visitor.spotOf("a"), 3);
    await visitor.settledPly();
    assert.match(await visitor.fen(), /^4\/x3\/x3\/x3/);

    await visitor.sit("othello");
    await openEditor(visitor);
    await edit(visitor, "Clear Play_it");
    await visitor.reads("#toast", "Black has no disc");
  },
);
