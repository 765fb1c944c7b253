#!/usr/bin/env node
// The text protocol on stdin and stdout.

import { createInterface } from "node:readline";
import { node } from "./node.js";
import { openProtocol } from "./protocol.js";

if (process.argv.length > 2) {
  console.error("error: this takes no arguments; choose a game with: setoption name Game value SPEC");
  process.exit(2);
}

/** @param {string} line */
function say(line) {
  if (line.startsWith("info string error:")) process.exitCode = 1;
  process.stdout.write(`${line}\n`);
}

const channel = openProtocol(node, say, () => process.stdin.destroy());
createInterface({ input: process.stdin, crlfDelay: Infinity })
  .on("line", (line) => channel.sendLines(line))
  .on("close", () => channel.endInput());
// Nobody reads any more.
process.stdout.on("error", () => process.exit());
