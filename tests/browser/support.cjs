// The server, the browser, and a visitor who clicks as a person does.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { after, test } = require("node:test");
const { chromium } = require("playwright-core");

const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map(
  (name) => `--disable-${name}`,
);
/** Only a hang takes this long, even on a busy machine. */
const PATIENCE_MS = 120_000;
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 900, height: 640 } };

// With --host every request of the page has to carry the secret.
const server = spawn(process.env.ANYPLY, ["gui", "--no-open", "--port", "0", "--host", "127.0.0.1"], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => server.kill());
const link = once(server.stdout, "data").then(([line]) => String(line).trim());
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = chromium.launch({ executablePath, args: QUIET });
after(async () => {
  await (await browser).close();
  server.kill();
});

class Visitor {
  constructor(page, isPhone) {
    Object.assign(this, { page, isPhone });
  }

  async open(fragment) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto((await link) + (fragment && `#${fragment}`));
    await this.page.waitForSelector("#board[data-fen]");
  }

  /** Follows a link to another game, for two people. */
  async sit(game, more = "") {
    const fragment = `game=${game}&players=human,human${more}`;
    if (this.page.url() === "about:blank") return this.open(fragment);
    const fen = await this.fen();
    await this.page.goto(`${await link}#${fragment}`);
    return this.page.waitForSelector(`#board:not([data-fen="${fen}"])`);
  }

  /** Where on the screen a move's target is. */
  async spotOf(move) {
    const target = await this.page.waitForSelector(`#targets [data-move="${move}"]`, { state: "attached" });
    return target.evaluate((element) => {
      const { x, y } = new DOMPoint(...element.dataset.at.split(",").map(Number)).matrixTransform(
        element.getScreenCTM(),
      );
      return [x, y];
    });
  }

  async click(move) {
    if (move === "pass") return this.press("Pass");
    const spot = await this.spotOf(move);
    return this.isPhone ? this.page.touchscreen.tap(...spot) : this.page.mouse.click(...spot);
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" }).click();
  }

  async play(moves) {
    for (const move of moves.split(" ")) {
      const ply = Number(await this.page.getAttribute("#board", "data-ply"));
      await this.click(move);
      await this.reaches(ply + 1);
    }
  }

  reaches(ply) {
    return this.page.waitForSelector(`#board[data-ply="${ply}"]`);
  }

  reads(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  }

  fen() {
    return this.page.getAttribute("#board", "data-fen");
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  async reloadOnce(pattern) {
    await this.page.waitForURL(pattern);
    await this.page.reload();
    await this.page.waitForSelector("#board[data-fen]");
  }
}

/** A test in a fresh browser profile. It fails on any console message, error or foreign request. */
function visit(name, act, { phone = false, ...options } = {}) {
  test(name, async () => {
    const context = await (
      await browser
    ).newContext({ ...(phone ? PHONE : DESKTOP), reducedMotion: "reduce", ...options });
    const [page, { host }, troubles] = [await context.newPage(), new URL(await link), []];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on("request", (request) => new URL(request.url()).host === host || troubles.push(request.url()));
    try {
      await act(new Visitor(page, phone), page);
    } finally {
      await context.close();
      assert.deepEqual(troubles, []);
    }
  });
}

module.exports = { visit };
