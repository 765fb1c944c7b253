// What the user did is kept: through other games, reloads, restarts of the server and other tabs.

const assert = require("node:assert/strict");
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { Server, scratch } = require("./server.cjs");
const { OUTAGE, visit } = require("./support.cjs");

const GAMES = "(;SZ[5]PB[Zoë]CA[UTF-8];B[aa])(;SZ[5];B[bb])(;SZ[5];B[cc])";
const saved = async (visitor) => (await visitor.saved()).replaceAll("\n", "");

/** Tries a move at the start of the game. */
async function vary(visitor, move) {
  await visitor.page.click("#first");
  await visitor.reaches(0);
  await visitor.play(move);
}

visit("the changes to every game of a file are saved, also after a reload", async (visitor) => {
  await visitor.sit("connect4");
  await visitor.study("three.sgf", GAMES);
  await vary(visitor, "e1");
  await visitor.turnTo(2);
  await vary(visitor, "e5");
  const expected = GAMES.replace(";B[aa]", "(;B[aa])(;B[ee])").replace(";B[bb]", "(;B[bb])(;B[ea])");
  assert.equal(await saved(visitor), expected);
  await visitor.turnTo(3);
  await visitor.reloadOnce();
  assert.equal(await saved(visitor), expected);
  await visitor.turnTo(1);
  await visitor.reads(".variation", "e1");
});

visit(
  "the page asks before it leaves unsaved changes, and not once they are saved",
  async (visitor, page) => {
    await visitor.sit("connect4");
    await visitor.study("three.sgf", GAMES.replace("B[bb]", "RE[B+R];B[bb]"));
    await vary(visitor, "e1");
    await visitor.turnTo(2);
    await visitor.reloadOnce();
    for (const leave of [
      () => visitor.openRecord("other.pgn", "d d"),
      () => page.click("#rematch"),
      () => page.click("#actions .primary"),
      () => page.click("#pick").then(() => visitor.press("Start")),
    ]) {
      await leave();
      await visitor.decline("Leave three.sgf without saving your changes?");
    }
    await page.keyboard.press("Escape");
    assert.match(await saved(visitor), /B\[ee\]/);
    await visitor.study("other.pgn", "d d");
  },
);

const [first, second] = ["A.sgf", "B.sgf"].map((name) => join(scratch, name));
// The first is larger than one of the protocol's messages.
const large = `(;SZ[5];B[aa])(;SZ[5]C[${"x".repeat(3 << 20)}])`;
writeFileSync(first, large);
writeFileSync(second, "(;SZ[9];B[ee])");
const given = new Server(first);
visit(
  "a tab keeps its file when the server restarts with another, or with none",
  async (visitor, page) => {
    await visitor.open("");
    await page.click("#record-list[open] .close");
    await vary(visitor, "c3");
    for (const words of [[second], []]) {
      await given.stop();
      await visitor.reads("#notice", "does not answer");
      given.words = words;
      await given.start();
      await page.waitForSelector("#notice", { state: "hidden" });
      // A request makes the page connect again, so that it notices the next outage.
      await (words.length > 0 ? visitor.settledPly() : visitor.reloadOnce());
      assert.ok((await saved(visitor)) === large.replace(";B[aa]", "(;B[aa])(;B[cc])"));
    }
  },
  { own: given, expected: OUTAGE },
);

visit("a record of 70,000 nodes is saved", async (visitor, page) => {
  const letters = [..."abcdefghijklmnopqrs"];
  const points = letters.flatMap((column) => letters.map((row) => column + row));
  const replies = points.slice(201).flatMap((point) => `(;W[${point}];B[aa];W[ab])`);
  const lines = points.slice(50, 196).map((point) => `(;B[${point}]${replies.join("")})`);
  const text = `(;SZ[19]${lines.join("")})`;
  assert.ok(text.split(";").length > 70_000);
  await visitor.sit("connect4");
  // Laying out so many moves would only take time.
  await page.click("#tab-rules");
  await visitor.study("large.sgf", text);
  assert.ok((await saved(visitor)) === text);
});

visit("two tabs with the same game each keep their own changes", async (visitor, page) => {
  await visitor.sit("connect4");
  await visitor.study("three.sgf", GAMES);
  await vary(visitor, "e1");
  await visitor.stored();
  // A duplicated tab starts with the same entry of the history.
  const state = await page.evaluate(() => history.state);
  const twin = await visitor.inNewTab();
  await twin.open("game=connect4");
  await twin.stored();
  await twin.page.evaluate((entry) => history.replaceState(entry, ""), state);
  await twin.page.reload();
  await twin.reads(".variation", "e1");
  await page.waitForFunction(({ id }) => history.state.id !== id, state);
  await vary(twin, "e2");
  await vary(visitor, "e3");
  for (const [tab, move] of [
    [visitor, "e3"],
    [twin, "e2"],
  ]) {
    await tab.reloadOnce();
    assert.deepEqual(await tab.page.locator(".variation button").allTextContents(), ["e1", move]);
  }
});

visit("the work of a closed tab is among the earlier games, until it is removed", async (visitor, page) => {
  await visitor.sit("connect4");
  await visitor.study("three.sgf", GAMES);
  await vary(visitor, "e1");
  await visitor.stored();
  const next = await visitor.inNewTab();
  await page.close();
  await next.open("game=connect4&moves=a");
  // Far more games follow than the browser keeps.
  await next.page.evaluate(async () => {
    const { table } = await import("./table.js");
    for (let game = 0; game < 60; game++) await table.load({ spec: "connect4", start: null, moves: ["d"] });
    await (await import("./storage.js")).removeOldest(table.collection.id);
  });
  await next.page.click("#pick");
  await next.press("Earlier games");
  await next.reads("#earlier-games li:last-child", /three\.sgf.*not saved/);
  assert.equal(await next.count("#earlier-games li"), 51);
  await next.page.click("#earlier-games li:first-child .plain");
  await next.agree();
  await next.page.waitForSelector("#earlier-games li:nth-child(51)", { state: "detached" });
  await next.press(/^three\.sgf/);
  await next.reads(".variation", "e1");
});

for (const [fault, notice, sabotage] of [
  [
    "refused",
    "refuses to store",
    () => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("", "SecurityError");
      };
    },
  ],
  [
    "full",
    "storage is full",
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    },
  ],
]) {
  visit(
    `if the storage is ${fault}, the page says so, works on, and asks before a reload`,
    async (visitor, page) => {
      await page.addInitScript(sabotage);
      await visitor.sit("connect4", "&moves=d");
      await visitor.reads("#storage-notice", notice);
      await vary(visitor, "a");
      await visitor.sit("quoridor");
      await page.goBack();
      await visitor.reads(".variation", "d");
      await visitor.stored();
      const [question] = await Promise.all([
        page.waitForEvent("dialog"),
        page.close({ runBeforeUnload: true }),
      ]);
      assert.equal(question.type(), "beforeunload");
      await question.dismiss();
    },
  );
}
