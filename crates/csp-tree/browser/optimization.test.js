// The story of an optimisation on the page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { browser, flattened, flatzinc, press, specimen, withPage } from "./support.js";

after(() => browser.close());

for (const kind of ["knapsack", "restarting"]) {
  test(`every step of ${kind} shows the best so far, and every failure its bound`, async () => {
    const { root, objective, decisions } = JSON.parse(specimen(kind, "json"));
    const nodes = flattened(root);
    assert.ok(nodes.some((node) => node.bound));
    await withPage(specimen(kind, "html"), async (page) => {
      assert.match(await page.innerText("#conclusion.proved"), /is \d+, proved optimal\.$/);
      assert.equal(await page.textContent("#all-decisions"), decisions.toLocaleString("en"));
      const seen = await page.evaluate(
        (length) =>
          Array.from({ length }, () => {
            const texts = ["best", "verdict"].map((id) => document.getElementById(id).textContent);
            document.getElementById("forward").click();
            return texts;
          }),
        nodes.length,
      );
      let solutions = 0;
      for (const [at, node] of nodes.entries()) {
        const [best, verdict] = seen[at];
        assert.equal(best, String(node.best ?? "none"));
        if (node.outcome === "solution") {
          assert.equal(verdict, `Solution ${++solutions}: ${objective.name} = ${node.objective}`);
        }
        if (node.bound) assert.ok(verdict.includes(node.bound), verdict);
        if (node.cause === "constraint") assert.ok(verdict.includes(node.constraint), verdict);
        if (nodes[at + 1]?.probe && node.step === "restart") {
          assert.equal(verdict, "No failure so far. Next to decide: the objective");
        }
      }
    });
  });
}

test("a solution has its value under it, and a probe is drawn as a decision", async () => {
  const nodes = flattened(JSON.parse(specimen("restarting", "json")).root);
  const probe = nodes.findIndex((node) => node.probe);
  await withPage(specimen("restarting", "html"), async (page) => {
    await press(page, "n");
    const { objective } = nodes.find((node) => node.outcome === "solution");
    assert.equal(await page.textContent(".selected .footnote"), String(objective));
    await page.fill("#timeline", String(probe));
    await press(page);
    const label = await page.textContent(".selected > text:last-child");
    assert.equal(label, `≤${nodes[probe].probe.value}`);
  });
});

test("with what lies ahead hidden, the optimum and the totals wait for the last node", async () => {
  const { objective } = JSON.parse(specimen("knapsack", "json"));
  await withPage(specimen("knapsack", "html"), async (page) => {
    await page.check("#grow");
    assert.ok(!(await page.innerText("body")).includes(String(objective.best)));
    assert.doesNotMatch(await page.innerText("#counters"), / of /);
    await press(page, "End");
    assert.equal(await page.innerText("#conclusion:visible"), objective.conclusion);
    assert.match(await page.innerText("#counters"), / of /);
  });
});

test("an objective that is tied to another variable keeps its name", async () => {
  const model = `var 1..3: x :: output_var; var 0..100: cost;
    constraint int_lin_eq([1, 1], [x, cost], 100); solve minimize cost;`;
  assert.match(flatzinc(model, "txt"), /solution: cost = 97/);
  await withPage(flatzinc(model, "html"), async (page) => {
    assert.match(await page.innerText("#conclusion"), /^Minimising cost: the best is 97/);
    await press(page, "n");
    assert.match(await page.innerText("#verdict"), /^Solution 1: cost = /);
  });
});

test("a stopped optimisation is not called optimal, and another search has no best", async () => {
  await withPage(specimen("stopped", "html"), async (page) => {
    assert.match(await page.innerText("#conclusion:not(.proved)"), /not proved optimal\.$/);
    assert.match(await page.innerText("#notice"), /stopped early/);
  });
  await withPage(specimen("wide", "html"), async (page) => {
    assert.equal(await page.locator("#conclusion:visible, #best:visible").count(), 0);
  });
});
