// A server of the program under test.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");

/** For the servers' secrets, and the tests' files. */
const scratch = mkdtempSync(join(tmpdir(), "anyply-browser-"));
const servers = [];
process.on("exit", () => {
  for (const { program } of servers) program?.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true });
});

class Server {
  #port = "0";

  constructor(...words) {
    this.words = words;
    servers.push(this);
  }

  /** Gives the link. A later start is on the port of the first. */
  async start() {
    this.program = spawn(process.env.ANYPLY, ["gui", "--no-open", "--port", this.#port, ...this.words], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, XDG_RUNTIME_DIR: scratch },
    });
    const link = String(await once(this.program.stdout, "data")).trim();
    this.#port = new URL(link).port;
    return link;
  }

  async stop() {
    // A suspended program takes no other signal.
    if (this.program.kill("SIGKILL")) await once(this.program, "exit");
  }
}

module.exports = { Server, scratch };
