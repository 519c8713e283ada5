// A model's grids as boards.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  NAMES,
  browser,
  drawn,
  exampleSudoku,
  flattened,
  outOfSight,
  phone,
  position,
  press,
  queens,
  slideTo,
  specimen,
  withPage,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

after(() => browser.close());

const SHIFTS = ["Morning", "Midday", "Night"];

/** @param {[number, number][]} runs */
const listed = (runs) =>
  runs.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));

/**
 * Each node of a JSON tree, with the values that each variable has `left` and has just `lost`.
 * @param {string} json
 */
function replayed(json) {
  const { variables, root } = JSON.parse(json);
  return flattened(root).map((node) => {
    const left = variables.map(({ domain }) => listed(domain));
    let lost = [];
    for (const { removed, emptied } of node.path) {
      lost = variables.map(() => []);
      for (const { variable, values } of removed) lost[variable] = listed(values);
      if (Number.isInteger(emptied)) lost[emptied] = left[emptied];
      for (const [variable, values] of lost.entries()) {
        left[variable] = left[variable].filter((value) => !values.includes(value));
      }
    }
    return { ...node, left, lost };
  });
}

/**
 * What is written in each cell that is drawn.
 * @param {Page} page
 */
function readCells(page) {
  return page.$$eval(".grid .cell", (cells) =>
    cells.map((cell) => {
      const texts = (kinds) => [...cell.querySelectorAll(kinds)].map((text) => text.textContent);
      return {
        variable: Number(cell.dataset.variable),
        kind: cell.classList[1],
        left: texts("text:not(.lost)"),
        lost: texts("text.lost").flatMap((text) => text.split(" ")),
      };
    }),
  );
}

/**
 * The cells of a lone square board whose middles these paths cover.
 * @param {Page} page
 * @param {string} selector
 * @param {number} size
 */
function covered(page, selector, size) {
  return page.$$eval(
    `.grid :is(${selector})`,
    (paths, size) => {
      const side = document.querySelector(".grid .rim").width.baseVal.value / size;
      const middle = (cell) =>
        new DOMPoint(((cell % size) + 0.5) * side, (Math.floor(cell / size) + 0.5) * side);
      const cells = [...Array(size * size).keys()];
      return cells.filter((cell) => paths.some((path) => path.isPointInFill(middle(cell))));
    },
    size,
  );
}

/**
 * @param {Page} page
 * @param {string} ring
 */
const ringed = (page, ring) =>
  page.$$eval(ring, (rings) => rings.map(({ dataset }) => Number(dataset.variable)));

/**
 * The texts that are too small to read, or that run out of their cells.
 * @param {Page} page
 * @param {number} size
 */
function illegible(page, size) {
  return page.$$eval(
    ".grid .cell text",
    (texts, size) => {
      const side = document.querySelector(".grid .rim").width.baseVal.value / size;
      const isIllegible = (text) => {
        const { x, width } = text.getBBox();
        const left = (Number(text.parentNode.dataset.variable) % size) * side;
        const font = parseFloat(getComputedStyle(text).fontSize);
        return font < 7 || x < left - 0.5 || x + width > left + side + 0.5;
      };
      return texts.filter(isIllegible).map((text) => text.textContent);
    },
    size,
  );
}

/** @param {unknown[][]} lists The positions of those that pass. */
const where = (lists, passes) => [...lists.keys()].filter((at) => passes(lists[at]));

for (const [name, written] of Object.entries({
  "full propagation": exampleSudoku,
  "forward checking": (extension) => specimen("sudoku", extension),
  backtracking: (extension) => specimen("sudoku-backtracking", extension),
})) {
  test(`a Sudoku's board shows each step of ${name}`, async () => {
    const nodes = replayed(written("json")).slice(0, 40);
    assert.ok(nodes.some((node) => node.outcome === "failure"));
    await withPage(written("html"), async (page) => {
      for (const [index, { left, lost, decision, emptied, path }] of nodes.entries()) {
        await slideTo(page, index);
        const cells = await readCells(page);
        assert.deepEqual(
          cells.map((cell) => cell.left.map(Number)),
          left,
        );

        const chosen = path.flatMap((step) =>
          step.decision?.relation === "=" ? [step.decision.variable] : [],
        );
        for (const { variable, kind, lost: struck } of cells) {
          const isSingle = left[variable].length === 1;
          if (!isSingle) assert.deepEqual(struck.map(Number), index ? lost[variable] : []);
          let expected = isSingle ? "forced" : "open";
          if (isSingle && chosen.includes(variable)) expected = "chosen";
          if (isSingle && nodes[0].left[variable].length === 1) expected = "given";
          assert.equal(kind, expected);
        }
        assert.deepEqual(
          await covered(page, ".narrowed, .emptied", 9),
          where(lost, (values) => index > 0 && values.length > 0),
        );
        assert.deepEqual(await ringed(page, ".step-ring"), decision ? [decision.variable] : []);
        const wiped = Number.isInteger(emptied) ? [emptied] : [];
        assert.deepEqual(await ringed(page, ".emptied-ring"), wiped);
      }
      assert.deepEqual(await illegible(page, 9), []);
    });
  });
}

test("a Sudoku of 16 by 16 is whole on a laptop, and has every value written once expanded", async () => {
  const nodes = replayed(specimen("sudoku-16", "json"));
  await withPage(specimen("sudoku-16", "html"), async (page) => {
    await slideTo(page, 3);
    assert.deepEqual(await outOfSight(page, ".grid .rim"), []);
    assert.deepEqual(await illegible(page, 16), []);

    await page.click("#board-expand");
    await press(page, "ArrowRight");
    assert.deepEqual(await outOfSight(page, ".grid .rim, #step, #verdict"), []);
    assert.deepEqual(await illegible(page, 16), []);
    const cells = await readCells(page);
    assert.deepEqual(
      cells.map((cell) => cell.left.map(Number)),
      nodes[4].left,
    );
  });
});

test("a Boolean is a square, a dot or a blank", async () => {
  const nodes = replayed(specimen("booleans", "json"));
  await withPage(specimen("booleans", "html"), async (page) => {
    for (const index of [0, 1, 14, nodes.length - 1, 5]) {
      await slideTo(page, index);
      for (const [value, selector] of [".is-false", ".is-true"].entries()) {
        const expected = where(nodes[index].left, (values) => String(values) === String(value));
        assert.deepEqual(await covered(page, selector, 10), expected);
      }
    }
  });
});

test("thick lines follow the constraints, and not the shape of the grid", async () => {
  await withPage(specimen("regions", "html"), async (page) => {
    const regions = await page.$eval("#recording", ({ text }) =>
      JSON.parse(text).grids.map(([name, , , , cells]) => [name, cells?.join("") ?? null]),
    );
    assert.deepEqual(Object.fromEntries(regions), {
      latin: null,
      diagonal: "000111000111222333222333444555444555",
      pairs: "001122001122001122334455334455334455",
      jigsaw: "001011",
    });
    const sidesOfCells = await page.$$eval(".grid .region-lines", (paths) =>
      paths.map((path) => path.getAttribute("d").split("M").length - 1),
    );
    assert.deepEqual(sidesOfCells, [0, 18, 18, 3]);
  });
});

test("choices show their names, and wide domains their bounds", async () => {
  await withPage(specimen("grids", "html", SHIFTS), async (page) => {
    const written = async (variable) =>
      (await readCells(page)).find((cell) => cell.variable === variable).left;
    assert.deepEqual(await outOfSight(page, ".grid svg, .grid figcaption"), []);
    assert.deepEqual(await written(1), ["Mo", "Mi", "N"]);
    assert.deepEqual(await written(27), ["0", "to", "5000"]);
    assert.deepEqual(await written(31), ["…"]);

    await page.locator('.cell[data-variable="31"] text').hover({ force: true });
    assert.equal(
      await page.textContent("#cell-detail"),
      "any[0, 0]-9223372036854775808..9223372036854775807",
    );
    await press(page, "ArrowRight");
    assert.equal(await page.textContent("#cell-detail th"), "total");
    await press(page, "End");
    assert.deepEqual(await written(1), ["Morning"]);
  });
});

test("the menu shows one grid or the table, and a reload keeps the choice", async () => {
  await withPage(specimen("grids", "html", SHIFTS), async (page) => {
    const boards = () => page.locator(".grid svg:visible").count();
    assert.equal(await boards(), 4);
    await page.selectOption("#shown", { label: "All variables" });
    assert.equal(await boards(), 0);
    assert.equal(await page.locator(".table-host tr:visible").count(), 33);

    await page.selectOption("#shown", { label: "amount" });
    await page.click("#board-larger");
    await page.click("#board-expand");
    await drawn(page);
    const before = await page.locator(".grid svg:visible").boundingBox();
    await page.reload();
    await drawn(page);
    assert.equal(await page.getAttribute(".grid svg:visible", "aria-label"), "amount, 2 by 2");
    assert.deepEqual(await page.locator(".grid svg:visible").boundingBox(), before);
  });
});

for (const kind of ["large", "many-grids"]) {
  test(`boards that scroll follow the step, and draw only what is in sight: ${kind}`, async () => {
    await withPage(specimen(kind, "html"), async (page) => {
      await page.click("#board-larger");
      for (const index of [1, 120, 400, 60]) {
        await slideTo(page, index);
        assert.deepEqual(await outOfSight(page, ".step-ring"), []);
      }
      const lines = await page.$$eval(".cell-lines", (paths) =>
        paths.flatMap((path) => path.getAttribute("d").match(/M/g) ?? []),
      );
      assert.ok(lines.length > 0 && lines.length < 150);

      await page.$eval(".boards", (area) => area.scrollTo(area.scrollWidth, area.scrollHeight));
      await drawn(page);
      await drawn(page);
      assert.equal(await page.locator(".grid:last-child .cell-lines").count(), 1);
      assert.equal(await page.locator(".is-true, .is-false").count(), 0);
    });
  });
}

test("the arrow keys scroll the boards only for a reader who came by Tab", async () => {
  await withPage(specimen("large", "html"), async (page) => {
    await page.click(".boards");
    await press(page, "ArrowRight");
    assert.equal(await position(page), 1);
    await page.focus("#board-expand");
    await press(page, "Tab", "ArrowRight");
    assert.equal(await position(page), 1);
  });
});

test("the names of grids and options stay text", async () => {
  await withPage(specimen("grids", "html", NAMES), async (page) => {
    await press(page, "End");
    assert.equal(await page.textContent(".grid figcaption"), NAMES[0]);
    assert.equal(await page.textContent("#shown option:nth-child(2)"), NAMES[0]);
    assert.equal(await page.title(), "Search tree");
    assert.equal(await page.locator("#panel :is(img, b, script)").count(), 0);
  });
});

test("a page with its own panel, or with no grid, has none of the boards' code", () => {
  assert.ok(specimen("sudoku", "html").includes("class GridPanel"));
  assert.ok(!specimen("wide", "html").includes("class GridPanel"));
  assert.ok(!queens("4", "html").includes("class GridPanel"));
});

test("the values stand out from the board in light and in dark", async () => {
  for (const colorScheme of ["light", "dark"]) {
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, 2);
      const fills = (selector) =>
        page.$$eval(selector, (all) => [
          ...new Set(all.map((part) => getComputedStyle(part).fill)),
        ]);
      const luminance = (colour) => {
        const channels = colour.match(/\d+/g).map((level) => (level / 255) ** 2.2);
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05;
      };
      const inks = await fills(".cell text");
      assert.ok(inks.length >= 4);
      for (const ground of await fills(".grid path:is(.narrowed, .given-ground)")) {
        for (const ink of inks) {
          const ratio = luminance(ink) / luminance(ground);
          assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${ink} on ${ground}`);
        }
      }
    };
    await withPage(exampleSudoku("html"), look, { colorScheme });
  }
});

for (const [width, height] of [
  [844, 340],
  [667, 320],
  [375, 553],
  [320, 568],
  [390, 844],
  [768, 1024],
]) {
  test(`${width} by ${height} pixels show the node and the whole Sudoku`, async () => {
    const always = "footer button, #step, #verdict, .board-tools > *, .grid .rim";
    const look = async (/** @type {Page} */ page) => {
      await slideTo(page, 2);
      assert.deepEqual(await outOfSight(page, `${always}, .selected .box`), []);
      await page.tap("#board-expand");
      await drawn(page);
      assert.deepEqual(await outOfSight(page, always), []);
      assert.deepEqual(await illegible(page, 9), []);
      await page.locator('.cell[data-variable="0"] text').tap({ force: true });
      assert.equal(await page.textContent("#cell-detail th"), "cell[0, 0]");
    };
    await withPage(exampleSudoku("html"), look, phone(width, height));
  });
}
