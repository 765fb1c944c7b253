// A click on any point in sight plays that point, on every lattice and from every side.

const assert = require("node:assert/strict");
const { visit } = require("./support.cjs");

/** Runs in the page: where each point in sight is drawn, going by the drawing alone. */
function pointsInSight() {
  const onScreen = (element, x, y) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM());
  const names = new Map(
    [...document.querySelectorAll("#targets path")].map(({ dataset }) => [dataset.at, dataset.move]),
  );
  const drawn = [...document.querySelectorAll("#shapes > :is(circle.stars, g)")].map((element) => {
    const { e, f } = element.transform.baseVal.consolidate()?.matrix ?? { e: 0, f: 0 };
    const isStone = element.matches("g");
    return {
      at: [e, f],
      isStone,
      radius: (isStone ? element.querySelector(".body") : element).r.baseVal.value,
    };
  });
  const covers = (front, back) =>
    Math.hypot(front.at[0] - back.at[0], front.at[1] - back.at[1]) <= front.radius + 2;
  const dots = drawn.filter(
    (dot, order) => !dot.isStone && !drawn.slice(order + 1).some((front) => covers(front, dot)),
  );
  // A flat lattice draws all its points as one path.
  const spots =
    drawn.length > 0 ? dots.map(({ at }) => at) : [...names.keys()].map((at) => at.split(",").map(Number));
  return spots.map((at) => {
    const { x, y } = onScreen(document.querySelector("#board"), ...at);
    return { name: names.get(String(at)), x, y };
  });
}

/** Clicks each point in sight, and notes what the page would play in place of playing it. */
async function clickEveryPoint(page, fewest) {
  const points = await page.evaluate(pointsInSight);
  assert.ok(points.length >= fewest, `only ${points.length} points are in sight`);
  const played = await page.evaluate(async (spots) => {
    const [{ table }, moves, board] = [await import("./table.js"), [], document.querySelector("#board")];
    table.play = (move) => moves.push(move);
    for (const { x, y } of spots) {
      for (const type of ["pointerdown", "pointerup", "click"])
        board.dispatchEvent(
          new PointerEvent(type, { clientX: x, clientY: y, pointerId: 1, pointerType: "mouse" }),
        );
    }
    delete table.play;
    return moves;
  }, points);
  assert.deepEqual(
    played,
    points.map(({ name }) => name),
  );
  return points;
}

async function drag(visitor, page, [right, down]) {
  const [x, y] = await visitor.middleOf("#board");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down);
  await page.mouse.up();
  await visitor.settledPly();
}

for (const [board, fewest] of [
  ["diamond,size=3", 25],
  ["diamond", 40],
  ["cube", 15],
]) {
  visit(`every point in sight on go:board=${board} is played by a click`, async (visitor, page) => {
    await visitor.sit(`go:board=${board}`);
    const turns = [
      [-40, 0],
      [70, 30],
      [33, -90],
      [150, 20],
      [-95, 120],
      [260, -45],
    ];
    await clickEveryPoint(page, fewest);
    for (const [played, turn] of turns.entries()) {
      await drag(visitor, page, turn);
      const points = await clickEveryPoint(page, fewest);
      // A real click as well, which leaves a stone to stand before others in the next view.
      const { name, x, y } =
        points.find((point) => point.name === "b2-2b") ?? points[(7 * played) % points.length];
      await visitor.clickAt([x, y]);
      await visitor.reaches(played + 1);
      assert.equal(await page.textContent('[aria-current="true"]'), name);
    }
  });
}

visit("every point of a flat lattice is played by a click", async (visitor, page) => {
  for (const board of ["honeycomb", "triangular"]) {
    for (const more of ["", "&flip=1"]) {
      await visitor.sit(`go:board=${board}`, more);
      await clickEveryPoint(page, 81);
    }
  }
});

visit("no click on a cube reaches its far side", async (visitor, page) => {
  await visitor.sit("go:board=cube");
  const [near, reached] = await page.evaluate(() => {
    const { x, y, width, height } = document.querySelector("#board").getBoundingClientRect();
    const moves = new Set();
    for (let across = 0; across < width; across += 6)
      for (let down = 0; down < height; down += 6)
        moves.add(document.elementFromPoint(x + across, y + down)?.dataset.move);
    return [document.querySelectorAll("#shapes circle.stars").length, moves.size - 1];
  });
  // Three faces of 5 by 5 points, which share three edges and a corner.
  assert.deepEqual([near, reached], [61, 61]);
});
