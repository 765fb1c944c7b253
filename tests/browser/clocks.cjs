// Clocks. The page's time is the test's to move, so none of this depends on the machine's speed.

const assert = require("node:assert/strict");
const { Server } = require("./server.cjs");
const { OUTAGE, visit } = require("./support.cjs");

async function freezeTime(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
}

const faces = (page) => page.locator(".clock").allTextContents();

visit(
  "a clock gains its increment, stands in a pause, survives a reload and runs out",
  async (visitor, page) => {
    await freezeTime(page);
    await visitor.open("");
    await page.getByLabel("Two people").check();
    await page.selectOption("#clock-kind", "increment");
    await page.fill("#clock-minutes", "1");
    await page.fill("#clock-seconds", "5");
    await visitor.press("Start");
    await page.waitForSelector("#picker", { state: "hidden" });
    await page.clock.fastForward(30_000);
    await visitor.play("d");
    await page.clock.fastForward(20_000);
    await visitor.play("c");
    assert.deepEqual(await faces(page), ["1:00", "0:45"]);
    await page.clock.fastForward(15_000);
    await visitor.reloadOnce(/moves=d,c&.*clock=60\+5/);
    assert.deepEqual(await faces(page), ["0:45", "0:45"]);
    await visitor.press("Pause");
    await page.clock.fastForward(90_000);
    await visitor.press("Continue");
    await page.clock.fastForward(44_000);
    assert.deepEqual(await faces(page), ["0:01.0", "0:45"]);
    await page.clock.fastForward(1000);
    await visitor.reads("#headline", "Yellow wins on time");
    await page.click("#actions .primary");
    await visitor.reaches(0);
    assert.deepEqual(await faces(page), ["1:00", "1:00"]);
  },
);

visit("in byo-yomi a period is kept by a move within it, and lost otherwise", async (visitor, page) => {
  await freezeTime(page);
  await visitor.sit("go:size=9", "&clock=60+2x30&moves=e5");
  assert.deepEqual(await faces(page), ["1:00+ 2 × 30 s", "1:00+ 2 × 30 s"]);
  for (const [seconds, before, moves, after] of [
    [75, "0:15(2)", "c3 g7", "0:30(2)"],
    [40, "0:20(1)", "c7 g3", "0:30(1)"],
  ]) {
    await page.clock.fastForward(1000 * seconds);
    assert.equal((await faces(page))[1], before);
    await visitor.play(moves);
    assert.equal((await faces(page))[1], after);
  }
  await page.clock.fastForward(30_000);
  await visitor.reads("#headline", "Black wins on time");
  assert.match(await visitor.saved(), /RE\[B\+T\]/);
});

visit("the engine is told the clocks", async (visitor, page) => {
  const sent = [];
  await visitor.overhear((_, way, text) => way === "sent" && sent.push(...text.split("\n")));
  await page.addInitScript(() => localStorage.setItem("anyply", '{"delay": 0}'));
  for (const [game, clock, limits] of [
    ["quoridor", "600+2", /^go wtime 600000 btime 600000 winc 2000 binc 2000$/],
    ["go:size=9", "600+3x30", /^go wtime 600000 btime 600000 byoyomi 30000$/],
    ["go:size=9", "0+3x30", /^go wtime 0 btime 0 byoyomi 30000$/],
    // At full strength it is the clock that ends the search.
    ["quoridor", "8+0", /^go wtime 8000 /],
  ]) {
    await visitor.follow(`game=${game}&clock=${clock}&players=auto:${clock === "8+0" ? 20 : 5},human`);
    await visitor.reaches(1);
    assert.match(
      sent.findLast((line) => line.startsWith("go ")),
      limits,
    );
  }
});

visit("taking a move back gives back the time that it took", async (visitor, page) => {
  await freezeTime(page);
  await visitor.sit("connect4", "&clock=60+0&moves=d");
  await page.clock.fastForward(10_000);
  await visitor.play("c");
  await page.clock.fastForward(5000);
  assert.deepEqual(await faces(page), ["0:55", "0:50"]);
  await page.click("#undo");
  await visitor.reaches(1);
  assert.deepEqual(await faces(page), ["1:00", "1:00"]);
  await page.click("#redo");
  await visitor.reaches(2);
  assert.deepEqual(await faces(page), ["0:55", "0:50"]);
});

visit("a game that was lost on time stays over after a move in Analyse", async (visitor, page) => {
  await freezeTime(page);
  await visitor.sit("connect4", "&clock=60+0&moves=d");
  await page.clock.fastForward(60_000);
  await visitor.reads("#headline", "Red wins on time");
  await visitor.press("Analyse");
  await visitor.reads("#headline", "Yellow to move");
  await visitor.play("c");
  await visitor.press("Play");
  await visitor.reads("#status.over", "Red wins on time");
  assert.equal(await visitor.count("#targets *"), 0);
  assert.match(await visitor.saved("#save-bare"), /1\. d \( 1\. d c \) 1-0/);
});

const restarted = new Server();
visit(
  "clocks and variations outlast a reload while the server is down",
  async (visitor, page) => {
    await freezeTime(page);
    await visitor.sit("connect4", "&clock=60+0&moves=d,a&ply=1");
    await visitor.play("c");
    await page.clock.fastForward(20_000);
    await visitor.stored();
    await restarted.stop();
    await assert.rejects(page.reload(), /ERR_CONNECTION_REFUSED/);
    await restarted.start();
    // The browser's error page may be reloading by itself just then.
    await page.reload().catch(() => {});
    await visitor.reads(".variation", "a");
    assert.deepEqual(await faces(page), ["0:40", "1:00"]);
  },
  { own: restarted, expected: OUTAGE },
);

const suspended = new Server();
visit(
  "while the server is suspended a notice shows, and nobody loses on time",
  async (visitor, page) => {
    /** Lets far more time pass than any clock has. */
    async function outlast() {
      while (!(await page.textContent("#notice"))) await page.clock.runFor(1000);
      await page.clock.runFor(60_000);
      suspended.program.kill("SIGCONT");
    }
    await freezeTime(page);
    await visitor.sit("connect4", "&clock=7+0&moves=d");
    suspended.program.kill("SIGSTOP");
    await visitor.click("c");
    await outlast();
    await visitor.reaches(2);
    await page.waitForSelector("#notice", { state: "hidden" });
    assert.deepEqual(await faces(page), ["0:07.0", "0:07.0"]);

    // The engine has less time than it takes to miss the server.
    await visitor.open("game=connect4&clock=2+0&moves=d&players=human,auto:5&paused");
    suspended.program.kill("SIGSTOP");
    await visitor.press("Continue");
    await outlast();
    await visitor.reaches(2);
    assert.equal(await visitor.count("#status.over"), 0);
  },
  { own: suspended },
);
