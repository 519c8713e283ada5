// Runs the programs, and opens their pages as a user does: from a file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/**
 * The program's output.
 * @param {string} program
 * @param {string[]} args
 * @param {string} [input]
 */
export function run(program, args, input) {
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" });
}

const metadata = JSON.parse(run("cargo", ["metadata", "--no-deps", "--format-version=1"]));
const built = join(metadata.target_directory, "debug");
const scratch = mkdtempSync(join(tmpdir(), "csp-tree-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const executablePath = process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]).trim();
export const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});

/**
 * @param {string} flags
 * @param {string} format
 */
export function queens(flags, format) {
  return run(join(built, "queens"), ["tree", ...flags.split(" "), "--format", format]);
}

/**
 * A tree of `specimens.rs`.
 * @param {string} kind
 * @param {string} extension
 * @param {string[]} names
 */
export function specimen(kind, extension, names = []) {
  const file = join(scratch, `specimen.${extension}`);
  run(join(built, "examples", "specimens"), [kind, file, ...names]);
  return readFileSync(file, "utf8");
}

/**
 * The Sudoku of the example `search_tree`.
 * @param {string} extension
 */
export function exampleSudoku(extension) {
  const file = join(scratch, `sudoku.${extension}`);
  run(join(built, "examples", "search_tree"), ["--sudoku", file]);
  return readFileSync(file, "utf8");
}

/**
 * The tree that `fzn-csp` records of a FlatZinc model.
 * @param {string} model
 * @param {string} extension
 */
export function flatzinc(model, extension) {
  const file = join(scratch, `flatzinc.${extension}`);
  run(join(built, "fzn-csp"), ["--tree", file, "-"], model);
  return readFileSync(file, "utf8");
}

/**
 * The nodes of a JSON tree in the order of the search, each with the path that ends in it.
 * @template {{children: T[]}} T
 * @param {T} node
 * @param {T[]} above
 * @returns {(T & {path: T[]})[]}
 */
export function flattened(node, above = []) {
  const path = [...above, node];
  return [{ ...node, path }, ...node.children.flatMap((child) => flattened(child, path))];
}

/**
 * Opens a page and uses it. It must raise no error, and ask for nothing but itself.
 * @param {string} html
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function withPage(html, use, options = {}) {
  const file = join(scratch, "page.html");
  writeFileSync(file, html);
  const address = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...options });
  try {
    const [requests, complaints] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    // A request that the page's security policy blocks shows up here.
    page.on("console", (message) => complaints.push(message.text()));
    await page.goto(address);
    await drawn(page);
    await use(page).finally(() => assert.deepEqual(complaints, []));
    assert.deepEqual([...new Set(requests)], [address]);
  } finally {
    await page.close();
  }
}

/**
 * Waits for the next frame.
 * @param {Page} page
 */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done(null))));
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

/** @param {Page} page */
export async function position(page) {
  return Number(await page.inputValue("#timeline"));
}

/**
 * Moves the slider.
 * @param {Page} page
 * @param {number} node
 */
export async function slideTo(page, node) {
  await page.fill("#timeline", String(node));
  await drawn(page);
}

/**
 * The middle of a node's box on the screen.
 * @param {Page} page
 * @param {number} node
 * @returns {Promise<[x: number, y: number]>}
 */
export async function middleOf(page, node) {
  const { x, y, width, height } = await page.locator(`[data-node="${node}"] .box`).boundingBox();
  return [x + width / 2, y + height / 2];
}

/**
 * The options for a touch screen of this size.
 * @param {number} width
 * @param {number} height
 */
export function phone(width, height) {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

/**
 * Those of these elements of which some part is off the screen, or scrolled out of an ancestor.
 * @param {Page} page
 * @param {string} selector
 */
export async function outOfSight(page, selector) {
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
 * What a reader sees on the board, with squares as `row,column`.
 * @param {Page} page
 * @param {number} size
 */
export function readBoard(page, size) {
  return page.evaluate((size) => {
    const all = (selector) => [...document.querySelectorAll(`#board ${selector}`)];
    const squares = Array.from({ length: size * size }, (_, at) => [
      Math.floor(at / size),
      at % size,
    ]);
    const under = (selector, method) =>
      squares
        .filter(([row, column]) =>
          all(selector).some((it) => it[method](new DOMPoint(column + 0.5, row + 0.5))),
        )
        .map(String);
    const pieces = (selector) =>
      all(selector).map(
        (it) => `${it.transform.baseVal[0].matrix.f},${it.transform.baseVal[0].matrix.e}`,
      );
    const text = (id) => document.getElementById(id).textContent;
    const selected = document.querySelector(".node.selected");
    const [box, view] = [selected.querySelector(".box"), document.getElementById("tree")].map(
      (it) => it.getBoundingClientRect(),
    );
    return {
      queens: pieces(".queen"),
      forced: pieces(".queen.forced"),
      given: pieces(".queen.given"),
      blocked: under(".blocked", "isPointInFill"),
      earlier: under(".struck", "isPointInStroke"),
      now: under(".struck-now", "isPointInStroke"),
      unstruck: under(".unstruck", "isPointInStroke"),
      wiped: all(".wiped").map((it) => it.y.baseVal.value),
      attackers: all(".attack").map(
        (it) => `${it.y1.baseVal.value - 0.5},${it.x1.baseVal.value - 0.5}`,
      ),
      unnoticed: all(".unnoticed").map((it) =>
        String([it.y1, it.x1, it.y2, it.x2].map((end) => end.baseVal.value - 0.5)),
      ),
      counters: ["decisions", "failures", "solutions"].map((id) =>
        Number(text(id).replace(",", "")),
      ),
      step: text("step"),
      selected: Number(selected.dataset.node),
      isSelectedInView:
        view.left <= box.left &&
        box.right <= view.right &&
        view.top <= box.top &&
        box.bottom <= view.bottom,
    };
  }, size);
}

/** Names that would do harm if they were read as markup. */
export const NAMES = [
  "</script><script>document.title=1</script>",
  "<!--<script>",
  "<img src=picture.png><b>bold</b>",
  `"double" 'single' \`back\``,
  "back\\slash \\N \\",
  "&lt; &amp; $& ${x} <!-- scripts -->",
  "größe 皇后",
];

/**
 * The nodes of `queens tree`.
 * @param {string} flags
 */
export const nodesOf = (flags) => flattened(JSON.parse(queens(flags, "json")));
