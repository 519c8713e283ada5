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

/** @typedef {[square: Square, kind: "given" | "placed" | "forced"]} Queen */

/** The columns and diagonals that queens stand on. */
class Lines {
  #size;
  /** @type {(Square | undefined)[]} */
  #holders;

  /** @param {number} size */
  constructor(size) {
    this.#size = size;
    this.#holders = new Array(5 * size).fill(undefined);
  }

  /** @param {Square} square */
  add(square) {
    for (const line of this.#through(...square)) this.#holders[line] = square;
  }

  /**
   * A queen on each line through a square that has any.
   * @param {Square} square
   */
  attackers(square) {
    return this.#through(...square)
      .map((line) => this.#holders[line])
      .filter((queen) => queen !== undefined);
  }

  /**
   * The columns among these that are attacked in a row.
   * @param {number} row
   * @param {Runs} columns
   */
  attackedAmong(row, columns) {
    /** @type {[number, number][]} */
    const attacked = [];
    for (const [first, last] of columns.map((run) => run.map(Number))) {
      for (let column = first; column <= last; column++) {
        if (!this.#through(row, column).some((line) => this.#holders[line])) continue;
        const latest = attacked.at(-1);
        if (latest?.[1] === column - 1) latest[1] = column;
        else attacked.push([column, column]);
      }
    }
    return attacked;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #through(row, column) {
    return [column, this.#size + row + column, 4 * this.#size + row - column];
  }
}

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
      svg("path", { class: "unstruck", d: this.#unstruck(state, queens) }),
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
      marks.push(BoardPanel.#line("attack", [otherRow, Number(other)], [row, column]));
    }
    const unnoticed = this.#unnoticedAttacks(state, queens);
    for (const [from, to] of unnoticed) marks.push(BoardPanel.#line("unnoticed", from, to));
    if (column >= 0)
      marks.push(svg("rect", { class: "tried", x: column, y: row, width: 1, height: 1 }));
    for (const [square, kind] of queens) {
      const isAttacked = square[0] === row && attackers.length > 0;
      marks.push(this.#queen(square, isAttacked ? `${kind} attacked` : kind));
    }
    this.#marks.replaceChildren(...marks);
    const squares = queens.map(([square]) => `(${square})`).join(", ");
    this.#board.ariaLabel = squares ? `A board with queens at ${squares}` : "A board with no queen";

    if (unnoticed.length === 0) return {};
    const [[from, to]] = unnoticed;
    return { caution: `Doomed: (${from}) attacks the given (${to}), unnoticed until row ${to[0]}` };
  }

  /**
   * Attacks on queens that no decision has placed yet, which the search may not have looked at.
   * @param {State} state
   * @param {Queen[]} queens
   */
  #unnoticedAttacks(state, queens) {
    const lines = new Lines(this.#settings.size);
    const squares = queens.map(([square]) => square);
    for (const square of squares) if (state.assigned.has(square[0])) lines.add(square);
    /** @type {[Square, Square][]} */
    const attacks = [];
    for (const square of squares.filter(([row]) => !state.assigned.has(row))) {
      for (const attacker of lines.attackers(square)) attacks.push([attacker, square]);
      lines.add(square);
    }
    return attacks;
  }

  /**
   * A path for the attacked squares that are left. Striking stops at a failure, and starts for a
   * given queen only when the search comes to its row.
   * @param {State} state
   * @param {Queen[]} queens
   */
  #unstruck(state, queens) {
    const { size, strikes, given } = this.#settings;
    if (!strikes || (state.outcome !== "failure" && given.length === 0)) return "";
    const lines = new Lines(size);
    for (const [square] of queens) lines.add(square);
    const taken = new Set(queens.map(([[row]]) => row));
    const paths = state.domains.map((left, row) =>
      taken.has(row) ? "" : this.#strokes(row, lines.attackedAmong(row, left), 0.16),
    );
    return paths.join("");
  }

  /**
   * @param {State} state
   * @returns {Queen[]}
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
   * @param {(bigint | number)[][]} runs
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
      [strikes, "attacked, not yet struck", svg("path", { class: "unstruck", d: cross(0.2) })],
      [strikes, "row wiped out", svg("rect", { class: "wiped", y: 0.2, width: 1, height: 0.6 })],
      [!strikes, "attack", svg("path", { class: "attack", d: "M0 0l1 1" })],
      [
        forces || given.length > 0,
        "attack on a later queen",
        svg("path", { class: "unnoticed", d: "M0 0l1 1" }),
      ],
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

  /**
   * @param {string} kind
   * @param {Square} from
   * @param {Square} to
   */
  static #line(kind, from, to) {
    const [y1, x1, y2, x2] = [...from, ...to].map((it) => it + 0.5);
    return svg("line", { class: kind, x1, y1, x2, y2 });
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
