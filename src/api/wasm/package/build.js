// Builds the WebAssembly module, and puts it into this folder with the weights and the books.
// ANYPLY_PROFILE may name another profile of Cargo than `release`.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../../../..");
const profile = process.env.ANYPLY_PROFILE ?? "release";
const build = `rustc --locked --lib --crate-type cdylib --target wasm32-unknown-unknown --profile ${profile}`;
const messages = execFileSync(
  "cargo",
  [...build.split(" "), "--message-format=json-render-diagnostics", "--", "-C", "strip=symbols"],
  {
    cwd: root,
    env: { ...process.env, RUSTFLAGS: "--cfg web -C target-feature=+simd128" },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  },
);
const built = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);

const games = join(root, "src/games");
const assets = readdirSync(games, { recursive: true, encoding: "utf8" })
  .filter((path) => /\.(weights|network|book)$/.test(path))
  .map((path) => join(games, path));
for (const path of [built.findLast((path) => path.endsWith(".wasm")), ...assets, join(root, "LICENSE")])
  copyFileSync(path, join(here, basename(path)));
