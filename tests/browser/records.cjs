// Records: what they show, and what is kept of them.

const assert = require("node:assert/strict");
const { readFileSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { visit } = require("./support.cjs");

const openRecord = (page, name, content) =>
  page.setInputFiles("#record-file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.dispatchEvent("#save", "click")]);
  return readFileSync(await download.path(), "utf8");
}

visit("a record shows all that it holds, and a move tried in it is a variation", async (visitor, page) => {
  const problem =
    "(;SZ[9]C[White to kill]EV[<b>Cup]RE[W+3.5]AB[cc]LB[dd:A](;W[ee]C[Correct];B[ff])(;W[gg]C[Wrong]))";
  const text = `${problem}(;SZ[5]PB[Ann]PW[Bob]RE[B+R];B[aa];AB[cc];W[bb])`;
  await visitor.sit("go:size=9,board=torus,komi=1");
  await openRecord(page, "two.sgf", text);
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
  assert.equal((await saved(page)).replaceAll("\n", ""), text.replace("[Wrong])", "[Wrong])(;W[ai])"));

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

// scripts/check-records.py compares the copies with the originals.
const { RECORDS, RECORD_COPIES } = process.env;
if (RECORDS) {
  visit("other programs' records are opened and saved", async (visitor, page) => {
    await visitor.sit("connect4");
    for (const name of readdirSync(RECORDS).filter((file) => file.endsWith(".sgf"))) {
      await openRecord(page, name, readFileSync(join(RECORDS, name)));
      await visitor.reads("#record-count", name);
      writeFileSync(join(RECORD_COPIES, name), await saved(page));
    }
  });
}
