// A game of each kind in Firefox. Playwright drives only a patched one, so this speaks WebDriver BiDi.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { test } = require("node:test");
const puppeteer = require("puppeteer-core");
const { PATIENCE_MS, usualLink } = require("./support.cjs");

const base64url = (text) => Buffer.from(text).toString("base64url");

/** The game, its moves or else the first legal one each time, and the headline at its end. */
const GAMES = [
  ["connect4", "a b a b a b a", "Red wins"],
  ["quoridor:size=5", "a3h b5 c2 a5 c3 b5 c4 a5 c5", "White wins"],
  ["quoridor8:size=4", "a2v b4 c2 a4 c3 b4 c4", "White wins"],
  ["othello:size=4", "", "wins"],
  ["hexreversi:side=3", "", "wins"],
  ["go:size=5,komi=0.5", "c3 pass pass", "Black wins by 24.5"],
  ["go:board=cube,size=3,komi=0.5", "", "wins", 4],
  [`maze:data=${base64url("A.X\nX.B")}`, "e s e", "At the flag"],
  [`mazerace:data=${base64url("A..B..C\n.......")}`, "r0c4 s e w e w e", "Red wins"],
];

/** Runs in the page: where to click for a move, or for any. */
function spotOf(move) {
  const target = document.querySelector(
    move ? `#targets [data-move="${move}"]` : '#targets .legal:not([d=""])',
  );
  if (target) {
    const { x, y } = new DOMPoint(...target.dataset.at.split(",").map(Number)).matrixTransform(
      target.getScreenCTM(),
    );
    return [x, y];
  }
  const { x, y, width, height } = document
    .querySelector('#actions [data-move="pass"]')
    .getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

async function play(page, move) {
  const ply = await page.$eval("#board", (board) => Number(board.dataset.ply));
  const [x, y] = await page.evaluate(spotOf, move);
  // A click elsewhere keeps two moves in one place from being a double click.
  await page.mouse.click(2, 2);
  await page.mouse.click(Math.round(x), Math.round(y));
  await page.waitForFunction((before) => document.querySelector("#board").dataset.ply > before, {}, ply);
}

const reads = (page, selector, text) =>
  page.waitForFunction(
    (where, what) => document.querySelector(where)?.textContent.includes(what),
    {},
    selector,
    text,
  );

test("a game of each kind is played in Firefox", async () => {
  const executablePath =
    process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
  try {
    const [page, link, troubles] = [await browser.newPage(), await usualLink, []];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => troubles.push(error.message));
    await page.goto(link);
    await page.locator("#picker[open] #start").click();
    await page.waitForSelector("#picker", { hidden: true });
    await play(page, "d");
    await reads(page, "#headline", "Your move");

    for (const [game, moves, ending, most = Infinity] of GAMES) {
      await page.evaluate((hash) => (location.hash = hash), `game=${game}&players=human,human`);
      await page.waitForSelector('#board[data-ply="0"]');
      for (const move of moves.split(" ").filter(Boolean)) await play(page, move);
      for (let ply = 0; !moves && !(await page.$("#actions .primary:not([data-move])")); ply++)
        await play(page, ply < most ? "" : "pass");
      await reads(page, "#headline", ending);
    }
    await page.click("#undo");
    await page.click("#mode-analyse");
    await reads(page, "#verdict", "Red wins in 1");
    assert.deepEqual(troubles, []);
  } finally {
    await browser.close();
  }
});
