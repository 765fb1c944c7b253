// A small touch screen, and the themes.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

const PARTS = [
  "#pick",
  "#mode-tournament",
  "#menu-button",
  "#players",
  "#board",
  "#status",
  "#toolbar",
  "#panel",
];

async function assertFits(page, selectors) {
  const { width, height } = page.viewportSize();
  const boxes = await Promise.all(selectors.map((selector) => page.locator(selector).boundingBox()));
  const overlap = (one, other, start, size) =>
    Math.min(one[start] + one[size], other[start] + other[size]) - Math.max(one[start], other[start]);
  for (const [index, box] of boxes.entries()) {
    assert.ok(
      box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height,
      `${selectors[index]} sticks out`,
    );
    const covers = (other) => overlap(box, other, "x", "width") > 1 && overlap(box, other, "y", "height") > 1;
    assert.ok(!boxes.slice(0, index).some(covers), `${selectors[index]} covers something`);
  }
}

/** Runs in the page: the texts that do not fit their boxes or the window. */
function cutOffTexts() {
  const labels = document.querySelectorAll("header *, .player *, #layers *, #status *, #editor *");
  const isCut = (label) =>
    (label.clientWidth > 0 && label.scrollWidth > label.clientWidth + 1) ||
    label.getBoundingClientRect().right > innerWidth;
  return [...labels]
    .filter((label) => label instanceof HTMLElement && isCut(label))
    .map((label) => label.textContent);
}

visit(
  "at 360 px no label is cut off, and no message covers the board",
  async (visitor, page) => {
    for (const game of [
      "quoridor",
      "go:size=9,board=mobius,rules=japanese",
      "maze:diagonals=true",
      "maze",
      "mazerace",
      "connect4:size=9x7,connect=5",
    ]) {
      await visitor.sit(game, "&clock=600+3x30");
      assert.deepEqual(await page.evaluate(cutOffTexts), [], game);
    }
    await visitor.sit("go:size=19", "&moves=a19");
    await visitor.click("a19");
    await visitor.reads("#toast", "occupied");
    await visitor.click("b19");
    await visitor.reads("#caption", "tap again");
    await assertFits(page, ["#board", "#caption"]);
    // The message may have timed out by now.
    const top = await page.$eval(
      "#toast",
      (toast) => Object.assign(toast, { hidden: false }).getBoundingClientRect().top,
    );
    const board = await page.locator("#board").boundingBox();
    assert.ok(top > board.y + board.height);
  },
  { phone: true },
);

visit(
  "at 320 px with large text, the title, the clocks and their fields stay in their boxes",
  async (visitor, page) => {
    const spilled = (selector, box) =>
      page.$$eval(
        selector,
        (parts, around) =>
          parts
            .filter((part) => {
              const [inner, outer] = [part, part.closest(around)].map((at) => at.getBoundingClientRect());
              return inner.right > outer.right || inner.bottom > outer.bottom;
            })
            .map((part) => part.outerHTML),
        box,
      );
    await visitor.sit("go:size=9,board=mobius,rules=japanese", "&clock=600+3x30");
    await page.evaluate(() => (document.documentElement.style.fontSize = "20px"));
    assert.deepEqual(await spilled("#title, #rule-set, .clock small", "button"), []);
    assert.ok((await page.locator("#pick").boundingBox()).height < 80);
    await visitor.hit("#pick");
    await page.selectOption("#clock-kind", "byo-yomi");
    assert.deepEqual(await spilled("#clock-fields *, #seating label", "#picker"), []);
  },
  { phone: true, viewport: { width: 320, height: 600 } },
);

visit(
  "a message has its padding, a tap on a stone shows its neighbours, and a long name ends in dots",
  async (visitor, page) => {
    await visitor.sit("go:edges=Alexanderplatz-b-c", "&moves=Alexanderplatz");
    await visitor.click("Alexanderplatz");
    await visitor.reads("#toast", "occupied");
    const styleOf = (selector, name) => page.$eval(selector, (at, key) => getComputedStyle(at)[key], name);
    assert.equal(await styleOf("#toast", "paddingLeft"), "16px");
    assert.equal(await styleOf("#move-list button", "textOverflow"), "ellipsis");
    await visitor.sit("go:size=5", "&moves=c3&show=neighbours");
    await visitor.click("c3");
    await page.waitForSelector("#preview .note >> nth=3");
    await visitor.stored();
    assert.equal(await page.isVisible("#toast"), false);
  },
  { phone: true },
);

visit(
  "every game fits a phone, upright and on its side",
  async (visitor, page) => {
    await visitor.open("");
    await assertFits(page, ["#gallery", "#seating", "#start"]);
    const games = await page
      .locator("[data-game]")
      .evaluateAll((cards) => cards.map((card) => card.dataset.game));
    await visitor.press("Close");
    for (const game of games.toReversed()) {
      await visitor.sit(game);
      await assertFits(page, PARTS);
      const { width, height } = await page.locator("#board").boundingBox();
      assert.ok(Math.max(width, height) >= 280, `the board of ${game} is small`);
    }
    await page.setViewportSize({ width: 640, height: 360 });
    await assertFits(page, PARTS);
  },
  { phone: true },
);

visit(
  "a tap plays a move, and a wall takes a second one",
  async (visitor) => {
    await visitor.sit("quoridor");
    await visitor.play("e2");
    await visitor.click("e2h");
    await visitor.reads("#caption", "e2h: tap again");
    await visitor.play("e2h");
    await visitor.press("Rules");
    assert.ok((await visitor.page.locator("#rules").boundingBox()).height > 200);
  },
  { phone: true },
);

visit(
  "the theme follows the system until one is chosen",
  async (visitor, page) => {
    const ink = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)));
    await visitor.sit("go:size=9");
    assert.ok((await ink()) > 200);
    await visitor.press("Menu");
    await visitor.press("Light or dark");
    await visitor.reloadOnce(/go/);
    assert.ok((await ink()) < 60);
  },
  { colorScheme: "dark" },
);
