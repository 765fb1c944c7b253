// A plain file server. It serves a folder under a sub-path, with only the headers Content-Type and ETag.

const { createHash } = require("node:crypto");
const { once } = require("node:events");
const { readFile } = require("node:fs/promises");
const { createServer } = require("node:http");
const { extname, join } = require("node:path");

const SUB_PATH = "/some/games/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

class Host {
  /** The name and the bytes of each download. */
  served = [];
  /** Matches the names of the files that get an error. */
  broken = /^$/;
  #server = createServer((request, response) => this.#answer(request, response));

  /** `files` are served in place of the folder's, or beside them. */
  constructor(folder, files = {}) {
    Object.assign(this, { folder, files });
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, "http://host");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const bytes = this.files[name] ?? (await readFile(join(this.folder, name)).catch(() => undefined));
    if (!pathname.startsWith(SUB_PATH) || !bytes) return response.writeHead(404).end();
    if (this.broken.test(name)) return response.writeHead(503).end();
    const etag = `"${createHash("sha1").update(bytes).digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304).end();
    this.served.push({ name, bytes });
    response
      .writeHead(200, { etag, "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
      .end(bytes);
  }

  /** Gives the link. */
  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}${SUB_PATH}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}

module.exports = { Host };
