// The page's panel for N-Queens. Its unit is a square, and a variable is a row.
/* global html, svg, usePanel, without */
"use strict";

/** @typedef {[row: number, column: number]} Square */

/**
 * @typedef {object} BoardSettings
 * @property {number} size
 * @property {Square[]} given
 * @property {Square[]} blocked
 * @property {boolean} strikes Whether the search strikes out attacked squares.
 * @property {boolean} forces Whether it goes on from rows that have one square left.
 */

class BoardPanel {
  /** On a larger board the squares are too small for crosses, so runs of them are bars. */
  static #LARGEST_IN_DETAIL = 40;
  static #CROWN =
    "M.26 .72L.15 .32 .37 .52 .5 .21 .63 .52 .85 .32 .74 .72zM.25 .76h.5v.09h-.5z" +
    "M.15 .24a.06 .06 0 1 1-.001 0zM.5 .13a.06 .06 0 1 1-.001 0zM.85 .24a.06 .06 0 1 1-.001 0z";

  #marks = svg("g");
  #settings;
  #isLarge;
  #board;

  /**
   * @param {HTMLElement} host
   * @param {BoardSettings} settings
   */
  constructor(host, settings) {
    const { size, blocked } = settings;
    this.#settings = settings;
    this.#isLarge = size > BoardPanel.#LARGEST_IN_DETAIL;
    const margin = Math.max(size, 4) / 16;
    const side = size + 1.1 * margin;
    const attributes = {
      id: "board",
      class: this.#isLarge ? "board large" : "board",
      role: "img",
      viewBox: `${-margin} ${-margin} ${side} ${side}`,
    };
    const lines = Array.from({ length: size }, (_, line) => line);
    const dark = this.#isLarge
      ? []
      : lines.flatMap((row) => lines.filter((it) => (row + it) % 2).map((it) => [row, it]));
    this.#board = svg("svg", attributes, [
      svg("rect", { class: "light", width: size, height: size }),
      svg("path", { class: "dark", d: BoardPanel.#filled(dark) }),
      ...lines.flatMap((line) => this.#numbers(line, margin)),
      this.#marks,
      svg("path", { class: "blocked", d: BoardPanel.#filled(blocked) }),
    ]);
    host.append(this.#board, this.#legend());
  }

  /** @param {State} state */
  draw(state) {
    const { size } = this.#settings;
    const queens = this.#queens(state);
    const [earlier, now] = this.#struckOut(state);
    const marks = [
      svg("path", { class: "struck", d: earlier }),
      svg("path", { class: "struck-now", d: now }),
    ];
    const row = state.variable;
    const column = Number(state.assigned.get(row));
    const wiped = state.emptied;
    if (wiped >= 0) marks.push(svg("rect", { class: "wiped", y: wiped, width: size, height: 1 }));

    const attackers = [...state.assigned].filter(([otherRow, other]) => {
      const across = Math.abs(Number(other) - column);
      return otherRow !== row && (across === 0 || across === Math.abs(otherRow - row));
    });
    for (const [otherRow, other] of attackers) {
      const [x1, y1, x2, y2] = [Number(other), otherRow, column, row].map((it) => it + 0.5);
      marks.push(svg("line", { class: "attack", x1, y1, x2, y2 }));
    }
    if (column >= 0)
      marks.push(svg("rect", { class: "tried", x: column, y: row, width: 1, height: 1 }));
    for (const [square, kind] of queens) {
      const isAttacked = square[0] === row && attackers.length > 0;
      marks.push(this.#queen(square, isAttacked ? `${kind} attacked` : kind));
    }
    this.#marks.replaceChildren(...marks);
    const squares = queens.map(([square]) => `(${square})`).join(", ");
    this.#board.ariaLabel = squares ? `A board with queens at ${squares}` : "A board with no queen";
  }

  /**
   * @param {State} state
   * @returns {[Square, string][]}
   */
  #queens(state) {
    const given = new Map(this.#settings.given);
    return state.domains.flatMap((left, row) => {
      const isForced = this.#settings.forces && left.length === 1 && left[0][0] === left[0][1];
      const column = given.get(row) ?? state.assigned.get(row) ?? (isForced ? left[0][0] : null);
      const kind = given.has(row) ? "given" : state.assigned.has(row) ? "placed" : "forced";
      return column === null ? [] : [[[row, Number(column)], kind]];
    });
  }

  /**
   * Paths for the squares struck out before this step, and by it. A row that has been given its
   * queen needs none.
   * @param {State} state
   */
  #struckOut(state) {
    let [earlier, now] = ["", ""];
    for (const [row, left] of state.domains.entries()) {
      if (state.assigned.has(row)) continue;
      const removed = state.removed.get(row) ?? [];
      earlier += this.#strokes(row, without(without(state.initial[row], left), removed), 0.16);
      now += this.#strokes(row, removed, 0.22);
    }
    return [earlier, now];
  }

  /**
   * @param {number} row
   * @param {Runs} runs
   * @param {number} arm Half the width of a cross.
   */
  #strokes(row, runs, arm) {
    let path = "";
    for (const run of runs) {
      const [first, last] = run.map(Number);
      if (this.#isLarge) {
        path += `M${first} ${row + 0.5}H${last + 1}`;
        continue;
      }
      for (let column = first; column <= last; column++) {
        const [x, y, span] = [column + 0.5 - arm, row + 0.5 - arm, 2 * arm];
        path += `M${x} ${y}l${span} ${span}m0 ${-span}l${-span} ${span}`;
      }
    }
    return path;
  }

  /**
   * @param {Square} square
   * @param {string} kind
   */
  #queen([row, column], kind) {
    const attributes = { class: `queen ${kind}`, transform: `translate(${column} ${row})` };
    const radius = Math.max(0.5, this.#settings.size / 150);
    const piece = this.#isLarge
      ? svg("circle", { cx: 0.5, cy: 0.5, r: radius })
      : svg("path", { d: BoardPanel.#CROWN });
    const ring = svg("circle", { class: "given-ring", cx: 0.5, cy: 0.5, r: 0.95 * radius });
    if (!kind.startsWith("given")) return svg("g", attributes, [piece]);
    piece.setAttribute("transform", "translate(.12 .1) scale(.76)");
    return svg("g", attributes, [ring, piece]);
  }

  /**
   * The number of a row and of a column, on as many lines as have room.
   * @param {number} line
   * @param {number} margin
   */
  #numbers(line, margin) {
    const { size } = this.#settings;
    if (line % ([1, 5, 10, 50, 100].find((every) => size <= 16 * every) ?? 500)) return [];
    // Browsers round very small type, so it is set large and scaled down.
    const scale = (margin * (size > 100 ? 0.4 : 0.6)) / 16;
    const places = [`${-margin / 2} ${line + 0.5}`, `${line + 0.5} ${-margin / 2}`];
    return places.map((place) =>
      svg("text", { transform: `translate(${place}) scale(${scale})`, "font-size": 16 }, [
        String(line),
      ]),
    );
  }

  #legend() {
    const { given, blocked, strikes, forces } = this.#settings;
    /** @param {number} arm */
    const cross = (arm) => this.#strokes(0, [[0n, 0n]], arm);
    /** @type {[boolean, string, SVGElement][]} */
    const entries = [
      [strikes, "struck out earlier", svg("path", { class: "struck", d: cross(0.2) })],
      [strikes, "by this step", svg("path", { class: "struck-now", d: cross(0.26) })],
      [strikes, "row wiped out", svg("rect", { class: "wiped", y: 0.2, width: 1, height: 0.6 })],
      [!strikes, "attack", svg("path", { class: "attack", d: "M0 0l1 1" })],
      [forces, "forced", this.#queen([0, 0], "forced")],
      [given.length > 0, "given", this.#queen([0, 0], "given")],
      [
        blocked.length > 0,
        "blocked",
        svg("path", { class: "blocked", d: BoardPanel.#filled([[0, 0]]) }),
      ],
    ];
    const items = entries
      .filter(([isUsed]) => isUsed)
      .map(([, meaning, mark]) => {
        const square = svg("rect", { class: "light", width: 1, height: 1 });
        const attributes = { class: this.#isLarge ? "board large" : "board", viewBox: "0 0 1 1" };
        return html("li", {}, [svg("svg", attributes, [square, mark]), meaning]);
      });
    return html("ul", { class: "legend" }, items);
  }

  /** @param {number[][]} squares */
  static #filled(squares) {
    return squares.map(([row, column]) => `M${column} ${row}h1v1h-1z`).join("");
  }
}

usePanel((host, settings) => {
  const panel = new BoardPanel(host, JSON.parse(settings));
  return (state) => panel.draw(state);
});
