// Opens the pages that .ci/checks/league.sh has written to $SCRATCH, from disk.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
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
    const { number, moves } = games.findLast(({ termination }) => termination === "normal");
    await page.goto(`${page.url()}#game=${number}`);
    for (let ply = moves.length; ply >= 0; ply -= 3) {
      await reaches(page, ply);
      const picture = output(ANYPLY, "render", "--game", game, ...moves.slice(0, ply));
      assert.deepEqual(shapesIn(await page.innerHTML("#board")), shapesIn(picture));
      for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
    }
    const numbers = await page.locator("#moves li > small").allTextContents();
    assert.deepEqual(numbers.slice(0, 3), game === "othello" ? ["1.", "2.", "3."] : ["1.", "", "2."]);
  });
}

read("an SPRT shows its course, and a game both engines' scores", "test", async (page) => {
  assert.match(await page.textContent("#hypotheses"), new RegExp(`^${results("test").sprt.accepted} accepted`));
  await page.click("#rows a");
  await page.waitForSelector("dialog[open]");
  const lengths = await page.$$eval("polyline", (lines) => lines.map((line) => line.points.length));
  assert.ok(lengths.length === 3 && lengths.every((length) => length > 5), String(lengths));
});

/** Writes the page of `name` from these words of `anyply results`, and gives the name. */
function publish(name, ...words) {
  output(ANYPLY, "results", ...words, "--html", `${SCRATCH}/${name}.html`);
  return name;
}

read("of two engines, each rating has half of the difference's error", "test", async (page) => {
  const [{ elo_error: error }] = results("test").pairings;
  const shown = await page.locator("#standings td small").allTextContents();
  assert.deepEqual(shown, Array(2).fill(` ±${(error / 2).toFixed(0)}`));
});

const picked = publish("picked", `${SCRATCH}/league.jsonl`, "--player=Ken", "--result=loss");
read("a page of some games says so, has the match's title, and opens a game by its number", picked, async (page) => {
  assert.equal(await page.textContent("h1"), "Class of <2027>");
  assert.match(await page.textContent("#selection:visible"), /only some of the games: player Ken, result loss/);
  const numbers = results("league", "--list", "--player=Ken", "--result=loss").map(({ number }) => number);
  const url = page.url();
  await page.goto(`${url}#game=${numbers.at(-1)}`);
  assert.match(await page.textContent("dialog[open] #heading"), new RegExp(`^Game ${numbers.at(-1)} `));
  const missing = numbers.map((_, index) => index + 1).find((number) => !numbers.includes(number));
  await page.goto(`${url}#game=${missing}`);
  assert.equal(await page.textContent("#missing:visible"), `This page has no game ${missing}.`);
  assert.equal(await page.isVisible("#viewer"), false);
});

// Ada and Grace draw with each other, and both beat Ken.
const [header, ...lines] = readFileSync(`${SCRATCH}/before.jsonl`, "utf8").trim().split("\n");
const tied = lines
  .map((line) => JSON.parse(line))
  .filter(({ first, second }) => [first, second].every((name) => ["Ada", "Grace", "Ken"].includes(name)))
  .map((game) => ({ ...game, result: game.first === "Ken" ? "0-1" : game.second === "Ken" ? "1-0" : "1/2-1/2" }));
writeFileSync(`${SCRATCH}/tie.jsonl`, `${[header, ...tied.map((game) => JSON.stringify(game))].join("\n")}\n`);
read("engines that tie both lead", publish("tie", "--pool", `${SCRATCH}/tie.jsonl`), async (page) => {
  assert.match(await page.textContent(".tile"), /^Joint leaders(Ada, Grace|Grace, Ada)75.0%/);
  assert.deepEqual(await page.locator("#standings td.rank").allTextContents(), ["1", "1", "3"]);
});

read("the filters outlast a reload, and a closed game leaves no step for Back", "league", async (page) => {
  await page.selectOption("#player", "<i>Linus</i>");
  await page.reload();
  assert.deepEqual([await page.inputValue("#player"), await page.textContent("#found")], ["<i>Linus</i>", "24 of 84"]);
  for (const row of [0, 1]) {
    await page.click(`#rows a >> nth=${row}`);
    await page.getByRole("button", { name: "Next", exact: true }).click();
    await page.getByRole("button", { name: "Close" }).click();
    await page.waitForURL((url) => !url.hash.includes("game"));
  }
  assert.equal(await page.textContent("#found"), "24 of 84");
  await page.goBack();
  assert.equal(page.url(), "about:blank");
});
