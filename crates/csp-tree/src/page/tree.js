// The recorded tree. A node is its position in the search, so a subtree is a range of numbers.
/* exported SearchTree */
"use strict";

/** @typedef {number | string} Value A string where a number would be rounded. */
/** @typedef {[first: bigint, last: bigint][]} Runs A set of values, ascending. */
/** @typedef {"open" | "failure" | "solution"} Outcome */

/**
 * `kind` is 0 open, 1 unfinished, 2 failure, 3 solution, or 4 a failure from which the search
 * jumps. `step`, `failure` and `relation` are positions in the texts. The removals come in threes:
 * a variable, and the ends of a run.
 * @typedef {[depth: number, kind: number, step: number, failure: number, variable: number,
 *   relation: number, value: Value, emptied: number, ...removals: Value[]]} RecordedNode
 */

/**
 * @typedef {object} Objective
 * @property {string} name
 * @property {number | null} variable
 * @property {boolean} proved
 * @property {string} conclusion
 */

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {string | null} notice
 * @property {Objective | null} objective
 * @property {Value[]} values The objective's, at each solution.
 * @property {string | null} settings The panel's.
 * @property {[name: string, domain: [Value, Value][], valueNames: number | null][]} variables
 * @property {RecordedNode[]} nodes
 * @property {string[]} texts
 * @property {string[][]} valueNames
 */

class SearchTree {
  /** @type {Outcome[]} */
  static #OUTCOMES = ["open", "open", "failure", "solution", "failure"];
  static #FIRST_REMOVAL = 8;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.size = recording.nodes.length;
    this.names = recording.variables.map(([name]) => name);
    /** @type {Runs[]} */
    this.initial = recording.variables.map(([, runs]) =>
      runs.map(([first, last]) => [BigInt(first), BigInt(last)]),
    );
    this.depth = Int32Array.from(recording.nodes, ([depth]) => depth);
    /** -1 for the root. */
    this.parent = new Int32Array(this.size);
    /** The first node after each subtree. */
    this.end = new Int32Array(this.size).fill(this.size);

    /** @type {number[]} */
    const path = [];
    for (let node = 0; node < this.size; node++) {
      for (const left of path.splice(this.depth[node])) this.end[left] = node;
      this.parent[node] = path.at(-1) ?? -1;
      path.push(node);
    }
    /** How many of each there are before a node. */
    this.before = {
      decisions: this.#tally((node) => this.relation(node) !== ""),
      failures: this.#tally((node) => this.outcome(node) === "failure"),
      solutions: this.#tally((node) => this.outcome(node) === "solution"),
    };
  }

  /** @param {(node: number) => boolean} counts */
  #tally(counts) {
    const before = new Int32Array(this.size + 1);
    for (let node = 0; node < this.size; node++) {
      before[node + 1] = before[node] + Number(counts(node));
    }
    return before;
  }

  /** @param {number} node */
  outcome(node) {
    return SearchTree.#OUTCOMES[this.recording.nodes[node][1]];
  }

  /** @param {number} node */
  isUnfinished(node) {
    return this.recording.nodes[node][1] === 1;
  }

  /**
   * The node that the search jumps back to from this one, or -1.
   * @param {number} node
   */
  jump(node) {
    return this.recording.nodes[node][1] === 4 ? this.end[node] : -1;
  }

  /** @param {number} node */
  step(node) {
    return this.recording.texts[this.recording.nodes[node][2]];
  }

  /** @param {number} node */
  failure(node) {
    return this.recording.texts[this.recording.nodes[node][3]];
  }

  /** @param {number} node */
  variable(node) {
    return this.recording.nodes[node][4];
  }

  /** @param {number} node */
  relation(node) {
    return this.recording.texts[this.recording.nodes[node][5]];
  }

  /** @param {number} node */
  value(node) {
    return this.recording.nodes[node][6];
  }

  /** @param {number} node */
  emptied(node) {
    return this.recording.nodes[node][7];
  }

  /**
   * The name of what a node decides: a variable, or the objective. Empty if it decides nothing.
   * @param {number} node
   */
  subject(node) {
    if (this.relation(node) === "") return "";
    return this.names[this.variable(node)] ?? this.recording.objective?.name;
  }

  /**
   * The objective's best value up to a node and at it. Empty if there is none.
   * @param {number} node
   */
  best(node) {
    return String(this.recording.values[this.before.solutions[node + 1] - 1] ?? "");
  }

  /**
   * What each variable lost at a node, but for the last values of one that was emptied.
   * @param {number} node
   */
  removed(node) {
    const fields = this.recording.nodes[node];
    /** @type {Map<number, Runs>} */
    const removed = new Map();
    for (let at = SearchTree.#FIRST_REMOVAL; at < fields.length; at += 3) {
      const variable = Number(fields[at]);
      const runs = removed.get(variable) ?? [];
      runs.push([BigInt(fields[at + 1]), BigInt(fields[at + 2])]);
      removed.set(variable, runs);
    }
    return removed;
  }

  /**
   * @param {number} variable
   * @param {Value | bigint} value
   */
  valueName(variable, value) {
    const list = this.recording.variables[variable]?.[2] ?? null;
    return (list === null ? null : this.recording.valueNames[list][Number(value)]) ?? String(value);
  }

  /** @param {number} node */
  nodesBelow(node) {
    return this.end[node] - node - 1;
  }

  /** @param {number} node */
  solutionsIn(node) {
    return this.before.solutions[this.end[node]] - this.before.solutions[node];
  }

  /**
   * Whether `node` is `top`, or below it.
   * @param {number} top
   * @param {number} node
   */
  contains(top, node) {
    return top <= node && node < this.end[top];
  }

  /**
   * The nearest solution after or before a node, or -1.
   * @param {number} node
   * @param {1 | -1} direction
   */
  solutionFrom(node, direction) {
    for (let at = node + direction; at >= 0 && at < this.size; at += direction) {
      if (this.outcome(at) === "solution") return at;
    }
    return -1;
  }
}
