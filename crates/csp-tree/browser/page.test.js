// The page in Chromium, step by step. .ci/browser builds the programs, and runs these tests.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  NAMES,
  browser,
  drawn,
  flattened,
  middleOf,
  nodesOf,
  phone,
  position,
  press,
  queens,
  readBoard,
  slideTo,
  specimen,
  withPage,
} from "./support.js";

after(() => browser.close());

/**
 * @param {number[]} one
 * @param {number[]} other
 */
const attacks = ([row, column], [otherRow, otherColumn]) =>
  column === otherColumn || Math.abs(row - otherRow) === Math.abs(column - otherColumn);

/**
 * Checks the board at a node against the JSON tree and the rules of chess.
 * @param {Awaited<ReturnType<typeof readBoard>>} board
 * @param {ReturnType<typeof nodesOf>} nodes
 * @param {number} at
 * @param {{size: number, looksAhead: boolean}} search
 */
function checkBoard(board, nodes, at, { size, looksAhead }) {
  const { path, outcome, coordinate } = nodes[at];
  const placed = path.slice(1).map((node) => node.coordinate);
  const before = placed.slice(0, -1);
  const free = Array.from({ length: size * size }, (_, it) => [
    Math.floor(it / size),
    it % size,
  ]).filter(([row]) => looksAhead && row >= placed.length);
  const hitBy = (queens) =>
    free.filter((it) => queens.some((queen) => attacks(queen, it))).map(String);
  const count = (...outcomes) =>
    nodes.slice(0, at + 1).filter((it) => outcomes.includes(it.outcome)).length;
  const now = hitBy(placed).filter((it) => !hitBy(before).includes(it));

  assert.deepEqual([board.selected, board.isSelectedInView], [at, true]);
  assert.equal(board.step, at ? `queen at (${coordinate})` : "start");
  assert.deepEqual(board.counters, [at, count("conflict", "wipeout"), count("solution")]);
  assert.deepEqual(board.queens, placed.map(String));
  assert.deepEqual(board.earlier, hitBy(before));
  assert.deepEqual(board.attackers, before.filter((it) => attacks(it, coordinate)).map(String));
  assert.equal(board.attackers.length > 0, outcome === "conflict");
  assert.deepEqual(board.wiped, outcome === "wipeout" ? [nodes[at].emptied_row] : []);
  if (outcome === "wipeout") {
    // The search may stop striking at the row that it empties.
    assert.deepEqual([...board.now, ...board.unstruck].sort(), now.sort());
    const inRow = [...board.earlier, ...board.now].filter((it) => it.startsWith(`${board.wiped},`));
    assert.equal(inRow.length, size);
  } else {
    assert.deepEqual([board.now, board.unstruck], [now, []]);
  }
}

for (const [size, strength] of [
  [5, "forward"],
  [4, "backtracking"],
]) {
  test(`the board follows every step of ${size}-Queens by ${strength}, there and back`, async () => {
    const flags = `${size} --propagation ${strength}`;
    const [nodes, search] = [nodesOf(flags), { size, looksAhead: strength === "forward" }];
    await withPage(queens(flags, "html"), async (page) => {
      for (let at = 0; at < nodes.length; at++) {
        checkBoard(await readBoard(page, size), nodes, at, search);
        await press(page, "ArrowRight");
      }
      for (let at = nodes.length - 2; at >= 0; at--) {
        await press(page, "ArrowLeft");
        checkBoard(await readBoard(page, size), nodes, at, search);
      }
    });
  });
}

test("the buttons and keys move through 8-Queens", async () => {
  const flags = "8 --propagation backtracking";
  const nodes = nodesOf(flags);
  const solutions = [...nodes.keys()].filter((at) => nodes[at].outcome === "solution");
  await withPage(queens(flags, "html"), async (page) => {
    const totals = await page.locator("#counters span").allTextContents();
    assert.deepEqual(totals, ["15,720", "13,664", "92"]);
    const moves = [
      ["#forward", 1],
      ["#forward", 2],
      ["#back", 1],
      ["ArrowUp", 0],
      ["ArrowLeft", 0],
      ["#next-solution", solutions[0]],
      ["n", solutions[1]],
      ["p", solutions[0]],
      ["n", solutions[1]],
      ["#previous-solution", solutions[0]],
      ["#previous-solution", solutions[0]],
      ["#path button[value='1']", 1],
      ["ArrowDown", flattened(nodes[1]).length + 1],
      ["End", 15720],
      ["n", 15720],
      ["p", solutions[91]],
      ["#start", 0],
      ["PageDown", 1],
      ["Home", 0],
    ];
    for (const [move, at] of moves) {
      await (move.startsWith("#") ? page.click(move, { force: true }) : page.keyboard.press(move));
      await drawn(page);
      checkBoard(await readBoard(page, 8), nodes, at, { size: 8, looksAhead: false });
    }

    await page.selectOption("#speed", "60");
    await page.click("#forward");
    await press(page, "Space");
    await page.waitForFunction(() => document.getElementById("timeline").valueAsNumber > 20);
    await page.click("#play");
    const paused = await position(page);
    await page.waitForTimeout(200);
    assert.equal(await position(page), paused);
    await slideTo(page, 15710);
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("play").textContent === "Play");
    assert.equal(await position(page), 15720);
  });
});

test("failed subtrees are folded, and the mouse unfolds, zooms and pans", async () => {
  await withPage(queens("4", "html"), async (page) => {
    const shown = (selector) =>
      page.$$eval(selector, (all) =>
        all.map((it) => Number(it.dataset.node)).sort((a, b) => a - b),
      );
    const box = (node) => page.locator(`[data-node="${node}"] .box`).boundingBox();
    const click = async (node) => {
      await page.mouse.click(...(await middleOf(page, node)));
      await drawn(page);
    };
    assert.deepEqual(await shown(".node.folded"), [1, 13]);
    await click(1);
    assert.deepEqual([await shown(".node.folded"), await position(page)], [[3, 13], 1]);
    await click(1);
    assert.deepEqual(await shown(".node.folded"), [1, 13]);
    await page.uncheck("#fold-failed");
    await drawn(page);
    assert.equal((await shown(".node")).length, 17);

    const fitted = await box(5);
    await page.mouse.move(fitted.x, fitted.y);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(
      (width) =>
        document.querySelector('[data-node="5"] .box').getBoundingClientRect().width > 1.2 * width,
      fitted.width,
    );
    const zoomed = await box(5);
    await page.mouse.down();
    await page.mouse.move(fitted.x + 40, fitted.y + 30);
    await page.mouse.up();
    await drawn(page);
    const panned = await box(5);
    assert.deepEqual([panned.x - zoomed.x, panned.y - zoomed.y].map(Math.round), [40, 30]);
    assert.equal(await position(page), 1);
    await press(page, "f");
    assert.deepEqual(await box(5), fitted);

    await page.check("#grow");
    await press(page, "ArrowRight", "ArrowRight");
    assert.deepEqual(await shown(".node"), [0, 1, 2, 3]);
  });
});

test("a tree of one node is a page too", async () => {
  const verdicts = {
    0: "Solution 1",
    "2 --block 0,0 --block 0,1": "wipeout: a whole row or column is blocked",
  };
  for (const [flags, verdict] of Object.entries(verdicts)) {
    await withPage(queens(flags, "html"), async (page) => {
      await press(page, "ArrowRight", "n", "Space", "Enter", "+", "ArrowUp", "f");
      assert.deepEqual(
        [await page.textContent("#verdict"), await page.locator(".node").count()],
        [verdict, 1],
      );
    });
  }
});

test("given, blocked and forced squares are on the board", async () => {
  await withPage(queens("6 --place 2,5 --block 5,5 --propagation full", "html"), async (page) => {
    await press(page, "n");
    const board = await readBoard(page, 6);
    assert.deepEqual(board.queens, ["0,1", "1,3", "2,5", "3,0", "4,2", "5,4"]);
    assert.deepEqual([board.given, board.blocked], [["2,5"], ["5,5"]]);
    assert.ok(board.forced.length > 0);
  });
});

test("a tree of 100,000 nodes says that it was cut, and draws only what the screen can show", async () => {
  const nodes = nodesOf("12");
  await withPage(queens("12", "html"), async (page) => {
    assert.match(await page.innerText("#notice"), /cut at its limit of 100000 nodes/);
    await page.uncheck("#fold-failed");
    for (const at of [100000, 54321, 77]) {
      await slideTo(page, at);
      checkBoard(await readBoard(page, 12), nodes, at, { size: 12, looksAhead: true });
    }
    await press(page, "f");
    assert.ok((await page.locator("#tree *").count()) < 2000);
  });
});

/**
 * Each variable's name, the values that it has left, and those that this step removed.
 * @param {import("playwright-core").Page} page
 */
function readDomains(page) {
  return page.$$eval(".domains tr", (rows) =>
    rows.map((row) => {
      const texts = (selector) => [...row.querySelectorAll(selector)].map((it) => it.textContent);
      return [texts("th")[0], texts(".left, .chosen"), texts(".removed")];
    }),
  );
}

test("names stay text on the page, and a failure shows its constraint and its variable", async () => {
  await withPage(specimen("named", "html", NAMES), async (page) => {
    assert.equal(await page.textContent("h1"), NAMES.join(""));
    assert.equal(await page.title(), NAMES.join(""));
    for (const [index, name] of NAMES.entries()) {
      await press(page, "ArrowRight");
      assert.equal(
        await page.textContent("#verdict"),
        `failure: ${name} (no value left for ${name})`,
      );
      const domains = await readDomains(page);
      assert.deepEqual(domains[index + 1], [name, [], ["0"]]);
      assert.deepEqual(
        domains.at(-1)[1].map((it) => JSON.parse(it)),
        NAMES,
      );
    }
    await press(page, "n");
    const path = await page.locator("#path button").allTextContents();
    assert.deepEqual(
      path.slice(2),
      NAMES.map((name) => `${name} = 0`),
    );
    assert.equal(await page.locator("img, b:not([id])").count(), 0);
  });
});

test("a learnt clause stays text on the page, and a jump is drawn", async () => {
  await withPage(specimen("learning", "html", NAMES), async (page) => {
    for (let step = 0; step < NAMES.length + 2; step++) await press(page, "ArrowRight");
    const verdict = (await page.textContent("#verdict")) ?? "";
    assert.match(verdict, /^failure: apart.*, jumps back to /s);
    const clause = (await page.textContent("#clause")) ?? "";
    for (const name of NAMES) assert.ok(clause.includes(`${name} = 1`), name);
    assert.ok((await page.locator('#tree .jumps:not([d=""])').count()) > 0);
    assert.equal(await page.locator("img, b:not([id])").count(), 0);
  });
});

test("the domains are those of the JSON at every node, through restarts", async () => {
  const { root, variables } = JSON.parse(specimen("restarting", "json"));
  const lost = (nodes, variable, value) =>
    nodes.some(
      (node) =>
        node.emptied === variable ||
        node.removed.some(
          (it) =>
            it.variable === variable &&
            it.values.some(([first, last]) => first <= value && value <= last),
        ),
    );
  const nodes = flattened(root);
  assert.ok(nodes.some((node) => node.step === "restart"));
  await withPage(specimen("restarting", "html"), async (page) => {
    for (const { path, step } of nodes) {
      const expected = variables.map(({ name }, variable) => {
        const before = [0, 1, 2, 3, 4].filter((value) => !lost(path.slice(0, -1), variable, value));
        const having = (isLost) =>
          before.filter((value) => lost(path, variable, value) === isLost).map(String);
        return [name, having(false), having(true)];
      });
      assert.deepEqual(
        [await page.textContent("#step"), await readDomains(page)],
        [step, expected],
      );
      await page.keyboard.press("ArrowRight");
    }
  });
});

test("values keep all 64 bits", async () => {
  await withPage(specimen("wide", "html"), async (page) => {
    await press(page, "ArrowRight", "ArrowRight");
    assert.deepEqual(await readDomains(page), [
      ["high", ["9223372036854775806"], []],
      ["any", ["-9223372036854775808..-1"], ["0..9223372036854775807"]],
    ]);
  });
});

test("among thousands of variables, the one decided comes first and any other can be found", async () => {
  await withPage(specimen("deep", "html"), async (page) => {
    await press(page, "n");
    assert.deepEqual((await readDomains(page))[0], ["bit[2999]", ["false"], ["true"]]);
    await page.locator("[type=search]").pressSequentially("BIT[1234");
    assert.deepEqual(await readDomains(page), [["bit[1234]", ["false"], []]]);
  });
});

test("a phone in the dark gets a dark page of its own width, which fingers can use", async () => {
  await withPage(
    queens("8", "html"),
    async (page) => {
      const brightness = () =>
        page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
      assert.ok((await brightness()) < 50);
      await page.tap("#theme");
      assert.ok((await brightness()) > 200);
      await page.tap("#next-solution");
      assert.equal(await page.textContent("#verdict"), "Solution 1");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

      await drawn(page);
      const selected = () => page.locator(".selected .box").boundingBox();
      const { x, y, width } = await selected();
      const screen = await page.context().newCDPSession(page);
      for (const [type, ...fingers] of [
        ["touchStart", x, x + 40],
        ["touchMove", x, x + 80],
        ["touchEnd"],
      ]) {
        const touchPoints = fingers.map((x, id) => ({ x, y, id }));
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
      await drawn(page);
      assert.equal(Math.round((await selected()).width / width), 2);
    },
    { ...phone(360, 740), colorScheme: "dark" },
  );
});
