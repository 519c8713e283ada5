// What must be in sight, on screens of every size.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  browser,
  flattened,
  nodesOf,
  outOfSight,
  phone,
  queens,
  slideTo,
  specimen,
  withPage,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

after(() => browser.close());

const SCREENS = [
  [844, 340],
  [667, 320],
  [375, 553],
  [320, 568],
  [390, 844],
  [768, 1024],
  [1280, 720],
];

/**
 * The numbers whose digits are on more than one line.
 * @param {Page} page
 */
function brokenNumbers(page) {
  return page.evaluate(() => {
    const broken = [];
    for (const element of document.querySelectorAll("#step, #verdict, .domains th, .value")) {
      const digits = [...element.childNodes].flatMap((node) =>
        [...node.textContent].map((letter, at) => {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          return /\d/.test(letter) ? [...range.getClientRects()].at(-1)?.top : null;
        }),
      );
      const isBroken = digits.some((top, at) => top && digits[at + 1] && top !== digits[at + 1]);
      if (isBroken) broken.push(element.textContent);
    }
    return broken;
  });
}

/**
 * @param {Page} page
 * @param {string} selector
 */
const boxOf = (page, selector) => page.locator(selector).boundingBox();

const ALWAYS = "footer > *, footer button, #counters, #help, #step, #verdict, .selected .box";

for (const [width, height] of SCREENS) {
  test(`${width} by ${height} pixels show the buttons, the node and the whole board`, async () => {
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, 6);
      assert.deepEqual(await outOfSight(page, `${ALWAYS}, #board, #board .wiped`), []);
      assert.ok((await page.locator("#board .wiped").boundingBox()).width > 120);
    };
    await withPage(queens("6", "html"), look, phone(width, height));
  });

  test(`${width} by ${height} pixels keep the tree and its tools in sight`, async () => {
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, 31);
      await page.locator("#panel > :last-child").evaluate((last) => last.scrollIntoView());
      assert.deepEqual(await outOfSight(page, "#viewport, .tools label, .tools button"), []);
      const [tree, tool] = [await boxOf(page, "#viewport"), await boxOf(page, "#grow")];
      assert.ok(tree.y - tool.y < 70 && tree.height > 90);
    };
    await withPage(queens("8 --traversal cbj", "html"), look, phone(width, height));
  });

  test(`${width} by ${height} pixels show the title and the board beside a long clause`, async () => {
    const flags = "20 --learning always --max-nodes 200";
    const lengths = nodesOf(flags).map((node) => node.learnt?.length ?? 0);
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, lengths.indexOf(Math.max(...lengths)));
      assert.deepEqual(await outOfSight(page, `${ALWAYS}, #title, #board, #clause-size`), []);
    };
    await withPage(queens(flags, "html"), look, phone(width, height));
  });

  test(`${width} by ${height} pixels show all of a failed sum, and no broken number`, async () => {
    const nodes = flattened(JSON.parse(specimen("knapsack", "json")).root);
    const node = nodes.findIndex((it) => it.bound && it.constraint?.endsWith("== 101"));
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, node);
      assert.ok((await page.innerText("#verdict")).includes(nodes[node].constraint));
      assert.deepEqual(await outOfSight(page, `${ALWAYS}, #conclusion`), []);
      assert.deepEqual(await brokenNumbers(page), []);
    };
    await withPage(specimen("knapsack", "html"), look, phone(width, height));
  });
}

test("a long name breaks between its numbers, and is shortened in the tree without losing any", async () => {
  const names = [
    "X_INTRODUCED_123456789_",
    `int_lin_le([${Array.from({ length: 9 }, (_, it) => `X_INTRODUCED_${1000 + it}_`)}],12345)`,
    "abcdefg1234".repeat(9),
  ];
  const look = async (/** @type {Page} */ page) => {
    for (const node of [1, 2, 3, 4]) {
      await slideTo(page, node);
      assert.deepEqual(await brokenNumbers(page), []);
    }
    assert.equal(await page.textContent(".selected .small"), "X_INTROD…123456789_?");
    assert.deepEqual(await outOfSight(page, "#step, .decided th, .decided .chosen"), []);
  };
  await withPage(specimen("named", "html", names), look, phone(390, 844));
});
