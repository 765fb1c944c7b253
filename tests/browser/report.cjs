// Opens the pages that .ci/checks/league.sh has written to $SCRATCH, from disk.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, test } = require("node:test");
const { chromium } = require("playwright-core");

const { ANYPLY, SCRATCH } = process.env;
const output = (program, ...words) => execFileSync(program, words, { encoding: "utf8" }).trim();
const results = (name, ...words) => JSON.parse(output(ANYPLY, "results", `${SCRATCH}/${name}.jsonl`, "--json", ...words));
const browser = chromium.launch({ executablePath: process.env.CHROMIUM ?? output("which", "chromium"), args: ["--disable-gpu"] });
after(async () => (await browser).close());

/** Fails on any console message, error, dialog or request for another file. */
function read(title, name, act, options = {}) {
  test(title, async () => {
    const [page, troubles, url] = [await (await browser).newPage({ offline: true, ...options }), [], `file://${SCRATCH}/${name}.html`];
    page.setDefaultTimeout(120_000);
    for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => troubles.push(what));
    page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
    await page.goto(url);
    await act(page);
    await page.close();
    assert.deepEqual(troubles, []);
  });
}

const reaches = (page, ply) => page.waitForSelector(`dialog[open] #board[data-ply="${ply}"]`);

/** The classes and places of the shapes in some SVG, but for the hints. */
const shapesIn = (markup) =>
  [...markup.matchAll(/<(?:g|circle|path|text) class="([^"]*)"(?: transform="translate\((-?\d+)[ ,](-?\d+))?/g)]
    .map((found) => found.slice(1).join(" "))
    .filter((shape) => !shape.startsWith("hint"));

read("the league's tables and filters agree with its results", "league", async (page) => {
  const { engines, games } = results("league");
  assert.equal(games, 7 * 6 * 2);
  assert.equal(await page.textContent("h1"), "Class of <2027>");
  assert.deepEqual(await page.locator("#standings .link").allTextContents(), engines.map(({ name }) => name));
  assert.deepEqual(
    await page.locator("#standings tbody td:nth-child(6)").allTextContents(),
    engines.map(({ wins, draws, losses }) => `${wins}–${draws}–${losses}`),
  );
  const faults = Object.fromEntries(engines.map((engine) => [engine.name, engine.faults]));
  assert.deepEqual([faults.Barbara, faults.Ada, faults.Edsger], [{ crash: 24 }, {}, {}]);
  assert.deepEqual([Object.keys(faults.Ken), Object.keys(faults.Mallory)], [["crash"], ["illegal move"]]);

  await page.getByTitle("Ada against Barbara").click();
  assert.equal(await page.textContent("#found"), "4 of 84");
  await page.selectOption("#opponent", "");
  await page.selectOption("#player", "Mallory");
  await page.selectOption("#result", "loss");
  await page.selectOption("#ending", "fault");
  const lost = results("league", "--list", "--player=Mallory", "--result=loss", "--termination=fault");
  assert.deepEqual(await page.locator("#rows .number").allTextContents(), lost.map(({ number }) => String(number)));
  await page.click("#rows a");
  await reaches(page, lost[0].moves.length);
  assert.match(await page.textContent("#verdict"), /Mallory played '<b>z9<\/b>'/);
});

read(
  "a forfeit shows its stderr as text, on a phone",
  "league",
  async (page) => {
    await page.locator("#standings tr", { hasText: "Ken" }).locator(".fault").tap();
    await page.tap("#rows a");
    assert.match(await page.textContent("#verdict pre"), /<\/script><img src=x[^]*IndexError/);
    await page.getByRole("button", { name: "Start" }).tap();
    await page.getByRole("button", { name: "Play" }).tap();
    // The replay moves on, so a look now and then could miss any one ply.
    await page.waitForSelector('dialog[open] #board:not([data-ply="0"], [data-ply="1"])');
    await page.getByRole("button", { name: "Close" }).tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
);

for (const [name, game] of [["league", "connect4"], ["test", "othello"]]) {
  read(`a game of ${game} replays as anyply draws it`, name, async (page) => {
    const games = results(name, "--list");
    const index = games.findLastIndex(({ termination }) => termination === "normal");
    const { moves } = games[index];
    await page.goto(`${page.url()}#game=${index + 1}`);
    for (let ply = moves.length; ply >= 0; ply -= 3) {
      await reaches(page, ply);
      const picture = output(ANYPLY, "render", "--game", game, ...moves.slice(0, ply));
      assert.deepEqual(shapesIn(await page.innerHTML("#board")), shapesIn(picture));
      for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
    }
  });
}

read("an SPRT shows its course, and a game both engines' scores", "test", async (page) => {
  assert.match(await page.textContent("#hypotheses"), new RegExp(`^${results("test").sprt.accepted} accepted`));
  await page.click("#rows a");
  await page.waitForSelector("dialog[open]");
  const lengths = await page.$$eval("polyline", (lines) => lines.map((line) => line.points.length));
  assert.ok(lengths.length === 3 && lengths.every((length) => length > 5), String(lengths));
});
