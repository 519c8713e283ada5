// The recorded tree. A node is its position in the search, so a subtree is a range of numbers.
/* exported SearchTree */
"use strict";

/** @typedef {number | string} Value A string where a number would be rounded. */
/** @typedef {[first: bigint, last: bigint][]} Runs A set of values, ascending. */
/** @typedef {"open" | "failure" | "solution"} Outcome */

/**
 * `kind` is 0 open, 1 unfinished, 2 failure, 3 solution, or 4 a failure whose solutions are
 * already found. `step`, `failure` and `relation` are positions in the texts. The removals come in threes:
 * a variable, and the ends of a run.
 * @typedef {[depth: number, kind: number, step: number, failure: number, variable: number,
 *   relation: number, value: Value, emptied: number, ...removals: Value[]]} RecordedNode
 */

/** @typedef {{from: number, to: number}} Jump Both nodes are on the path to a failure. */

/**
 * What the search does about a failure. The clause's literals are positions in the texts.
 * @typedef {[failure: number, jumps: [from: number, to: number][], clause: number[]]} Lesson
 */

/**
 * The variables of a grid's cells follow `first`, row by row. `regions` numbers each cell's region.
 * @typedef {[name: string, first: number, height: number, width: number,
 *   regions: number[] | null]} RecordedGrid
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
 * @property {RecordedGrid[]} grids
 * @property {RecordedNode[]} nodes
 * @property {number[]} asserted The nodes whose step is no decision, but what a clause asserts.
 * @property {Lesson[]} lessons
 * @property {string[]} texts
 * @property {string[][]} valueNames
 */

class SearchTree {
  /** @type {Outcome[]} */
  static #OUTCOMES = ["open", "open", "failure", "solution", "failure"];
  static #FIRST_REMOVAL = 8;

  #asserted;
  /** @type {Map<number, {jumps: Jump[], clause: number[]}>} */
  #lessons = new Map();
  /** For each node, whether its children are not all about one subject. */
  #isMixed;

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

    this.#asserted = new Set(recording.asserted);
    for (const [failure, ends, clause] of recording.lessons) {
      this.#lessons.set(failure, { jumps: ends.map(([from, to]) => ({ from, to })), clause });
    }
    this.#isMixed = new Uint8Array(this.size);
    for (let node = 1; node < this.size; node++) {
      const parent = this.parent[node];
      const isLikeFirst =
        this.variable(node) === this.variable(parent + 1) &&
        this.subject(node) === this.subject(parent + 1);
      if (!isLikeFirst) this.#isMixed[parent] = 1;
    }
    /** How many of each there are before a node. */
    this.before = {
      decisions: this.#tally((node) => this.relation(node) !== "" && !this.isAsserted(node)),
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

  /** @param {number} node */
  isAlreadyFound(node) {
    return this.recording.nodes[node][1] === 4;
  }

  /** @param {number} node */
  isAsserted(node) {
    return this.#asserted.has(node);
  }

  /**
   * The jumps that the search makes on its way back from a failure.
   * @param {number} node
   */
  jumps(node) {
    return this.#lessons.get(node)?.jumps ?? [];
  }

  /**
   * The literals of the clause that a failure learns.
   * @param {number} node
   */
  clause(node) {
    const literals = this.#lessons.get(node)?.clause ?? [];
    return literals.map((text) => this.recording.texts[text]);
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
   * The name of what all of a node's children decide. Empty if they do not decide the same.
   * @param {number} node
   */
  forkSubject(node) {
    return this.#isMixed[node] ? "" : this.subject(node + 1);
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
    return this.valueNames(variable)?.[Number(value)] ?? String(value);
  }

  /**
   * What the values from 0 up stand for. Null if they are plain numbers.
   * @param {number} variable
   */
  valueNames(variable) {
    const list = this.recording.variables[variable]?.[2] ?? null;
    return list === null ? null : this.recording.valueNames[list];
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
