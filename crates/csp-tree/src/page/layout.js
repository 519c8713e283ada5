// Which nodes are shown, and where. Each has a slot, which its children's slots divide.
/* exported Layout */
"use strict";

/** @typedef {{text: string, width: number}} Label */

/** The short texts in the drawing, measured once each. */
class Labels {
  static #LONGEST = 18;
  /** Room for any number of 64 bits. */
  static #LONGEST_TAIL = 26;
  /** @type {Record<string, string>} */
  static #SIGNS = { "=": "", "!=": "≠", "<=": "≤", ">=": "≥" };
  #ruler = document.createElement("canvas").getContext("2d");
  /** @type {Map<string, Label>} */
  #known = new Map();
  /** @type {(Label | undefined)[]} */
  #ofNodes;
  /** @type {Map<string, Label>} */
  #ofSubjects = new Map();
  #tree;

  /** @param {SearchTree} tree */
  constructor(tree) {
    this.#tree = tree;
    this.#ofNodes = new Array(tree.size).fill(undefined);
    if (this.#ruler) this.#ruler.font = "14px system-ui, sans-serif";
  }

  /**
   * What a node's box says: the value that was tried, and its variable unless the fork names that.
   * @param {number} node
   */
  inside(node) {
    return (this.#ofNodes[node] ??= this.#measured(this.#boxText(node)));
  }

  /**
   * The question that a node's children answer: what they decide.
   * @param {number} node
   */
  below(node) {
    const subject = this.#tree.forkSubject(node);
    const question = subject && `${subject}?`;
    const label = this.#ofSubjects.get(subject) ?? this.#measured(Labels.#shortened(question));
    this.#ofSubjects.set(subject, label);
    return label;
  }

  /** @param {number} node */
  #boxText(node) {
    const tree = this.#tree;
    const relation = tree.relation(node);
    if (relation === "") return Labels.#shortened(tree.step(node));
    const sign = Labels.#SIGNS[relation];
    const value = tree.valueName(tree.variable(node), tree.value(node));
    if (tree.forkSubject(tree.parent[node])) return Labels.#shortened(sign + value);
    return `${Labels.#shortened(tree.subject(node))} ${sign || "="} ${Labels.#shortened(value)}`;
  }

  /** @param {string} text */
  #measured(text) {
    let label = this.#known.get(text);
    if (!label) {
      label = { text, width: this.#ruler?.measureText(text).width ?? 8 * text.length };
      this.#known.set(text, label);
    }
    return label;
  }

  /**
   * Names often differ only in an index at the end, so the middle goes, but no part of a number.
   * @param {string} whole
   */
  static #shortened(whole) {
    const letters = [...whole];
    if (letters.length <= Labels.#LONGEST) return whole;
    /** @param {number} at */
    const splitsNumber = (at) => /^\d\d$/.test(letters[at - 1] + letters[at]);
    let [headEnd, tailStart] = [8, letters.length - 7];
    while (splitsNumber(headEnd)) headEnd--;
    while (splitsNumber(tailStart) && letters.length - tailStart < Labels.#LONGEST_TAIL)
      tailStart--;
    if (tailStart - headEnd < 2) return whole;
    return [...letters.slice(0, headEnd), "…", ...letters.slice(tailStart)].join("");
  }
}

class Layout {
  /** From one level to the next, at full size. */
  static PITCH = 64;
  static #GAP = 8;
  /** The size of the small type, as a part of the usual. */
  static SMALL = 11 / 14;

  selected = 0;
  foldsFailed = true;
  hidesAhead = false;
  /**
   * The reader's own choices: whether a node is folded.
   * @type {Map<number, boolean>}
   */
  choices = new Map();
  levels = 0;
  #shown;

  /** @param {SearchTree} tree */
  constructor(tree) {
    this.tree = tree;
    this.labels = new Labels(tree);
    this.left = new Float64Array(tree.size);
    this.width = new Float64Array(tree.size);
    /** The least slot that the node itself needs. */
    this.ownWidth = new Float64Array(tree.size);
    this.centre = new Float64Array(tree.size);
    /** The last child shown, or 0. */
    this.lastChild = new Int32Array(tree.size);
    this.isShown = new Uint8Array(tree.size);
    this.#shown = new Int32Array(tree.size);
  }

  /** Nodes from this one on are hidden. */
  get horizon() {
    return this.hidesAhead ? this.selected + 1 : this.tree.size;
  }

  /**
   * The way to the selected node is always open, and so is that to a jump which has just led there.
   * @param {number} node
   */
  isFolded(node) {
    const { tree, selected } = this;
    if (node + 1 >= Math.min(tree.end[node], this.horizon)) return false;
    if (tree.contains(node, selected)) return node === selected && this.choices.get(node) === true;
    const hasJustJumped = tree.contains(node, selected - 1) && tree.jumps(selected - 1).length > 0;
    if (hasJustJumped) return this.choices.get(node) ?? false;
    const hasFailed = tree.solutionsIn(node) === 0 && !tree.isUnfinished(node);
    return this.choices.get(node) ?? (this.foldsFailed && hasFailed);
  }

  /** @param {number} node */
  boxWidth(node) {
    return Math.max(24, this.labels.inside(node).width + 12);
  }

  /**
   * The number under a node that shows no children: the size of a fold, or a solution's value.
   * @param {number} node
   */
  footnote(node) {
    if (this.isFolded(node)) return String(this.tree.nodesBelow(node));
    return this.tree.outcome(node) === "solution" ? this.tree.best(node) : "";
  }

  /** Takes time in proportion to the nodes shown. */
  update() {
    const { tree, horizon, left, width, centre, lastChild } = this;
    const shown = this.#shown;
    let count = 0;
    this.isShown.fill(0);
    this.levels = 0;
    for (let node = 0; node < horizon; node = this.isFolded(node) ? tree.end[node] : node + 1) {
      shown[count++] = node;
      this.isShown[node] = 1;
      this.levels = Math.max(this.levels, tree.depth[node]);
      width[node] = lastChild[node] = 0;
      if (node > 0) lastChild[tree.parent[node]] = node;
    }

    // Upwards, with places counted from the left of each node's own slot.
    for (let at = count - 1; at >= 0; at--) {
      const node = shown[at];
      const own = (this.ownWidth[node] = this.#widthNeeded(node));
      const last = lastChild[node];
      const spare = Math.max(0, own - width[node]);
      let next = spare / 2;
      for (let child = node + 1; child <= last; child = tree.end[child]) {
        left[child] = next;
        next += width[child];
      }
      width[node] += spare;
      const ends = left[node + 1] + centre[node + 1] + left[last] + centre[last];
      centre[node] = (last ? ends : own) / 2;
      if (node > 0) width[tree.parent[node]] += width[node];
    }
    for (let at = 0; at < count; at++) {
      const node = shown[at];
      left[node] = node > 0 ? left[node] + left[tree.parent[node]] : 0;
      centre[node] += left[node];
    }
  }

  /** @param {number} node */
  #widthNeeded(node) {
    const below = this.lastChild[node]
      ? this.labels.below(node).width * Layout.SMALL
      : 7 * this.footnote(node).length;
    return Math.max(this.boxWidth(node), below) + Layout.#GAP;
  }
}
