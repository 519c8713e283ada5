// Draws the part of the tree that is on the screen. A node with room is a labelled box. The rest
// are marks in a few shared paths, at most one to a cell of the screen, so a frame's cost is
// bounded however large the tree is.
/* global Layout, clamp, jumpArrow, svg */
/* exported Drawing */
"use strict";

/** What is drawn of the nodes up to the selected one, or of those after it. */
class Layer {
  edges = "";
  /** Edges to dead ends that are too small for a box. */
  twigs = "";
  jumps = "";
  jumpHeads = "";
  dots = "";
  crosses = "";
  folds = "";
  stars = "";
  /** @type {SVGElement[]} */
  boxes = [];

  /** @param {string} name */
  lines(name) {
    return svg("g", { class: name }, [
      svg("path", { class: "twigs", d: this.twigs }),
      svg("path", { class: "edges", d: this.edges }),
      svg("path", { class: "jumps", d: this.jumps }),
      svg("path", { class: "jump-heads", d: this.jumpHeads }),
      svg("path", { class: "dots", d: this.dots }),
      svg("path", { class: "crosses", d: this.crosses }),
      svg("path", { class: "fold", d: this.folds }),
      svg("path", { class: "star", d: this.stars }),
    ]);
  }
}

/** One frame. */
class Drawing {
  static #SMALLEST_BOX = 0.6;
  static #SMALLEST_SELECTED = 0.8;
  static #CELL = 3;
  // The kinds of mark, a bit each.
  static #OPEN = 1;
  static #DEAD_END = 2;
  static #FRUIT = 4;
  /** How far down to the next level the line that joins the children runs. */
  static #FORK = 0.62;

  #visited = new Layer();
  #ahead = new Layer();
  /** The jumps that are happening at the selected node. */
  #now = new Layer();
  #trail = "";
  /** @type {{node: number, x: number, y: number, reach: number}[]} */
  #targets = [];
  #layout;
  #camera;
  #columns;
  /** For each cell, the kinds of node that are drawn there. */
  #taken;

  /**
   * @param {Layout} layout
   * @param {Camera} camera
   */
  constructor(layout, camera) {
    this.#layout = layout;
    this.#camera = camera;
    this.#columns = Math.ceil(camera.width / Drawing.#CELL) + 1;
    this.#taken = new Uint8Array(this.#columns * (Math.ceil(camera.height / Drawing.#CELL) + 1));

    const { tree, horizon } = layout;
    for (let node = 0; node < horizon;) {
      const from = camera.left + layout.left[node] * camera.scale;
      const y = camera.y(node);
      const isBeside = from > camera.width || from + layout.width[node] * camera.scale < 0;
      const isOut = isBeside || y > camera.height + camera.pitch;
      if (!isOut && y > -camera.pitch) this.#add(node, camera.x(node), y);
      node = isOut || !layout.lastChild[node] ? tree.end[node] : node + 1;
    }
    this.#addTrail();
    // These two are drawn even if the failure is off the screen, or too small for a box.
    this.#addJumps(layout.selected, this.#now);
    if (layout.isShown[layout.selected - 1]) this.#addJumps(layout.selected - 1, this.#visited);
  }

  elements() {
    return [
      this.#ahead.lines("ahead"),
      this.#visited.lines("visited"),
      svg("path", { class: "trail", d: this.#trail }),
      this.#now.lines("now"),
      svg("g", { class: "ahead" }, this.#ahead.boxes),
      svg("g", {}, this.#visited.boxes),
    ];
  }

  /**
   * The node at a point of the screen or close to it, or -1.
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    let [nearest, least] = [-1, 12];
    for (const target of this.#targets) {
      const hanging = this.#layout.lastChild[target.node] ? 0 : 30 * target.reach;
      const halfWidth = (this.#layout.boxWidth(target.node) / 2) * target.reach;
      const dx = Math.max(0, Math.abs(x - target.x) - halfWidth);
      const dy = y - clamp(y, target.y - 12 * target.reach, target.y + 12 * target.reach + hanging);
      if (Math.hypot(dx, dy) < least) [nearest, least] = [target.node, Math.hypot(dx, dy)];
    }
    return nearest;
  }

  /**
   * At the root nothing is faint, so that the first sight is of the whole search.
   * @param {number} node
   */
  #layerOf(node) {
    const { selected } = this.#layout;
    return node > selected && selected > 0 ? this.#ahead : this.#visited;
  }

  /**
   * @param {number} node
   * @param {number} x
   * @param {number} y
   */
  #add(node, x, y) {
    const [layout, camera] = [this.#layout, this.#camera];
    const slot = layout.width[node] * camera.scale;
    const room = Math.min(camera.nodeScale, slot / layout.ownWidth[node]);
    const scale = node === layout.selected ? Math.max(room, Drawing.#SMALLEST_SELECTED) : room;
    const isBox = scale >= Drawing.#SMALLEST_BOX;
    const isNew = this.#take(node, x, y) || isBox;
    if (layout.lastChild[node] && (isNew || slot > Drawing.#CELL)) this.#addFork(node, x, y);
    if (!isNew) return;

    const layer = this.#layerOf(node);
    const rise = Math.max(camera.pitch * (1 - Drawing.#FORK), Drawing.#CELL);
    const isTwig = !isBox && this.#kindOf(node) === Drawing.#DEAD_END;
    if (node > 0)
      layer[isTwig ? "twigs" : "edges"] += `M${x.toFixed(1)} ${y.toFixed(1)}v${-rise.toFixed(1)}`;
    this.#targets.push({ node, x, y, reach: isBox ? scale : 0 });
    if (isBox) layer.boxes.push(this.#box(node, x, y, scale));
    else this.#addMark(node, x, y, Math.min(slot, camera.pitch));
    const isLatest = node === layout.selected || node === layout.selected - 1;
    if (isBox && !isLatest) this.#addJumps(node, layer);
  }

  /**
   * An arrow for each jump that the search makes from a failure.
   * @param {number} node
   * @param {Layer} layer
   */
  #addJumps(node, layer) {
    for (const jump of this.#layout.tree.jumps(node)) {
      const { shaft, head } = jumpArrow(this.#layout, this.#camera, jump);
      layer.jumps += shaft;
      layer.jumpHeads += head;
    }
  }

  /**
   * Whether the node is the first of its kind in its cell.
   * @param {number} node
   * @param {number} x
   * @param {number} y
   */
  #take(node, x, y) {
    const { width, height } = this.#camera;
    const column = Math.floor(clamp(x, 0, width) / Drawing.#CELL);
    const cell = Math.floor(clamp(y, 0, height) / Drawing.#CELL) * this.#columns + column;
    const bit = this.#kindOf(node);
    const isFirst = (this.#taken[cell] & bit) === 0;
    this.#taken[cell] |= bit;
    return isFirst;
  }

  /** @param {number} node */
  #kindOf(node) {
    const { tree, lastChild } = this.#layout;
    const isEnd = tree.outcome(node) !== "open" || this.#layout.isFolded(node);
    if (lastChild[node] || !isEnd) return Drawing.#OPEN;
    return tree.solutionsIn(node) > 0 ? Drawing.#FRUIT : Drawing.#DEAD_END;
  }

  /**
   * The stem below a node, and the line from its first child to its last.
   * @param {number} node
   * @param {number} x
   * @param {number} y
   */
  #addFork(node, x, y) {
    const [{ tree, lastChild, selected }, camera] = [this.#layout, this.#camera];
    const level = (y + camera.pitch * Drawing.#FORK).toFixed(1);
    /** @param {number} child */
    const edge = (child) => clamp(camera.x(child), -1, camera.width + 1);
    /** @param {number} last */
    const fork = (last) =>
      `M${x.toFixed(1)} ${y.toFixed(1)}V${level}` +
      `M${Math.min(x, edge(node + 1)).toFixed(1)} ${level}H${Math.max(x, edge(last)).toFixed(1)}`;

    this.#layerOf(lastChild[node]).edges += fork(lastChild[node]);
    if (node < selected && selected < lastChild[node]) {
      let child = node + 1;
      while (tree.end[child] <= selected) child = tree.end[child];
      this.#visited.edges += fork(child);
    }
  }

  /** The thick line from the selected node up to the root. */
  #addTrail() {
    const [{ tree, selected }, camera] = [this.#layout, this.#camera];
    /** @param {number} node */
    const across = (node) => clamp(camera.x(node), -9, camera.width + 9).toFixed(1);
    let reached = Math.min(camera.y(selected), camera.height + camera.pitch);
    this.#trail = `M${across(selected)} ${reached}`;
    for (let node = tree.parent[selected]; node >= 0 && reached > 0; node = tree.parent[node]) {
      const y = camera.y(node);
      if (y > reached - 1) continue;
      this.#trail += `V${(y + camera.pitch * Drawing.#FORK).toFixed(1)}H${across(node)}V${y.toFixed(1)}`;
      reached = y;
    }
  }

  /**
   * @param {number} node
   * @param {number} x
   * @param {number} y
   * @param {number} room In pixels.
   */
  #addMark(node, x, y, room) {
    const layout = this.#layout;
    const layer = this.#layerOf(node);
    const at = `M${x.toFixed(1)} ${y.toFixed(1)}`;
    if (this.#kindOf(node) === Drawing.#FRUIT) {
      layer.stars += `${at}m0-1l1.5 3.2 3.5.4-2.6 2.4.7 3.5-3.1-1.8-3.1 1.8.7-3.5-2.6-2.4 3.5-.4z`;
    } else if (room < 4) {
      return;
    } else if (layout.tree.outcome(node) === "failure" && !layout.tree.isAlreadyFound(node)) {
      layer.crosses += `${at}m-2 0l4 4m0-4l-4 4`;
    } else if (layout.isFolded(node)) {
      const half = Math.min(5, room / 2 - 0.5);
      layer.folds += `${at}l${half} 9h${-2 * half}z`;
    } else {
      layer.dots += `${at}m-2 0a2 2 0 1 0 0-.01z`;
    }
  }

  /**
   * @param {number} node
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #box(node, x, y, scale) {
    const layout = this.#layout;
    const { tree, selected } = layout;
    const outcome = tree.outcome(node);
    /**
     * @param {string} name
     * @param {number} margin
     */
    const outline = (name, margin) => {
      const [width, height] = [layout.boxWidth(node) + 2 * margin, 24 + 2 * margin];
      const rx = (outcome === "failure" && !tree.isAlreadyFound(node) ? 2 : 12) + margin;
      return svg("rect", { class: name, x: -width / 2, y: -height / 2, width, height, rx });
    };
    const marks = {
      selected: node === selected,
      "on-path": tree.contains(node, selected),
      unfinished: tree.isUnfinished(node),
      asserted: tree.isAsserted(node),
      "already-found": tree.isAlreadyFound(node),
      folded: layout.isFolded(node),
      fruitful: tree.solutionsIn(node) > 0,
    };
    const classes = Object.entries(marks).flatMap(([name, holds]) => (holds ? name : []));
    const attributes = {
      class: ["node", outcome, ...classes].join(" "),
      transform: `translate(${x} ${y}) scale(${scale})`,
      "data-node": node,
    };
    return svg("g", attributes, [
      svg("title", {}, [`${tree.step(node)}\n${tree.failure(node)}`.trim()]),
      ...this.#hangings(node),
      ...(marks.selected ? [outline("ring", 4)] : []),
      outline("box", 0),
      ...(marks.asserted ? [svg("use", { href: "#diamond", y: -17 })] : []),
      svg("text", {}, [layout.labels.inside(node).text]),
    ]);
  }

  /**
   * What is drawn under a box.
   * @param {number} node
   */
  #hangings(node) {
    const layout = this.#layout;
    const { tree } = layout;
    if (layout.lastChild[node]) {
      const label = layout.labels.below(node);
      if (label.text === "") return [];
      const width = label.width * Layout.SMALL;
      return [
        svg("rect", { class: "backing", x: -width / 2, y: 19, width, height: 13 }),
        svg("text", { class: "small", y: 25 }, [label.text]),
      ];
    }
    const footnote = svg("text", { class: "small footnote", y: 41 }, [layout.footnote(node)]);
    if (layout.isFolded(node)) {
      return [
        svg("path", { class: "fold", d: "M0 10l12 22h-24z" }),
        ...(tree.solutionsIn(node)
          ? [svg("use", { href: "#star", transform: "translate(0 26) scale(.6)" })]
          : []),
        footnote,
      ];
    }
    if (tree.isAlreadyFound(node)) return [svg("use", { href: "#hollow-star", y: 26 })];
    const sign = { open: null, failure: "#cross", solution: "#star" }[tree.outcome(node)];
    return sign ? [svg("use", { href: sign, y: 26 }), footnote] : [];
  }
}
