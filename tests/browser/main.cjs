// Drives the page of `$ANYPLY gui` in Chromium, which is on the PATH or named by $CHROMIUM.

require("./games.cjs");
require("./table.cjs");
require("./study.cjs");
require("./phone.cjs");
require("./records.cjs");
