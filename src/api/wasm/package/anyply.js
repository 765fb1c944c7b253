// The engine for a web page: `new Worker("anyply.js")` takes and gives lines of the text protocol.
// The search runs in a worker of its own, so that this one can hear `stop`. It has no static
// imports, so that it loads as a classic script and as a module.

const channel = Promise.all([import("./browser.js"), import("./protocol.js")]).then(
  ([{ browser }, { openProtocol }]) =>
    openProtocol(
      browser,
      (line) => postMessage(line),
      (error) => (error ? reportError(error) : close()),
    ),
);
channel.catch((error) => reportError(error));
addEventListener("message", async ({ data }) => (await channel).sendLines(String(data)));
