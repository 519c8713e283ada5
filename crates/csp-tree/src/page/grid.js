// One grid of the model as a board. Only the cells in sight are drawn, so a grid may be large.
/* global CellWriter, countOf, html, svg, without */
/* exported GridBoard */
"use strict";

/** @typedef {{top: number, bottom: number, left: number, right: number}} CellRange Ends excluded. */

class GridBoard {
  /** In pixels: the room for the numbers of rows and columns, and for the grid's name. */
  static #AXIS = 18;
  static #CAPTION = 18;
  static #NAME_WIDTH = 72;
  /** The room for the rim and a ring, on the other two sides. */
  static #RIM = 3;

  #picture;
  #writer;
  #start;
  #first;
  #regions;
  #side = 0;

  /**
   * @param {RecordedGrid} grid
   * @param {SearchTree} tree
   * @param {Map<number, Runs>} start What each variable loses at the root.
   */
  constructor([name, first, height, width, regions], tree, start) {
    this.name = name;
    this.height = height;
    this.width = width;
    this.#first = first;
    this.#regions = regions;
    this.#start = start;
    const names = tree.valueNames(first);
    this.isBoolean = names?.length === 2 && names[0] === "false" && names[1] === "true";
    this.#writer = new CellWriter(tree.initial[first], names);
    this.#picture = svg("svg", { role: "img", "aria-label": `${name}, ${height} by ${width}` });
    this.element = html("figure", { class: "grid" }, [
      html("figcaption", { title: name }, [name]),
      this.#picture,
    ]);
  }

  /** The least side of a cell that shows anything. A board scrolls rather than go below it. */
  get leastSide() {
    const forItsName = Math.min(24, Math.ceil(GridBoard.#NAME_WIDTH / this.width));
    return Math.max(this.isBoolean ? 8 : 14, forItsName);
  }

  /**
   * The side of a cell at which the board just fits a space.
   * @param {number} width
   * @param {number} height
   * @param {boolean} hasCaption
   */
  sideWithin(width, height, hasCaption) {
    const margin = GridBoard.#AXIS + GridBoard.#RIM;
    const heightLeft = height - margin - (hasCaption ? GridBoard.#CAPTION : 0);
    return Math.floor(Math.min((width - margin) / this.width, heightLeft / this.height));
  }

  /** @param {number} side */
  resize(side) {
    this.#side = side;
    const axis = GridBoard.#AXIS;
    const [width, height] = [this.width, this.height].map(
      (cells) => cells * side + axis + GridBoard.#RIM,
    );
    this.#picture.setAttribute("width", String(width));
    this.#picture.setAttribute("height", String(height));
    this.#picture.setAttribute("viewBox", `${-axis} ${-axis} ${width} ${height}`);
    this.element.style.width = `${width}px`;
  }

  /** @param {number} variable */
  has(variable) {
    return variable >= this.#first && variable < this.#first + this.height * this.width;
  }

  /**
   * Where a variable's cell is on the screen.
   * @param {number} variable
   */
  rectangleOf(variable) {
    const origin = this.#origin();
    const { x, y, side } = this.#box(variable);
    return new DOMRect(origin.x + x, origin.y + y, side, side);
  }

  /**
   * The variable at a point of the screen, or -1.
   * @param {number} x
   * @param {number} y
   */
  variableAt(x, y) {
    const origin = this.#origin();
    const row = Math.floor((y - origin.y) / this.#side);
    const column = Math.floor((x - origin.x) / this.#side);
    const isInside = row >= 0 && row < this.height && column >= 0 && column < this.width;
    return isInside ? this.#first + row * this.width + column : -1;
  }

  /**
   * The cells of which some part is in a rectangle of the screen, or null.
   * @param {DOMRect} view
   * @returns {CellRange | null}
   */
  cellsIn(view) {
    const { x, y } = this.#origin();
    const top = Math.max(0, Math.floor((view.top - y) / this.#side));
    const left = Math.max(0, Math.floor((view.left - x) / this.#side));
    const bottom = Math.min(this.height, Math.ceil((view.bottom - y) / this.#side));
    const right = Math.min(this.width, Math.ceil((view.right - x) / this.#side));
    return top < bottom && left < right ? { top, bottom, left, right } : null;
  }

  /**
   * @param {State} state
   * @param {CellRange | null} range
   */
  draw(state, range) {
    if (!range) return this.#picture.replaceChildren();
    /** @type {Map<string, string>} One path for all the squares of a kind. */
    const grounds = new Map();
    /** @type {Map<string, string>} */
    const truths = new Map();
    const writing = [];
    for (let row = range.top; row < range.bottom; row++) {
      for (let column = range.left; column < range.right; column++) {
        const variable = this.#first + row * this.width + column;
        const box = this.#box(variable);
        const { value, kind, ground, removed } = this.#read(variable, state);
        if (ground) GridBoard.#extend(grounds, ground, GridBoard.#square(box, 1));
        if (!this.isBoolean) {
          const marks =
            value === null
              ? this.#writer.several(state.domains[variable], removed, box)
              : this.#writer.single(value, kind === "chosen" ? [] : removed, box);
          writing.push(svg("g", { class: `cell ${kind}`, "data-variable": variable }, marks));
        } else if (value !== null) {
          const shape = value === 1n ? GridBoard.#square(box, 0.72) : GridBoard.#dot(box);
          GridBoard.#extend(truths, `${kind} is-${value === 1n}`, shape);
        }
      }
    }

    const [width, height] = [this.width * this.#side, this.height * this.#side];
    const paths = (/** @type {Map<string, string>} */ byKind) =>
      [...byKind].map(([kind, path]) => svg("path", { class: kind, d: path }));
    this.#picture.replaceChildren(
      ...paths(grounds),
      svg("path", { class: "cell-lines", d: this.#cellLines(range) }),
      svg("path", { class: "region-lines", d: this.#regionLines(range) }),
      svg("rect", { class: "rim", width, height }),
      ...paths(truths),
      ...this.#rings(state),
      ...this.#axes(range),
    );
    for (const cell of writing) this.#picture.append(cell);
  }

  /**
   * What is to be shown of a cell. `value` is null unless it has just one.
   * @param {number} variable
   * @param {State} state
   */
  #read(variable, state) {
    const left = state.domains[variable];
    // The root's removals are the work of all the clues, and marking them would hide the puzzle.
    const isMarked = state.depth > 0 || left.length === 0;
    const removed = (isMarked && state.removed.get(variable)) || [];
    if (left.length === 0) return { value: null, kind: "open", ground: "emptied", removed };

    const isGiven = countOf(without(state.initial[variable], this.#start.get(variable) ?? [])) < 2n;
    const ground = removed.length > 0 ? "narrowed" : isGiven ? "given-ground" : "";
    const chosen = state.assigned.get(variable);
    const value = chosen ?? (countOf(left) === 1n ? left[0][0] : null);
    if (isGiven) return { value, kind: "given", ground, removed };
    if (chosen !== undefined) return { value, kind: "chosen", ground, removed };
    return { value, kind: value === null ? "open" : "forced", ground, removed };
  }

  /** @param {State} state */
  #rings({ variable, emptied, outcome }) {
    const rings = [];
    if (this.has(variable)) {
      const hasFailed = outcome === "failure" && emptied < 0;
      rings.push(this.#ring(variable, hasFailed ? "step-ring failed" : "step-ring"));
    }
    if (this.has(emptied)) rings.push(this.#ring(emptied, "emptied-ring"));
    return rings;
  }

  /**
   * @param {number} variable
   * @param {string} kind
   */
  #ring(variable, kind) {
    const { x, y, side } = this.#box(variable);
    // In a small cell the ring lies outside, or it would cover the value.
    const outset = side < 20 ? 1 : 0;
    const [width, height] = [side + 2 * outset, side + 2 * outset];
    const place = { x: x - outset, y: y - outset, width, height };
    return svg("rect", { class: kind, "data-variable": variable, ...place });
  }

  /** @param {CellRange} range */
  #cellLines({ top, bottom, left, right }) {
    const side = this.#side;
    let path = "";
    for (let row = top + 1; row < bottom; row++) {
      path += `M${left * side} ${row * side}H${right * side}`;
    }
    for (let column = left + 1; column < right; column++) {
      path += `M${column * side} ${top * side}V${bottom * side}`;
    }
    return path;
  }

  /** @param {CellRange} range */
  #regionLines({ top, bottom, left, right }) {
    const [regions, side] = [this.#regions, this.#side];
    let path = "";
    if (!regions) return path;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const cell = row * this.width + column;
        const corner = `M${column * side} ${row * side}`;
        if (row > 0 && regions[cell] !== regions[cell - this.width]) path += `${corner}h${side}`;
        if (column > 0 && regions[cell] !== regions[cell - 1]) path += `${corner}v${side}`;
      }
    }
    return path;
  }

  /**
   * The numbers of the rows and columns, as in the variables' names.
   * @param {CellRange} range
   */
  #axes({ top, bottom, left, right }) {
    const side = this.#side;
    const numberWidth = 7 * String(Math.max(this.height, this.width) - 1).length + 3;
    const stride = [1, 2, 5].find((cells) => cells * side >= numberWidth) ?? 10;
    const outside = -GridBoard.#AXIS / 2;
    const labels = [];
    for (let row = top; row < bottom; row++) {
      if (row % stride === 0) labels.push({ number: row, x: outside, y: (row + 0.5) * side });
    }
    for (let column = left; column < right; column++) {
      const x = (column + 0.5) * side;
      if (column % stride === 0) labels.push({ number: column, x, y: outside });
    }
    return labels.map(({ number, x, y }) => svg("text", { class: "axis", x, y }, [String(number)]));
  }

  /** The top left corner of the first cell, on the screen. */
  #origin() {
    const { x, y } = this.#picture.getBoundingClientRect();
    return { x: x + GridBoard.#AXIS, y: y + GridBoard.#AXIS };
  }

  /**
   * @param {number} variable
   * @returns {CellBox}
   */
  #box(variable) {
    const [cell, side] = [variable - this.#first, this.#side];
    return { x: (cell % this.width) * side, y: Math.floor(cell / this.width) * side, side };
  }

  /**
   * @param {Map<string, string>} paths
   * @param {string} kind
   * @param {string} shape
   */
  static #extend(paths, kind, shape) {
    paths.set(kind, (paths.get(kind) ?? "") + shape);
  }

  /**
   * The path of a square in the middle of a cell.
   * @param {CellBox} box
   * @param {number} scale
   */
  static #square({ x, y, side }, scale) {
    const inset = Math.round((side * (1 - scale)) / 2);
    const length = side - 2 * inset;
    return `M${x + inset} ${y + inset}h${length}v${length}h${-length}z`;
  }

  /** @param {CellBox} box */
  static #dot({ x, y, side }) {
    const radius = Math.max(1, side / 12);
    const arc = `a${radius} ${radius} 0 0 0`;
    return `M${x + side / 2 - radius} ${y + side / 2}${arc} ${2 * radius} 0${arc} ${-2 * radius} 0z`;
  }
}
