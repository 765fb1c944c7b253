// A server that goes away and comes back, and a connection that is left idle.

const assert = require("node:assert/strict");
const { connect } = require("node:net");
const { text } = require("node:stream/consumers");
const { Server } = require("./server.cjs");
const { OUTAGE, usualLink, visit } = require("./support.cjs");

for (const words of [[], ["--host", "127.0.0.1"]]) {
  const own = new Server(...words);
  visit(
    `the page outlasts a restart of anyply gui ${words.join(" ")}`,
    async (visitor, page) => {
      const outage = async (meanwhile) => {
        await own.stop();
        await visitor.reads("#notice", "does not answer");
        await meanwhile();
        await own.start();
        await page.waitForSelector("#notice", { state: "hidden" });
      };
      await visitor.sit("connect4", "&moves=d,d");
      await outage(async () => {
        await page.click("#undo");
        await visitor.click("a");
        await page.mouse.move(0, 0);
        await page.press("#board", "Enter");
      });
      // The keyboard's cursor is still there.
      await page.keyboard.press("Enter");
      await visitor.reaches(3);
      assert.equal(await visitor.fen(), "7/7/7/3x3/3o3/3x3 o");

      // The engine is cut off in its search, and the analyst too.
      await page.evaluate(async () =>
        (await import("./settings.js")).remember({ thinking: 1500, analysis: true }),
      );
      await visitor.follow("game=quoridor&players=auto:20,human");
      await outage(() => {});
      await visitor.reaches(1);
      await visitor.reads("#effort", "Depth");
    },
    { own, expected: OUTAGE },
  );
}

const stopped = new Server();
visit(
  "a start that is called off while the server is down does not happen later",
  async (visitor, page) => {
    await visitor.sit("connect4", "&moves=d,d");
    await stopped.stop();
    await visitor.reads("#notice", "does not answer");
    await page.click("#pick");
    await page.click('[data-game="quoridor"]');
    await visitor.press("Start");
    await page.keyboard.press("Escape");
    await stopped.start();
    await page.waitForSelector("#notice", { state: "hidden" });
    await visitor.play("c");
    assert.equal(await visitor.settledPly(), 3);
  },
  { own: stopped, expected: OUTAGE },
);

// It is opened now, so that it idles while the other tests run.
const idle = usualLink.then((link) => text(connect(new URL(link).port, "127.0.0.1")));

visit(
  "an idle connection is closed with no reply, so that a browser asks again on another",
  async (visitor) => {
    assert.equal(await idle, "");
    await visitor.sit("connect4");
    await visitor.play("d");
  },
);
