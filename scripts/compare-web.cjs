#!/usr/bin/env node
// Times the same searches in a native anyply and in its WebAssembly in Chromium, by turns.
//
//   scripts/compare-web.cjs ANYPLY PACKAGE
//
// PACKAGE is the folder of the npm package. It needs playwright-core, and Chromium on the PATH or in
// $CHROMIUM. It fails if the two differ in a search's nodes, score or line.

const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");
const { Host } = require("../tests/browser/host.cjs");

const ROUNDS = 5;
const [program, folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: scripts/compare-web.cjs ANYPLY PACKAGE");
  process.exit(2);
}
const maze = execFileSync(program, ["maze", "generate", "--size", "1001", "--seed", "1"]).toString(
  "base64url",
);
/** The name, the game, the position and the limit. */
const SEARCHES = [
  ["Connect Four", "connect4", "startpos", "depth 18"],
  ["Connect Four's solver", "connect4", "startpos moves d d d c e e", "solve"],
  ["Quoridor", "quoridor", "startpos", "depth 20"],
  ["quoridor8", "quoridor8", "startpos", "depth 22"],
  ["Hex Reversi", "hexreversi", "startpos", "depth 26"],
  ["Othello", "othello", "startpos", "depth 25"],
  ["Othello's solver", "othello:size=6", "startpos moves c2 b4 c5 d2 e4 e3 d1 c1 b1 d5", "solve"],
  ["Go, 19x19", "go", "startpos", "depth 1"],
  ["Go, 9x9", "go:size=9", "startpos", "depth 3"],
  ["Maze", `maze:data=${maze}`, "startpos", "depth 1"],
  ["Maze race", "mazerace", "startpos", "depth 11"],
];

/** It also runs in the page. `engine` is used as a worker is. Gives the search's time and its last report. */
async function search([, game, position, limit], engine = globalThis.engine) {
  let report;
  const ask = (commands, ending) =>
    new Promise((resolve, reject) => {
      engine.onmessage = ({ data }) => {
        if (data.startsWith("info string error")) reject(new Error(data));
        if (data.startsWith("info depth")) report = data.replace(/ (time|nps|hashfull) \d+/g, "");
        if (data.startsWith(ending)) resolve();
      };
      engine.postMessage(commands.join("\n"));
    });
  const options = ["setoption name OwnBook value false", `setoption name Game value ${game}`];
  await ask([...options, "ucinewgame", `position ${position}`, "isready"], "readyok");
  const started = performance.now();
  await ask([`go ${limit}`], "bestmove");
  return { ms: performance.now() - started, report };
}

const median = (runs) => runs.map(({ ms }) => ms).sort((a, b) => a - b)[runs.length >> 1];

async function compare(page, native) {
  console.log("search\tnodes\tnative ms\tChromium ms\tshare of the speed\tin the first run");
  for (const task of SEARCHES) {
    const [ours, theirs] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await search(task, native));
      theirs.push(await page.evaluate(search, task));
      const reports = [ours[round].report, theirs[round].report];
      if (reports[0] !== reports[1]) throw new Error(`${task[0]} differs:\n${reports.join("\n")}`);
    }
    const times = [median(ours), median(theirs)];
    const shares = [times[0] / times[1], ours[0].ms / theirs[0].ms].map((share) => share.toFixed(2));
    const nodes = /nodes (\d+)/.exec(ours[0].report)[1];
    console.log([task[0], nodes, ...times.map((ms) => ms.toFixed(1)), ...shares].join("\t"));
  }
}

async function main() {
  const child = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  const native = { postMessage: (text) => child.stdin.write(`${text}\n`) };
  createInterface({ input: child.stdout }).on("line", (data) => native.onmessage({ data }));
  const host = new Host(folder, { "index.html": "<script>engine = new Worker('anyply.js')</script>" });
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(await host.start());
    await compare(page, native);
  } finally {
    await browser.close();
    host.stop();
    child.kill();
  }
}

main();
