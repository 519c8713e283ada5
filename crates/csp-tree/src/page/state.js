// The domains at a node, found by replaying the removals on its path.
/* exported Replay, without */
"use strict";

/**
 * @typedef {object} State What a panel draws. `Panel` in the crate's documentation has the fields.
 * @property {Runs[]} initial
 * @property {Runs[]} domains
 * @property {Map<number, Runs>} removed
 * @property {Map<number, bigint>} assigned
 * @property {number} variable
 * @property {number} emptied
 * @property {Outcome} outcome
 * @property {number} depth
 */

/**
 * @param {Runs} runs
 * @param {Runs} holes
 */
function without(runs, holes) {
  /** @type {Runs} */
  const rest = [];
  let next = 0;
  for (const [first, last] of runs) {
    let from = first;
    for (; next < holes.length && holes[next][0] <= last; next++) {
      const [holeFirst, holeLast] = holes[next];
      if (from < holeFirst) rest.push([from, holeFirst - 1n]);
      if (from <= holeLast) from = holeLast + 1n;
      if (holeLast > last) break;
    }
    if (from <= last) rest.push([from, last]);
  }
  return rest;
}

class Replay {
  /** @type {{node: number, removed: Map<number, Runs>, earlier: [number, Runs][], assigns: boolean}[]} */
  #path = [];
  /** @type {Map<number, bigint>} */
  #assigned = new Map();
  #tree;
  #domains;

  /** @param {SearchTree} tree */
  constructor(tree) {
    this.#tree = tree;
    this.#domains = [...tree.initial];
  }

  /**
   * The state is good until the next call, which costs only the way from here to there.
   * @param {number} node
   * @returns {State}
   */
  stateAt(node) {
    const tree = this.#tree;
    const descent = [];
    let shared = node;
    for (
      ;
      shared >= 0 && this.#path[tree.depth[shared]]?.node !== shared;
      shared = tree.parent[shared]
    ) {
      descent.push(shared);
    }
    this.#keepLevels(shared < 0 ? 0 : tree.depth[shared] + 1);
    for (const next of descent.reverse()) this.#enter(next);
    return {
      initial: tree.initial,
      domains: this.#domains,
      removed: this.#path[tree.depth[node]].removed,
      assigned: this.#assigned,
      variable: tree.variable(node),
      emptied: tree.emptied(node),
      outcome: tree.outcome(node),
      depth: tree.depth[node],
    };
  }

  /** @param {number} levels */
  #keepLevels(levels) {
    for (const { node, earlier, assigns } of this.#path.splice(levels).reverse()) {
      for (const [variable, runs] of earlier) this.#domains[variable] = runs;
      if (assigns) this.#assigned.delete(this.#tree.variable(node));
    }
  }

  /** @param {number} node */
  #enter(node) {
    const tree = this.#tree;
    /** @type {[number, Runs][]} */
    const earlier = [];
    const removed = tree.removed(node);
    const emptied = tree.emptied(node);
    if (emptied >= 0) removed.set(emptied, this.#domains[emptied]);
    for (const [variable, runs] of removed) {
      earlier.push([variable, this.#domains[variable]]);
      this.#domains[variable] = without(this.#domains[variable], runs);
    }
    const assigns = tree.relation(node) === "=";
    if (assigns) this.#assigned.set(tree.variable(node), BigInt(tree.value(node)));
    this.#path.push({ node, removed, earlier, assigns });
  }
}
