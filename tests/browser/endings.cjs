// The result and the players of a game, on the board and in its record.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

const saved = async (visitor) => (await visitor.saved("#save-bare")).replaceAll("\n", " ");

visit("a variation that becomes the main line brings its own result", async (visitor, page) => {
  await visitor.sit("connect4");
  const tags = '[Game "connect4"] [Result "1-0"] [Termination "normal"]';
  await visitor.study("won.pgn", `${tags} 1. a b 2. a b 3. a b 4. a (4. c b) (4. d) 1-0`);
  for (const [move, expected] of [
    ["c", /\[Result "0-1"\]\s+1\. .* 4\. c \( 4\. a \) \( 4\. d \) 4\.\.\. b 0-1/],
    ["d", /\[Result "\*"\]\s+1\. .* 4\. d \(.* \*/],
    ["a", /\[Result "1-0"\] \[Termination "normal"\].* 4\. a \(.* 1-0/],
  ]) {
    await page.click(`.variation button:text-is("${move}")`);
    await visitor.press("Make main line");
    assert.match(await saved(visitor), expected);
  }

  await visitor.study("resigned.sgf", "(;SZ[3]RE[W+R];B[aa](;W[bb])(;W[cc]))");
  await page.click(".variation button");
  await visitor.press("Make main line");
  assert.doesNotMatch(await saved(visitor), /RE\[/);
});

visit("moves that are tried after a resignation are a variation", async (visitor, page) => {
  await visitor.sit("connect4", "&mode=analyse");
  await visitor.study("resigned.sgf", "(;SZ[5]RE[W+R];B[aa];W[bb])");
  await visitor.play("c3 d2");
  await visitor.reads(".variation", /c3.*d2/);
  assert.equal(await saved(visitor), "(;SZ[5]RE[W+R] ;B[aa] (;W[bb]) (;W[bb] ;B[cc] ;W[dd]))");
  await visitor.press("Make main line");
  assert.equal(await visitor.count(".variation"), 0);
  assert.equal(await saved(visitor), "(;SZ[5] ;B[aa] ;W[bb] ;B[cc] ;W[dd])");

  await visitor.sit("connect4", "&moves=d,d");
  await page.click("#resign");
  await visitor.agree();
  await visitor.press("Analyse");
  await visitor.reads("#headline", "Red to move");
  await visitor.play("c");
  assert.match(await saved(visitor), /1\. d d \( 1\.\.\. d 2\. c \) 0-1/);
});

visit("a record names an engine only if it has played", async (visitor) => {
  await visitor.follow("game=connect4&players=human,auto:5&mode=analyse");
  await visitor.type("d d c c");
  await visitor.reaches(4);
  assert.doesNotMatch(await saved(visitor), /\[(White|Black) /);
  await visitor.press("Play");
  await visitor.reads("#headline", "Your move");
  await visitor.click("a");
  await visitor.reaches(6);
  assert.match(await saved(visitor), /^\[Black "Engine, level 5"\]/);
});

/** White's stone on a3 is dead. With it Black has 8 points against 10, and without it 15. */
const SETTLED = "c1,d1,c2,d2,c3,d3,c4,d4,c5,d5,a1,e2,b2,e4,b4,a3,pass,pass";

visit("Go: after undo and another pass, the count matches the marks", async (visitor, page) => {
  await visitor.sit("go:size=5,komi=0.5", `&moves=${SETTLED}`);
  await visitor.click("a3");
  await visitor.reads("#headline", "White wins");
  const count = () => page.locator("#headline, .counters").allTextContents();
  const marked = await count();
  await visitor.press("Accept");
  await page.click("#undo");
  await visitor.reaches(17);
  await visitor.play("pass");
  assert.deepEqual(await count(), marked);
  await visitor.click("a3");
  await visitor.reads("#headline", "Black wins by 4.5 points");
  await visitor.press("Accept");
  assert.match(await saved(visitor), /RE\[B\+4\.5\]/);
});

visit("Go: dead stones are off between two engines, and in a record with no result", async (visitor) => {
  await visitor.follow(`game=go:size=5,komi=0.5&moves=${SETTLED}&players=auto:5,auto:5`);
  await visitor.reads("#status.over", "Black wins by 4.5 points");
  const record = await saved(visitor);
  assert.match(record, /RE\[B\+4\.5\]/);
  await visitor.study("open.sgf", record.replace("RE[B+4.5]", ""));
  await visitor.reads("#headline", "Black wins by 4.5 points");
});

visit(
  "a record's result is told with its margin, and Ctrl+S saves from the move field",
  async (visitor, page) => {
    await visitor.sit("connect4");
    await visitor.study(
      "results.sgf",
      ["6.5", "Resign", "T"].map((how) => `(;SZ[5]RE[W+${how}];B[aa])`).join(""),
    );
    for (const [index, manner] of ["by 6.5 points", "by resignation", "on time"].entries()) {
      await visitor.turnTo(index + 1);
      assert.equal(await page.textContent("#headline"), `White wins ${manner}`);
    }
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.press("#typed-move", "Control+s"),
    ]);
    assert.equal(download.suggestedFilename(), "results.sgf");
  },
);

visit("Go: the Japanese count shows territory and prisoners apart", async (visitor) => {
  await visitor.sit("go:size=5,komi=0.5,rules=japanese", `&moves=${SETTLED}&marked=a3`);
  await visitor.reads(".counters", /^7\sterritory · 1\sprisoner$/);
});
