// Records: what they show, and what is kept of them.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { before } = require("node:test");
const { Server, scratch } = require("./server.cjs");
const { visit } = require("./support.cjs");

visit("a record shows all that it holds, and a move tried in it is a variation", async (visitor, page) => {
  const problem =
    "(;SZ[9]C[White to kill]EV[<b>Cup]RE[W+3.5]AB[cc]LB[dd:A](;W[ee]C[Correct];B[ff])(;W[gg]C[Wrong]))";
  const text = `${problem}(;SZ[5]PB[Ann]PW[Bob]RE[B+R];B[aa];AB[cc];W[bb])`;
  await visitor.sit("go:size=9,board=torus,komi=1");
  await visitor.openRecord("two.sgf", text);
  await visitor.reads("#record-information", "<b>Cup");
  await page.waitForURL(/game=go:size=9x9&/);
  await visitor.reads("#move-list", /^1\.e51\.g32\.f4/);
  await page.click("#move-list .variation button");
  await visitor.reads("#comment", "Wrong");
  await page.keyboard.press("ArrowLeft");
  await visitor.reads('#marks [data-point="d6"]', "A");
  await visitor.play("a1");
  await visitor.reloadOnce(/moves=a1/);
  await visitor.reaches(1);
  assert.equal((await visitor.saved()).replaceAll("\n", ""), text.replace("[Wrong])", "[Wrong])(;W[ai])"));

  await visitor.press("List");
  await visitor.press(/Ann – Bob\s*B\+R/);
  await page.waitForSelector('#board[data-fen="x4/1o3/2x2/5/5 x 0"]');
  await page.click("#move-list button");
  await page.waitForSelector('#board[data-fen="x4/5/5/5/5 o 0"]');
});

visit("pasted moves stop at the first that cannot be played", async (visitor, page) => {
  await visitor.sit("quoridor");
  await page.fill("#typed-move", "e2 e8 e3 e77 e3h");
  await page.keyboard.press("Enter");
  await visitor.reads("#toast", /Stopped at move 4: .*off the board/);
  await visitor.reaches(3);
  assert.equal(await page.inputValue("#typed-move"), "e77 e3h");
});

const results = join(scratch, "results.jsonl");
const engines = ["Ann", "Bob"].flatMap((name) => ["--engine", `name=${name}`]);
const match = ["match", ...engines, "--each", "depth=2", "--rounds", "2", "--out", results];
before(() => execFileSync(process.env.ANYPLY, match, { stdio: "pipe" }));

visit(
  "anyply gui lists the games of a results file, and opens one",
  async (visitor, page) => {
    await visitor.open("");
    await visitor.reads("#record-list[open]", /Ann – Bob(1-0|0-1|1\/2-1\/2)/);
    assert.equal(await visitor.count("#record-games button"), 4);
    await page.click("#record-games button >> text=Bob – Ann");
    await visitor.reads(".player >> nth=0", "Bob");
    await visitor.reads("#status.over", /wins|Drawn/);
  },
  { own: new Server(results) },
);

for (const [phone, viewport] of [
  [false, { width: 1366, height: 650 }],
  [false, { width: 1024, height: 650 }],
  [true, { width: 360, height: 640 }],
]) {
  visit(
    `in Analyse the moves and the comment are in sight at ${viewport.width} px`,
    async (visitor, page) => {
      await visitor.sit("connect4", "&mode=analyse");
      await visitor.openRecord(
        "game.sgf",
        `(;SZ[9]EV[Cup];B[ee];W[cc];B[gc];W[cg]C[${"A long comment. ".repeat(30)}])`,
      );
      await visitor.reads("#effort", "visits");
      const panel = await page.locator("#panel").boundingBox();
      for (const [selector, least] of [
        ["#verdict", 15],
        ["#move-list", 48],
        ["#comment", 40],
      ]) {
        const { y, height } = await page.locator(selector).boundingBox();
        const shown = Math.min(y + height, panel.y + panel.height, viewport.height) - Math.max(y, panel.y);
        assert.ok(shown >= least, `${shown} px of ${selector} are in sight`);
      }
    },
    { phone, viewport },
  );
}

// scripts/check-records.py compares the copies with the originals.
const { RECORDS, RECORD_COPIES } = process.env;
if (RECORDS) {
  visit("other programs' records are opened and saved", async (visitor) => {
    await visitor.sit("connect4");
    for (const name of readdirSync(RECORDS).filter((file) => file.endsWith(".sgf"))) {
      await visitor.openRecord(name, readFileSync(join(RECORDS, name)));
      await visitor.reads("#record-count", name);
      writeFileSync(join(RECORD_COPIES, name), await visitor.saved());
    }
  });
}
