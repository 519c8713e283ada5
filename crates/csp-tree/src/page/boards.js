// The panel for a model with grids: its boards, one variable in full, and the table on request.
/* global DomainTable, GridBoard, clamp, html, useBoards */
"use strict";

class GridPanel {
  /** In pixels. A small grid does not grow past the first unless the reader zooms in. */
  static #LARGEST_FITTED_SIDE = 72;
  static #LARGEST_SIDE = 240;
  static #GAP = 8;
  static #ZOOM_STEP = 1.5;
  /** A Boolean's cell is as clear as a number's of this many times its side. */
  static #BOOLEAN_CLARITY = 2;

  #boards;
  #table;
  #tree;
  #choice = html("select", { id: "shown", "aria-label": "What to show" });
  #area = html("div", { class: "boards", tabindex: 0, role: "group", "aria-label": "Boards" });
  #detail = html("div", { id: "cell-detail", class: "domains" });
  #tableHost = html("div", { class: "table-host" });
  #buttons = {
    smaller: GridPanel.#button("board-smaller", "−", "Smaller cells"),
    larger: GridPanel.#button("board-larger", "+", "Larger cells"),
    expand: GridPanel.#button("board-expand", "Expand", "Expand the board over the tree"),
  };
  #legend;
  /** @type {State | null} */
  #state = null;
  /** How many times the reader has zoomed in. */
  #zoom = 0;
  #isExpanded = false;
  /** The variable of the cell that the reader points at, or -1. */
  #pointed = -1;

  /**
   * @param {HTMLElement} host
   * @param {SearchTree} tree
   */
  constructor(host, tree) {
    this.#tree = tree;
    const start = tree.removed(0);
    this.#boards = tree.recording.grids.map((grid) => new GridBoard(grid, tree, start));
    this.#table = new DomainTable(this.#tableHost, tree);
    this.#legend = this.#makeLegend();

    if (this.#boards.length > 1) this.#choice.add(new Option("All grids", "all"));
    for (const [position, { name }] of this.#boards.entries()) {
      this.#choice.add(new Option(name, String(position)));
    }
    this.#choice.add(new Option("All variables", "table"));

    const tools = html("div", { class: "board-tools" }, [
      this.#choice,
      ...Object.values(this.#buttons),
    ]);
    for (const board of this.#boards) this.#area.append(board.element);
    host.append(tools, this.#area, this.#detail, this.#tableHost, this.#legend);
    this.#listen();
  }

  /** @returns {PanelView} */
  get view() {
    return { shown: this.#choice.value, zoom: this.#zoom, isExpanded: this.#isExpanded };
  }

  set view({ shown, zoom, isExpanded }) {
    this.#choice.value = shown;
    this.#zoom = zoom;
    this.#isExpanded = isExpanded;
    this.#refresh();
  }

  /** @param {State} state */
  draw(state) {
    this.#state = state;
    this.#pointed = -1;
    this.#refresh();
  }

  #listen() {
    const { smaller, larger, expand } = this.#buttons;
    this.#choice.addEventListener("change", () => (this.view = { ...this.view, zoom: 0 }));
    smaller.addEventListener("click", () => {
      this.view = { ...this.view, zoom: Math.max(0, this.#zoom - 1) };
    });
    larger.addEventListener("click", () => {
      if (larger.ariaDisabled !== "true") this.view = { ...this.view, zoom: this.#zoom + 1 };
    });
    expand.addEventListener("click", () => {
      this.view = { ...this.view, isExpanded: !this.#isExpanded };
    });

    const point = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const variables = this.#shown().map((board) => board.variableAt(clientX, clientY));
      this.#pointed = variables.find((variable) => variable >= 0) ?? -1;
      this.#showDetail();
    };
    this.#area.addEventListener("pointermove", point);
    this.#area.addEventListener("click", point);
    this.#area.addEventListener("pointerleave", ({ pointerType }) => {
      // A finger leaves as soon as it has tapped.
      if (pointerType === "touch") return;
      this.#pointed = -1;
      this.#showDetail();
    });
    this.#area.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#refresh()).observe(this.#area, { box: "border-box" });
  }

  #shown() {
    const { value } = this.#choice;
    if (value === "table") return [];
    return value === "all" ? this.#boards : [this.#boards[Number(value)]];
  }

  #refresh() {
    if (!this.#state) return;
    const shown = new Set(this.#shown());
    const isTable = shown.size === 0;
    const { smaller, larger, expand } = this.#buttons;
    for (const element of [this.#area, this.#detail, this.#legend, smaller, larger]) {
      element.hidden = isTable;
    }
    this.#tableHost.hidden = !isTable;
    expand.ariaPressed = String(this.#isExpanded);
    document.body.classList.toggle("board-expanded", this.#isExpanded);
    if (isTable) return this.#table.draw(this.#state);

    for (const board of this.#boards) board.element.hidden = !shown.has(board);
    this.#area.classList.toggle("several", shown.size > 1);
    this.#showDetail();
    this.#arrange();
    this.#reveal(this.#subject());
    this.#paint();
  }

  /** Sizes the boards, in as many columns as make the least clear of them clearest. */
  #arrange() {
    const boards = this.#shown();
    const gap = GridPanel.#GAP;
    // A scroll bar must not change the sizes that called for it, so it counts as room.
    const { width, height } = this.#area.getBoundingClientRect();
    let best = { clarity: -Infinity, sides: [0] };
    for (let columns = 1; columns <= boards.length; columns++) {
      const rows = Math.ceil(boards.length / columns);
      const [across, down] = [(width + gap) / columns - gap, (height + gap) / rows - gap];
      const sides = boards.map((board) => board.sideWithin(across, down, boards.length > 1));
      const clarities = boards.map(({ isBoolean }, position) =>
        isBoolean ? GridPanel.#BOOLEAN_CLARITY * sides[position] : sides[position],
      );
      const clarity = Math.min(...clarities);
      if (clarity > best.clarity) best = { clarity, sides };
      // No more columns can help once a board has no room for its cells.
      if (across < 2 * gap) break;
    }

    let canGrow = false;
    for (const [position, board] of boards.entries()) {
      const fitted = clamp(best.sides[position], board.leastSide, GridPanel.#LARGEST_FITTED_SIDE);
      const side = Math.round(fitted * GridPanel.#ZOOM_STEP ** this.#zoom);
      board.resize(Math.min(side, GridPanel.#LARGEST_SIDE));
      canGrow ||= side < GridPanel.#LARGEST_SIDE;
    }
    this.#buttons.smaller.ariaDisabled = String(this.#zoom === 0);
    this.#buttons.larger.ariaDisabled = String(!canGrow);
  }

  /** The variable that matters most at this step, or -1. */
  #subject() {
    const { emptied = -1, variable = -1 } = this.#state ?? {};
    return emptied >= 0 ? emptied : variable;
  }

  /**
   * Scrolls a variable's cell to the middle, unless it is in sight.
   * @param {number} variable
   */
  #reveal(variable) {
    const board = this.#shown().find((board) => board.has(variable));
    if (!board) return;
    const [cell, view] = [board.rectangleOf(variable), this.#visible()];
    if (cell.left < view.left || cell.right > view.right) {
      this.#area.scrollLeft += cell.left - view.left - (view.width - cell.width) / 2;
    }
    if (cell.top < view.top || cell.bottom > view.bottom) {
      this.#area.scrollTop += cell.top - view.top - (view.height - cell.height) / 2;
    }
  }

  /** The part of the screen in which boards show. */
  #visible() {
    const { x, y } = this.#area.getBoundingClientRect();
    return new DOMRect(x, y, this.#area.clientWidth, this.#area.clientHeight);
  }

  #paint() {
    if (!this.#state) return;
    // All is measured before anything is drawn, so that the page is laid out once.
    const [boards, view] = [this.#shown(), this.#visible()];
    const ranges = boards.map((board) => board.cellsIn(view));
    for (const [position, board] of boards.entries()) board.draw(this.#state, ranges[position]);
  }

  #showDetail() {
    if (!this.#state) return;
    const objective = this.#tree.recording.objective?.variable ?? -1;
    const variable = [this.#pointed, this.#subject(), objective].find((variable) => variable >= 0);
    this.#detail.replaceChildren(
      variable === undefined
        ? html("p", {}, ["Point at a cell to see all its values."])
        : html("table", {}, [this.#table.row(variable, this.#state)]),
    );
  }

  #makeLegend() {
    const isAllBoolean = this.#boards.every((board) => board.isBoolean);
    const sample = isAllBoolean ? "■" : "5";
    const entries = [
      ["given given-ground", sample, "fixed at the start"],
      ["chosen", sample, "decided"],
      ["forced", sample, "forced"],
      ["narrowed lost", isAllBoolean ? "" : sample, "just pruned"],
    ];
    if (this.#boards.some((board) => board.isBoolean)) {
      entries.push(["", "■", "true"], ["", "•", "false"]);
    }
    const items = entries.map(([kind, sample, meaning]) =>
      html("li", {}, [
        html("span", { class: `swatch ${kind}`, "aria-hidden": "true" }, [sample]),
        meaning,
      ]),
    );
    return html("ul", { class: "legend" }, items);
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {string} label
   */
  static #button(id, text, label) {
    return html("button", { id, title: label, "aria-label": label }, [text]);
  }
}

useBoards((host, tree) => new GridPanel(host, tree));
