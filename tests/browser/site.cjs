// What only the static site does: downloads, offline play, the visitor's own network, and its failures.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { gzipSync } = require("node:zlib");
const { Host } = require("./host.cjs");
const { scratch } = require("./server.cjs");
const { visit } = require("./support.cjs");

const { SITE } = process.env;
const ASSET = /\.(weights|network|book)$/;
const FAILED_REQUEST = /Failed to load resource/;
const AGAINST_ENGINE = "&players=human,auto:20:2";

/** Waits until the service worker controls the page, and has these files. */
async function cached(page, ...names) {
  const has = async (wanted) =>
    navigator.serviceWorker.controller &&
    (await Promise.all(wanted.map((name) => caches.match(name)))).every(Boolean);
  while (!(await page.evaluate(has, names))) await page.waitForTimeout(50);
}

for (const [game, move, asset] of [
  ["connect4", "d", "7x6.book"],
  ["go", "d4", "go.network"],
]) {
  const own = new Host(SITE);
  visit(
    `a first game of ${game} takes at most 3 MB, and is played again offline`,
    async (visitor, page) => {
      await visitor.open("");
      await page.click(`[data-game="${game}"]`);
      await visitor.press("Start");
      await page.waitForSelector("#picker", { state: "hidden" });
      await visitor.click(move);
      await visitor.reaches(2);
      await visitor.follow(`game=${game}&players=human,auto:20&moves=${move}`);
      await visitor.reaches(2);
      await cached(page, asset);
      const assets = own.served.map(({ name }) => name).filter((name) => ASSET.test(name));
      assert.deepEqual(assets, [asset]);
      const total = own.served.reduce((sum, { bytes }) => sum + gzipSync(bytes).length, 0);
      console.log(`a first game of ${game} downloads ${total} bytes, if they are compressed by gzip`);
      assert.ok(total <= 3e6);

      own.stop();
      await visitor.open(`game=${game}${AGAINST_ENGINE}`);
      await visitor.click(move);
      await visitor.reaches(2);
    },
    { own },
  );
}

const installer = new Host(SITE);
visit(
  "the site can be installed, and then plays every game offline",
  async (visitor, page) => {
    await visitor.sit("connect4");
    const session = await page.context().newCDPSession(page);
    const { errors, data } = await session.send("Page.getAppManifest");
    assert.deepEqual(errors, []);
    assert.equal(JSON.parse(data).display, "standalone");
    await page.evaluate(() => dispatchEvent(new Event("appinstalled")));
    const worker = readFileSync(join(SITE, "service-worker.js"), "utf8");
    await cached(page, "icon.png", ...JSON.parse(/BUILD = (.*);/.exec(worker)[1]).assets);

    installer.stop();
    await visitor.open("game=connect4&players=human,human");
    for (const game of ["quoridor", "quoridor8", "othello", "hexreversi", "go:size=9", "mazerace"]) {
      await visitor.follow(`game=${game}&players=auto:20:2,human`);
      await visitor.reaches(1);
    }
  },
  { own: installer, phone: true },
);

for (const [file, cause] of [
  ["go.network", /go\.network.*503.*Go back/],
  ["anyply.wasm", /cannot be loaded.*503/],
]) {
  const own = new Host(SITE);
  visit(
    `a failed download of ${file} is named, and the game goes on later`,
    async (visitor, page) => {
      await visitor.withoutServiceWorker();
      await visitor.sit("connect4");
      own.broken = new RegExp(file);
      await page.goto("about:blank");
      await page.goto(`${visitor.link}#game=go:size=9&moves=e5,c3,g7${AGAINST_ENGINE}`);
      await visitor.reads("#toast, #notice", cause);
      own.broken = /^$/;
      if (ASSET.test(file)) await page.goBack();
      await visitor.reaches(4);
      assert.match(await visitor.saved(), /;B\[ee\]\s;W\[cg\]\s;B\[gc\]\s;W\[/);
    },
    { own, expected: FAILED_REQUEST },
  );
}

visit("a search that never ends leaves the page alive, and stops for a move", async (visitor, page) => {
  await visitor.sit("go:size=9", "&mode=analyse");
  await visitor.reads("#effort", "visits");
  await visitor.play("e5 c3");
  const replies = await page.evaluate(async () => {
    const { Connection } = await import("./connection.js");
    const engine = new Connection("test");
    const position = { spec: "quoridor", moves: [] };
    return engine.search(position, { OwnBook: false }, "infinite", () => engine.stop());
  });
  assert.equal(replies.best, replies.lines[0].moves[0]);
});

visit("a visitor's own network plays, and a wrong file is refused", async (visitor, page) => {
  const path = join(scratch, "own.network");
  const shape = ["--from", "none", "--blocks", "1", "--channels", "16"];
  const run = ["--steps", "1", "--rounds", "0", "--nodes", "2", "--threads", "1", "--out", path];
  execFileSync(process.env.ANYPLY, ["train", "--game", "go:size=5", ...shape, ...run], { stdio: "pipe" });
  const evaluation = () =>
    page.evaluate(async () => {
      const { Connection } = await import("./connection.js");
      return String(await new Connection("test").ask({ spec: "go:size=5", moves: ["c3"] }, ["eval"]));
    });
  const choose = (name, buffer) =>
    page.setInputFiles("#network-file", { name, mimeType: "text/plain", buffer });

  await visitor.sit("go:size=5", "&moves=c3");
  const builtIn = await evaluation();
  await choose("notes.txt", Buffer.from("no network"));
  await visitor.reads("#toast", "notes.txt");
  assert.equal(await evaluation(), builtIn);

  await choose("own.network", readFileSync(path));
  await visitor.reads("#toast", "fits own.network");
  const input = `setoption name EvalFile value ${path}\nposition startpos moves c3\neval\n`;
  const native = execFileSync(process.env.ANYPLY, ["--game", "go:size=5"], { input, encoding: "utf8" });
  assert.equal(await evaluation(), String(native.trimEnd().split("\n")));
  await visitor.follow(`game=go:size=5&moves=c3${AGAINST_ENGINE}`);
  await visitor.reaches(2);

  await page.dispatchEvent("#drop-network", "click");
  await visitor.reads("#toast", "built-in weights");
  assert.equal(await evaluation(), builtIn);
});

/** A worker's first line. It takes all of WebAssembly's memory but so many pages of 64 KiB. */
const leaving = (pages) => `
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...words) => {
    const instance = await instantiate(...words);
    const { memory } = instance.exports;
    memory.grow(65536 - ${pages} - memory.buffer.byteLength / 65536);
    return instance;
  };`;

const cramped = new Host(SITE);
visit(
  "a lack of memory is named, and the game is kept",
  async (visitor) => {
    await visitor.withoutServiceWorker();
    const worker = readFileSync(join(SITE, "browser-worker.js"), "utf8");
    cramped.files["browser-worker.js"] = leaving(60) + worker;
    await visitor.open(`game=quoridor:size=7&moves=d2,d6,d3${AGAINST_ENGINE}`);
    await visitor.reads("#toast, #notice", /memory/);
    assert.equal(await visitor.settledPly(), 3);

    delete cramped.files["browser-worker.js"];
    await visitor.reloadOnce();
    await visitor.press("Continue");
    await visitor.reaches(4);
  },
  { own: cramped },
);

const gui = new Host(SITE, { "gui.html": "<title>Another GUI</title><link rel=icon href=logo.svg>" });
for (const name of ["anyply.js", "protocol.js"])
  gui.files[name] = readFileSync(join(__dirname, "../../src/api/wasm/package", name));
visit(
  "another page runs the engine as a plain worker, and stops its search",
  async (visitor, page) => {
    await page.goto(`${visitor.link}gui.html`);
    const lines = await page.evaluate(async () => {
      const [worker, heard] = [new Worker("anyply.js"), []];
      const ask = (commands, ending) =>
        new Promise((resolve) => {
          worker.onmessage = ({ data }) => heard.push(data) && data.startsWith(ending) && resolve();
          for (const command of commands) worker.postMessage(command);
        });
      await ask(["uci", "setoption name Game value othello", "position startpos moves f5"], "uciok");
      await ask(["setoption name OwnBook value false", "go infinite"], "info depth 8");
      await ask(["isready"], "readyok");
      await ask(["stop"], "bestmove");
      return heard;
    });
    assert.match(lines[0], /^id name anyply/);
    assert.match(lines.at(-1), /^bestmove (d6|f6|f4)/);
  },
  { own: gui },
);
