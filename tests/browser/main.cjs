// Drives the page of `$ANYPLY gui`, or the static site in the folder $SITE if that is set. It uses
// Chromium, which is on the PATH or named by $CHROMIUM, and Firefox, which is `firefox-esr` or $FIREFOX.

require("./games.cjs");
require("./table.cjs");
require("./study.cjs");
require("./review.cjs");
require("./phone.cjs");
require("./records.cjs");
require("./keeping.cjs");
require("./endings.cjs");
require("./accidents.cjs");
require("./lattices.cjs");
require("./life.cjs");
require("./picker.cjs");
require("./clocks.cjs");
require("./editor.cjs");
require(process.env.SITE ? "./site.cjs" : "./outages.cjs");
require("./firefox.cjs");
