// The DOT in Graphviz.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { NAMES, browser, nodesOf, queens, run, specimen } from "./support.js";

after(() => browser.close());

/**
 * What Graphviz draws of a graph: the lines of text in each node, and the edges.
 * @param {string} dot
 */
function rendered(dot) {
  assert.match(run("dot", ["-Tsvg"], dot), /<\/svg>/);
  const { objects, edges } = JSON.parse(run("dot", ["-Tjson"], dot));
  const lines = objects.map((node) => node._ldraw_.flatMap(({ text }) => text ?? []));
  return { lines, edges: edges.map(({ tail, head }) => [tail, head]).sort((a, b) => a[1] - b[1]) };
}

test("Graphviz draws the same tree", () => {
  const nodes = nodesOf("6");
  const { lines, edges } = rendered(queens("6", "dot"));
  const parent = (node) => nodes.findIndex((it) => it.path.at(-1) === node.path.at(-2));
  assert.deepEqual(edges, nodes.map((node, at) => [parent(node), at]).slice(1));
  assert.deepEqual(
    lines.slice(1).map(([step, remark = "open"]) => [step, remark.split(":")[0]]),
    nodes.slice(1).map(({ coordinate, outcome }) => [`queen at (${coordinate})`, outcome]),
  );
});

test("names stay text in Graphviz", () => {
  const lines = rendered(specimen("named", "dot", NAMES)).lines.flat();
  for (const name of NAMES) {
    assert.ok(lines.includes(`${name} = 0`), name);
    assert.ok(lines.includes(`failure: ${name} (no value left for ${name})`), name);
  }
});

test("Graphviz draws the story of an optimisation", () => {
  const { objective } = JSON.parse(specimen("knapsack", "json"));
  const lines = rendered(specimen("knapsack", "dot")).lines.flat();
  assert.ok(lines.includes(`solution: profit = ${objective.best}`));
  assert.ok(lines.includes(`while profit must be above ${objective.best}`));
});
