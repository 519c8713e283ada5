// Prints the CPU time of the page's main thread for opening a tree, and for a step in its middle.
// Run .ci/browser first, which builds the programs.
import { browser, position, press, queens, slideTo, withPage } from "./support.js";

const STEPS = 300;
const CASES = [
  ["8 --propagation backtracking", "folded"],
  ["12", "folded"],
  ["12", "unfolded"],
];

for (const [flags, folding] of CASES) {
  const html = queens(flags, "html");
  await withPage("", async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const spent = async () => {
      const { metrics } = await session.send("Performance.getMetrics");
      return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
    };
    const blank = await spent();
    await page.setContent(html);
    await page.waitForSelector(".node");
    const opened = (await spent()) - blank;
    await page.setChecked("#fold-failed", folding === "folded");
    await press(page, "End");
    await slideTo(page, Math.floor((await position(page)) / 2));
    const before = await spent();
    await page.evaluate(async (steps) => {
      for (let step = 0; step < steps; step++) {
        document.getElementById("forward").click();
        await new Promise(requestAnimationFrame);
      }
    }, STEPS);
    const step = ((await spent()) - before) / STEPS;
    console.log(
      `${flags}, ${folding}: opens in ${opened.toFixed(0)} ms, steps in ${step.toFixed(1)} ms`,
    );
  });
}
await browser.close();
