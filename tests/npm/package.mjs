// The npm package, as it is installed. Copy this file beside its `node_modules`, and run it there.
// $ANYPLY is a native build to compare with.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine } from "anyply";

const COMMAND = "node_modules/.bin/anyply-engine";
const SPECS = ["connect4", "quoridor", "quoridor8", "othello", "hexreversi", "go:size=5", "maze", "mazerace"];

const run = (program, words, input) => execFileSync(program, words, { input, encoding: "utf8" });
const withoutTimes = (text) => text.replace(/ (time|nps|hashfull) \d+/g, "");

/** Gives the first line that starts with `ending`. */
const ask = (engine, commands, ending) =>
  new Promise((resolve, reject) => {
    engine.onmessage = ({ data }) => {
      if (data.startsWith("info string error")) reject(new Error(data));
      if (data.startsWith(ending)) resolve(data);
    };
    engine.postMessage(commands);
  });

for (const spec of SPECS) {
  const search = `go nodes ${spec.startsWith("go") ? 30 : 3000}`;

  test(`a game of ${spec} is played to its end`, async () => {
    const [engine, moves] = [new Engine(), []];
    engine.postMessage(`setoption name Game value ${spec}`);
    const isOver = () =>
      ask(engine, `position startpos moves ${moves.join(" ")}\nquery gameover`, "response");
    while ((await isOver()) === "response false")
      moves.push((await ask(engine, search, "bestmove")).split(" ")[1]);
    engine.terminate();
    const script = `position startpos moves ${moves.join(" ")}\nquery gameover\n`;
    assert.equal(run(process.env.ANYPLY, ["--game", spec], script), "response true\n");
  });

  test(`a search of ${spec} is that of the native build`, () => {
    const script = `setoption name Game value ${spec}\nsetoption name OwnBook value false\neval\n${search}\n`;
    const [ours, native] = [COMMAND, process.env.ANYPLY].map((program) =>
      withoutTimes(run(program, [], script)),
    );
    const ending = (text) => [text.split("\n")[0], ...text.split("\n").slice(-3)];
    assert.deepEqual(ending(ours), ending(native));
    assert.match(ours, /^bestmove/m);
  });
}

test("the command keeps to the protocol", () => {
  const words = ["check", COMMAND, "--proto", "ugi", "--strict", "--timeout", "20000"];
  const { status, stdout, stderr } = spawnSync(process.env.ANYPLY, words, { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
});

test("a bad command is reported, and gives the exit status", () => {
  const { status, stdout } = spawnSync(COMMAND, {
    input: "position startpos moves z\nisready\n",
    encoding: "utf8",
  });
  assert.match(stdout, /^info string error: .*'z'.*\nreadyok\n$/);
  assert.equal(status, 1);
});

test("the example runs, and is the one in the README", () => {
  const [example, readme] = ["example.js", "README.md"].map((name) => `node_modules/anyply/${name}`);
  assert.match(run(process.execPath, [example]), /^bestmove [a-h][1-8]/);
  assert.ok(readFileSync(readme, "utf8").includes(readFileSync(example, "utf8")));
});
