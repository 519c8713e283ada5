// The page of a search that learns, jumps or goes in rounds.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  browser,
  nodesOf,
  outOfSight,
  phone,
  press,
  queens,
  readBoard,
  slideTo,
  withPage,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

after(() => browser.close());

const SIGNS = { "=": "=", "!=": "≠", "<=": "≤", ">=": "≥" };

/**
 * The selected node's branch as a reader puts it together, from its box and the fork above it.
 * @param {Page} page
 * @param {number} parent
 */
async function readBranch(page, parent) {
  const box = await page.textContent(".selected > text:last-child");
  const [fork] = await page.locator(`[data-node="${parent}"] .small`).allTextContents();
  if (fork === undefined) return box;
  return `${fork.replace("?", "")} ${/^\d/.test(box) ? `= ${box}` : box.replace(/\d/, " $&")}`;
}

for (const flags of ["4 --learning always", "6 --learning always", "4 --traversal lds"]) {
  test(`every branch of ${flags} reads as its step, and the board agrees`, async () => {
    const nodes = nodesOf(flags);
    const size = Number.parseInt(flags);
    const check = async (/** @type {Page} */ page) => {
      for (const { coordinate, relation = "=", asserted = false, path } of nodes.slice(1)) {
        await press(page, "ArrowRight");
        const parent = nodes.findIndex((node) => node.path.at(-1) === path.at(-2));
        const [row, column] = coordinate ?? [];
        const branch = coordinate ? `row ${row} ${SIGNS[relation]} ${column}` : "restart";
        assert.equal(await readBranch(page, parent), branch);
        assert.equal(await page.isVisible("#asserted"), asserted);

        const board = await readBoard(page, size);
        for (const queen of board.queens.filter((square) => square.startsWith(`${row},`))) {
          const offset = Number(queen.split(",")[1]) - column;
          const holds = {
            "=": offset === 0,
            "!=": offset !== 0,
            "<=": offset <= 0,
            ">=": offset >= 0,
          };
          assert.ok(holds[relation], `${branch}, but a queen is at ${queen}`);
        }
      }
    };
    await withPage(queens(flags, "html"), check, { viewport: { width: 1600, height: 1200 } });
  });
}

for (const [flags, node, size] of /** @type {const} */ ([
  ["4 --learning always", 6, 4],
  ["5 --traversal lds", 11, 5],
])) {
  test(`${flags} shows a solution that comes again as already found`, async () => {
    await withPage(queens(flags, "html"), async (page) => {
      await press(page, "n");
      const solution = await readBoard(page, size);
      await slideTo(page, node);
      const again = await readBoard(page, size);
      assert.equal(await page.textContent("#verdict"), "already found");
      assert.deepEqual([again.queens, again.wiped], [solution.queens, []]);
      assert.ok(await page.isVisible("#already-found-key"));
    });
  });
}

/**
 * The nodes whose boxes the two ends of the current jump's arrow touch.
 * @param {Page} page
 */
function endsOfJump(page) {
  return page.evaluate(() => {
    const shaft = /** @type {SVGPathElement} */ (document.querySelector(".now .jumps"));
    return [0, shaft.getTotalLength()].map((length) => {
      const { x, y } = shaft.getPointAtLength(length).matrixTransform(shaft.getScreenCTM());
      const touched = [...document.querySelectorAll("#tree .box")].find((box) => {
        const { right, top, bottom } = box.getBoundingClientRect();
        return Math.abs(x - right) < 15 && top < y && y < bottom;
      });
      return Number(touched?.parentElement.dataset.node);
    });
  });
}

for (const [screen, options] of Object.entries({ desktop: {}, phone: phone(390, 844) })) {
  test(`on a ${screen}, a jump is seen as it happens with what lies ahead hidden`, async () => {
    const look = async (/** @type {Page} */ page) => {
      assert.equal(await page.title(), "8-Queens by forward checking with backjumping");
      await page.check("#grow");
      await slideTo(page, 30);
      assert.equal(await page.locator('#tree .jumps:not([d=""])').count(), 0);
      await press(page, "ArrowRight");
      assert.match(await page.innerText("#verdict"), /jumps back to row 4$/);
      assert.deepEqual(await endsOfJump(page), [31, 29]);
      assert.deepEqual(await outOfSight(page, ".now .jumps, .now .jump-heads, #jump-key"), []);
      await press(page, "ArrowRight");
      assert.equal(await page.locator('#tree .jumps:not([d=""])').count(), 1);
    };
    await withPage(queens("8 --traversal cbj", "html"), look, options);
  });
}

test("a plain tree's legend has no marks that it does not use", async () => {
  await withPage(queens("4", "html"), async (page) => {
    assert.equal(await page.locator('.legend [id$="-key"]:visible').count(), 0);
  });
});

test("a clause stands apart from the cause, and a long one unfolds with the board in sight", async () => {
  await withPage(queens("4 --learning always", "html"), async (page) => {
    await slideTo(page, 3);
    assert.equal(await page.textContent("#verdict"), "wipeout: row 3 has no square left");
    assert.equal(await page.innerText("#clause:visible"), "row 0 >= 1");
  });
  const flags = "20 --learning always --max-nodes 200";
  const nodes = nodesOf(flags);
  const node = nodes.findIndex(({ learnt }) => learnt?.length > 1500);
  await withPage(queens(flags, "html"), async (page) => {
    await slideTo(page, node);
    assert.equal(await page.isVisible("#clause"), false);
    await page.click("#clause-size");
    assert.equal(await page.innerText("#clause:visible"), nodes[node].learnt);
    assert.deepEqual(await outOfSight(page, "#verdict, #board"), []);
  });
});
