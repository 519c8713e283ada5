// What must be in sight, on screens of every size.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { browser, flattened, phone, queens, slideTo, specimen, withPage } from "./support.js";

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
 * Those of these elements of which some part is off the screen, or scrolled out of an ancestor.
 * @param {Page} page
 * @param {string} selector
 */
async function outOfSight(page, selector) {
  const hidden = await page.$$eval(selector, (all) =>
    all.map((element) => {
      const box = element.getBoundingClientRect();
      const frames = [new DOMRect(0, 0, visualViewport.width, visualViewport.height)];
      for (let above = element.parentElement; above; above = above.parentElement) {
        const { overflow, display } = getComputedStyle(above);
        if (overflow !== "visible" && display !== "contents") {
          frames.push(above.getBoundingClientRect());
        }
      }
      const holds = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
        Math.min(box.left - left, right - box.right, box.top - top, bottom - box.bottom) > -1;
      const isWhole = box.width > 0 && element.scrollHeight <= element.clientHeight + 1;
      return isWhole && frames.every(holds) ? [] : [element.id || element.getAttribute("class")];
    }),
  );
  assert.ok(hidden.length >= selector.split(",").length);
  return hidden.flat();
}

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
