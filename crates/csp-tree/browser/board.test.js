// What the board shows that the search has not noticed.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { browser, press, queens, readBoard, slideTo, withPage } from "./support.js";

after(() => browser.close());

test("an attack on a given queen is shown until backtracking comes to it", async () => {
  await withPage(queens("6 --place 3,0 --propagation backtracking", "html"), async (page) => {
    const doomed = "Doomed: (0,0) attacks the given (3,0), unnoticed until row 3";
    for (const node of [1, 4]) {
      await slideTo(page, node);
      assert.equal(await page.textContent("#verdict"), doomed);
      assert.ok((await readBoard(page, 6)).unnoticed.includes("0,0,3,0"));
    }
    await slideTo(page, 1);
    await press(page, "ArrowDown");
    assert.equal(await page.textContent("#verdict"), "No failure so far. Next to decide: row 1");
    assert.deepEqual((await readBoard(page, 6)).unnoticed, []);
  });
});

test("attacked squares below a wiped-out row do not look free", async () => {
  await withPage(queens("6", "html"), async (page) => {
    await slideTo(page, 6);
    const { wiped, unstruck } = await readBoard(page, 6);
    assert.deepEqual([wiped, unstruck], [[4], ["5,1", "5,3"]]);
  });
});

test("nor do those that a given queen attacks, before forward checking comes to it", async () => {
  await withPage(queens("4 --place 2,0", "html"), async (page) => {
    const { unstruck } = await readBoard(page, 4);
    assert.deepEqual(unstruck, ["0,0", "0,2", "1,0", "1,1", "3,0", "3,1"]);
  });
});
