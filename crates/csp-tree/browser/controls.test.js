// The keys, the mouse and a reload, as they get in one another's way.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  browser,
  drawn,
  middleOf,
  phone,
  position,
  press,
  queens,
  specimen,
  withPage,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

after(() => browser.close());

/** @param {Page} page */
const folded = (page) =>
  page.$$eval(".node.folded", (all) =>
    all.map((it) => Number(it.dataset.node)).sort((a, b) => a - b),
  );

/**
 * @param {Page} page
 * @param {string} selector
 */
async function tabTo(page, selector) {
  for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
    assert.ok(presses < 40, `Tab does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

/** @type {Record<string, (page: Page) => Promise<unknown>>} */
const DETOURS = {
  "choosing a speed by mouse": async (page) => {
    await page.click("#speed");
    await press(page, "ArrowUp", "Enter");
    assert.equal(await page.inputValue("#speed"), "1");
  },
  "choosing a speed by keys": async (page) => {
    await tabTo(page, "#speed");
    await press(page, "ArrowUp");
    assert.equal(await page.inputValue("#speed"), "1");
  },
  "closing the help by mouse": async (page) => {
    await page.click("#help");
    await page.click("dialog button");
  },
  "closing the help by Escape": (page) => press(page, "?", "Escape"),
  "opening and closing the help by keys": async (page) => {
    await tabTo(page, "#help");
    await press(page, "Enter");
    assert.ok(await page.isVisible("dialog"));
    await press(page, "Tab", "Enter");
  },
  "clicking a label": (page) => page.click("text=Hide what lies ahead"),
  "clicking a button": (page) => page.click("#theme"),
};

for (const [detour, take] of Object.entries(DETOURS)) {
  test(`after ${detour}, Space plays and the arrow steps`, async () => {
    await withPage(queens("8", "html"), async (page) => {
      await take(page);
      const settings = async () => [await page.inputValue("#speed"), await page.isChecked("#grow")];
      const chosen = await settings();
      await press(page, "Space");
      assert.equal(await page.textContent("#play"), "Pause");
      await press(page, "Space", "Home", "ArrowRight");
      assert.deepEqual([await position(page), await page.isVisible("dialog")], [1, false]);
      assert.deepEqual(await settings(), chosen);
    });
  });
}

test("a control that was reached by Tab keeps the keys that work it", async () => {
  await withPage(queens("4", "html"), async (page) => {
    await tabTo(page, "#grow");
    await press(page, "Space");
    await tabTo(page, "#forward");
    await press(page, "Space", "Enter");
    assert.deepEqual([await page.isChecked("#grow"), await position(page)], [true, 2]);
    assert.equal(await page.textContent("#play"), "Play");
  });
});

test("the search for a variable gives the keys back at Enter", async () => {
  await withPage(specimen("deep", "html"), async (page) => {
    await page.click("[type=search]");
    await press(page, "n", "ArrowRight", "Enter", "ArrowRight");
    assert.deepEqual([await page.inputValue("[type=search]"), await position(page)], ["n", 1]);
  });
});

test("a double click or a double tap unfolds a node, and leaves it so", async () => {
  await withPage(queens("4", "html"), async (page) => {
    await page.mouse.dblclick(...(await middleOf(page, 1)));
    await drawn(page);
    assert.deepEqual([await folded(page), await position(page)], [[3, 13], 1]);
  });
  const tapTwice = async (/** @type {Page} */ page) => {
    const [x, y] = await middleOf(page, 1);
    const screen = await page.context().newCDPSession(page);
    // With times of their own, so that a busy machine cannot part the two taps.
    let timestamp = Date.now() / 1000;
    for (const type of ["touchStart", "touchEnd", "touchStart", "touchEnd"]) {
      const touchPoints = type === "touchStart" ? [{ x, y }] : [];
      timestamp += 0.06;
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    }
    await drawn(page);
    assert.deepEqual([await folded(page), await position(page)], [[3, 13], 1]);
  };
  await withPage(queens("4", "html"), tapTwice, phone(1024, 768));
});

test("a reload keeps the place, the view and the settings", async () => {
  await withPage(queens("6", "html"), async (page) => {
    const seen = async () => ({
      position: await position(page),
      step: await page.textContent("#step"),
      folded: await folded(page),
      middle: (await middleOf(page, await position(page))).map(Math.round),
      speed: await page.inputValue("#speed"),
      grows: await page.isChecked("#grow"),
      background: await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    });
    await page.mouse.click(...(await middleOf(page, 1)));
    await page.click("#theme");
    await page.check("#grow");
    await page.selectOption("#speed", "10");
    await press(page, "n", "+", "ArrowRight");
    const before = await seen();
    await page.reload();
    await drawn(page);
    assert.deepEqual(await seen(), before);

    await page.evaluate(() => (location.hash = "7"));
    await page.waitForFunction(() => document.getElementById("timeline").value === "7");
    await press(page, "ArrowRight");
    await page.reload();
    assert.equal(await position(page), 8);
  });
});
