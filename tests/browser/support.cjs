// The browser, and a visitor who clicks as a person does.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { after, test } = require("node:test");
const { chromium } = require("playwright-core");
const { Host } = require("./host.cjs");
const { Server } = require("./server.cjs");

const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map(
  (name) => `--disable-${name}`,
);
/** Only a hang takes this long, even on a busy machine. */
const PATIENCE_MS = 120_000;
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const PHONES = [
  { width: 360, height: 640 },
  { width: 390, height: 664 },
  { width: 412, height: 785 },
];
const DESKTOP = { viewport: { width: 900, height: 640 } };

const { SITE } = process.env;
/** The browser reports it when a worker of the static site finds that its bell has rung. */
const BELL = /^blob:/;
/** Takes the place of the page's transport, and passes each message through `overheard`. */
const EAVESDROPPER = `
  export * from "./transport.js?real";
  import * as real from "./transport.js?real";
  export function openSocket(path, options) {
    const [socket, relay] = [real.openSocket(path, options), new EventTarget()];
    let last = Promise.resolve();
    const pass = (event) =>
      (last = last
        .then(() => event.data && overheard(path, "heard", event.data))
        .then(() => relay.dispatchEvent(new event.constructor(event.type, event))));
    for (const type of ["open", "message", "close"]) socket.addEventListener(type, pass);
    const send = (text) => overheard(path, "sent", text) && socket.send(text);
    return Object.assign(relay, { send, close: () => socket.close() });
  }`;

// With --host every request of the page has to carry the secret.
const server = SITE ? new Host(SITE) : new Server("--host", "127.0.0.1");
const usualLink = server.start();
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = chromium.launch({ executablePath, args: QUIET });
after(async () => {
  await (await browser).close();
  await server.stop();
});

class Visitor {
  /** When the last tap was, by a clock that the test keeps. */
  #tapped = Date.now() / 1000;

  constructor(page, isPhone, link) {
    Object.assign(this, { page, isPhone, link });
  }

  async open(fragment) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(this.link + (fragment && `#${fragment}`));
    await this.page.waitForSelector("#board[data-fen]");
  }

  /** Follows a link to another game, for two people. */
  sit(game, more = "") {
    return this.follow(`game=${game}&players=human,human${more}`);
  }

  /** Follows a link without loading the page again. */
  async follow(fragment) {
    if (this.page.url() === "about:blank") return this.open(fragment);
    await this.page.evaluate(async (hash) => {
      const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      // A link that is the same as the last one would change nothing.
      location.hash = `${hash}&at=${performance.now()}`;
      await changed;
    }, fragment);
    return this.settledPly();
  }

  /** Has every load come from the network. */
  withoutServiceWorker() {
    return this.page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  }

  /**
   * Tells `listener` the socket, "sent" or "heard", and the text of each message. The page hears a
   * message only when the listener has returned. This must come before the page's first load.
   */
  async overhear(listener) {
    await this.withoutServiceWorker();
    await this.page.exposeFunction("overheard", listener);
    await this.page.route("**/transport.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: EAVESDROPPER }),
    );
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
    return this.clickAt(await this.spotOf(move));
  }

  /** Taps bear their own times, so that two are a double tap or not however busy the machine is. */
  async clickAt([x, y], times = 1) {
    if (!this.isPhone) return this.page.mouse.click(x, y, { clickCount: times });
    this.session ??= await this.page.context().newCDPSession(this.page);
    this.#tapped += 1;
    for (let half = 0; half < 2 * times; half++) {
      const touch =
        half % 2 ? { type: "touchEnd", touchPoints: [] } : { type: "touchStart", touchPoints: [{ x, y }] };
      await this.session.send("Input.dispatchTouchEvent", { ...touch, timestamp: (this.#tapped += 0.06) });
    }
  }

  async middleOf(selector) {
    await this.page.locator(selector).scrollIntoViewIfNeeded();
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** A click or a tap on an element, whatever lies over it. */
  async hit(selector, times = 1) {
    await this.clickAt(await this.middleOf(selector), times);
  }

  /** Waits until the page has dealt with all that was done so far, and gives the number of moves. */
  settledPly() {
    return this.page.evaluate(async () => {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const { table } = await import("./table.js");
      await table.refresh();
      return table.node.ply;
    });
  }

  openRecord(name, content) {
    return this.page.setInputFiles("#record-file", {
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
  }

  /** The text of the file that a button saves. */
  async saved(selector = "#save") {
    // Chromium drops a page's downloads beyond ten in a second.
    await this.page.waitForTimeout(120);
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.dispatchEvent(selector, "click"),
    ]);
    return readFileSync(await download.path(), "utf8");
  }

  /** Says yes to the page's question. */
  async agree() {
    await this.page.waitForSelector("#question[open]");
    await this.hit("#question-yes");
  }

  /** Says no to the page's question, which must be this one. */
  async decline(question) {
    await this.reads("#question[open]", question);
    await this.hit("#question [autofocus]");
    await this.page.waitForSelector("#question", { state: "hidden" });
  }

  /** The same visitor in another tab. */
  async inNewTab() {
    return new Visitor(await this.page.context().newPage(), this.isPhone, this.link);
  }

  async type(moves) {
    await this.page.fill("#typed-move", moves);
    await this.page.keyboard.press("Enter");
  }

  /** Opens a record, and waits for it. */
  async study(name, content) {
    await this.openRecord(name, content);
    await this.reads("#record-count", name);
  }

  async turnTo(number) {
    await this.page.fill("#record-number", String(number));
    await this.page.keyboard.press("Enter");
    await this.page.locator("#record-number").blur();
    await this.page.waitForFunction(
      ([{ table }, wanted]) => table.collection.number === wanted,
      [await this.page.evaluateHandle(() => import("./table.js")), number],
    );
    await this.settledPly();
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

  /** Waits until the page has dealt with all that was done so far, and has stored it. */
  stored() {
    return this.page.evaluate(async () => {
      const [{ table }, { written }] = await Promise.all([import("./table.js"), import("./storage.js")]);
      await table.replace(async () => undefined);
      await written();
    });
  }

  async reloadOnce(pattern = /#/) {
    await this.page.waitForURL(pattern);
    await this.stored();
    await this.page.reload();
    await this.page.waitForSelector("#board[data-fen]");
  }
}

/**
 * A test in a fresh browser profile. It fails on any error or foreign request, and on any console
 * message that is not `expected`. It may bring a server of its `own`.
 */
function visit(name, act, { phone = false, own, expected, ...options } = {}) {
  test(name, { skip: SITE && own instanceof Server && "it is about anyply gui" }, async () => {
    const link = await (own?.start() ?? usualLink);
    const context = await (
      await browser
    ).newContext({ ...(phone ? PHONE : DESKTOP), reducedMotion: "reduce", ...options });
    const [page, { host }, troubles] = [await context.newPage(), new URL(link), []];
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("console", (message) => {
      if (!expected?.test(message.text()) && !BELL.test(message.location().url))
        troubles.push(message.text());
    });
    context.on("weberror", (failure) => troubles.push(failure.error().stack));
    context.on("request", (request) => {
      const url = new URL(request.url());
      // The browser's own error page has pictures.
      if (url.host !== host && url.protocol !== "data:" && !BELL.test(url.href)) troubles.push(url.href);
    });
    try {
      await act(new Visitor(page, phone, link), page);
    } finally {
      await context.close();
      await own?.stop();
      assert.deepEqual(troubles, []);
    }
  });
}

/** The same test by touch on each phone. They share a profile, as a fresh one takes a while. */
function visitOnPhones(name, act) {
  const onEach = async (visitor, page) => {
    for (const viewport of PHONES) {
      await page.setViewportSize(viewport);
      await act(visitor, page).catch((cause) => assert.fail(new Error(`at ${viewport.width} px`, { cause })));
    }
  };
  visit(`${name}, by touch at ${PHONES.map(({ width }) => width).join(", ")} px`, onEach, { phone: true });
}

function visitEverywhere(name, act) {
  visit(`${name}, by mouse`, act);
  visitOnPhones(name, act);
}

/** What the browser says on its console while the server is away. */
const OUTAGE = /ERR_CONNECTION|ERR_EMPTY_RESPONSE|ERR_SOCKET_NOT_CONNECTED|WebSocket/;

module.exports = { OUTAGE, PATIENCE_MS, usualLink, visit, visitEverywhere, visitOnPhones };
