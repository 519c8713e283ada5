// What is written in one cell of a board: as much of its values as the room allows.
/* global svg */
/* exported CellWriter, countOf */
"use strict";

/** @typedef {{x: number, y: number, side: number}} CellBox In pixels. */
/** @typedef {{value: bigint, isRemoved: boolean}} Candidate */

/** @param {Runs} runs */
function countOf(runs) {
  return runs.reduce((sum, [first, last]) => sum + last - first + 1n, 0n);
}

/** The cells of a grid share their declared values, so one writer serves them all. */
class CellWriter {
  /** In pixels. Smaller type cannot be read. */
  static #LEAST_FONT = 7;
  static #LARGEST_MARK = 16;
  /** The most values that are shown one by one. More are shown by their bounds. */
  static #MOST_VALUES = 36n;
  /** The most values of a domain that each have a place of their own in the cell. */
  static #MOST_PLACES = 25n;
  /** The part of a cell's side that is kept clear at each edge. */
  static #MARGIN = 0.05;
  static #ruler = document.createElement("canvas").getContext("2d");

  /** @type {Map<string, number>} */
  #widths = new Map();
  /** @type {bigint[]} Empty if the domain is too large to have places. */
  #places = [];
  #widestPlace;
  /** @type {string[] | null} */
  #names;
  /** @type {string[] | null} */
  #shortNames;

  /**
   * @param {Runs} declared
   * @param {string[] | null} names Those of the values from 0 up, unless they are plain numbers.
   */
  constructor(declared, names) {
    if (countOf(declared) <= CellWriter.#MOST_PLACES) this.#places = CellWriter.#listed(declared);
    // Rust prints a text or a letter in quotes, which would only take room.
    this.#names = names?.map((name) => name.replace(/^(["'])(.+)\1$/su, "$2")) ?? null;
    this.#shortNames = this.#names && CellWriter.#shortened(this.#names);
    this.#widestPlace = this.#widest(this.#places);
  }

  /**
   * A cell that has one value, with what it has just lost above that.
   * @param {bigint} value
   * @param {Runs} removed
   * @param {CellBox} box
   * @returns {SVGElement[]}
   */
  single(value, removed, { x, y, side }) {
    const room = side * (1 - 4 * CellWriter.#MARGIN);
    const fontFor = (/** @type {string} */ text) => Math.min(0.62 * side, room / this.#width(text));
    const fits = (/** @type {string} */ text) => fontFor(text) >= CellWriter.#LEAST_FONT;
    const text = [this.#name(value), this.#shortName(value), "…"].find(fits);
    if (text === undefined) return [CellWriter.#dot("only", x + side / 2, y + side / 2, side / 4)];

    const lost = countOf(removed) <= 4n ? CellWriter.#listed(removed) : [];
    const lostText = lost.map((value) => this.#shortName(value)).join(" ");
    const lostFont = Math.min(0.27 * side, room / this.#width(lostText));
    const middle = x + side / 2;
    if (lost.length === 0 || lostFont < CellWriter.#LEAST_FONT) {
      return [CellWriter.#text("only", text, middle, y + side / 2, fontFor(text))];
    }
    return [
      CellWriter.#text("only", text, middle, y + 0.64 * side, fontFor(text)),
      CellWriter.#text("lost", lostText, middle, y + 0.2 * side, lostFont),
    ];
  }

  /**
   * Any other cell, in the first of these forms that can be read.
   * @param {Runs} left
   * @param {Runs} removed
   * @param {CellBox} box
   * @returns {SVGElement[]}
   */
  several(left, removed, box) {
    const candidates = CellWriter.#candidates(left, removed);
    return (
      this.#inPlaces(candidates, box) ??
      this.#packed(candidates, box) ??
      this.#packed(CellWriter.#candidates(left, []), box) ??
      this.#asDots(candidates, box) ??
      this.#asBounds(left, box)
    );
  }

  /**
   * Pencil marks: each value always stands in the same part of its cell.
   * @param {Candidate[]} candidates
   * @param {CellBox} box
   */
  #inPlaces(candidates, box) {
    if (this.#places.length === 0) return null;
    const columns = Math.ceil(Math.sqrt(this.#places.length));
    const rows = Math.ceil(this.#places.length / columns);
    const font = CellWriter.#font(this.#widestPlace, rows, columns, box);
    if (font < CellWriter.#LEAST_FONT) return null;
    return candidates.map((candidate) => {
      const [x, y] = CellWriter.#spot(this.#places.indexOf(candidate.value), rows, columns, box);
      return this.#mark(candidate, x, y, font);
    });
  }

  /**
   * The values in reading order, in the rows and columns that give the largest type.
   * @param {Candidate[]} candidates
   * @param {CellBox} box
   */
  #packed(candidates, box) {
    const hasRoom = CellWriter.#font(0, 1, 1, box) >= CellWriter.#LEAST_FONT;
    if (candidates.length === 0 || !hasRoom) return null;
    const widest = this.#widest(candidates.map(({ value }) => value));
    let best = { font: 0, rows: 0, columns: 0 };
    for (let rows = 1; rows <= candidates.length; rows++) {
      const columns = Math.ceil(candidates.length / rows);
      const font = CellWriter.#font(widest, rows, columns, box);
      if (font > best.font) best = { font, rows, columns };
    }
    if (best.font < CellWriter.#LEAST_FONT) return null;
    return candidates.map((candidate, position) => {
      const [x, y] = CellWriter.#spot(position, best.rows, best.columns, box);
      return this.#mark(candidate, x, y, best.font);
    });
  }

  /**
   * A dot in the place of each pencil mark.
   * @param {Candidate[]} candidates
   * @param {CellBox} box
   */
  #asDots(candidates, box) {
    if (this.#places.length === 0) return null;
    const columns = Math.ceil(Math.sqrt(this.#places.length));
    const rows = Math.ceil(this.#places.length / columns);
    const side = Math.min(4, (0.5 * box.side) / columns);
    // One path for each kind, since a board may have many thousands of dots.
    const paths = { dots: "", "dots lost": "" };
    for (const { value, isRemoved } of candidates) {
      const [x, y] = CellWriter.#spot(this.#places.indexOf(value), rows, columns, box);
      paths[isRemoved ? "dots lost" : "dots"] += CellWriter.#square(x, y, side);
    }
    return Object.entries(paths)
      .filter(([, path]) => path !== "")
      .map(([kind, path]) => svg("path", { class: kind, d: path }));
  }

  /**
   * The least and the greatest value, with dots in place of "to" if some between them are missing.
   * @param {Runs} left
   * @param {CellBox} box
   */
  #asBounds(left, box) {
    if (left.length === 0) return [];
    const [least, greatest] = [left[0][0], left[left.length - 1][1]];
    const lines = [this.#shortName(least), left.length > 1 ? "…" : "to", this.#shortName(greatest)];
    const font = CellWriter.#font(this.#widest([least, greatest]), 3, 1, box);
    if (font < CellWriter.#LEAST_FONT) {
      const [x, y] = CellWriter.#spot(0, 1, 1, box);
      return [CellWriter.#text("bound", "…", x, y, box.side / 2)];
    }
    return lines.map((line, row) => {
      const [x, y] = CellWriter.#spot(row, 3, 1, box);
      return CellWriter.#text("bound", line, x, y, font);
    });
  }

  /**
   * The largest type in which a text fits a part of the cell. It stays well below that of a single
   * value, so that the two are never confused.
   * @param {number} widest The text's width in type of size 1.
   * @param {number} rows
   * @param {number} columns
   * @param {CellBox} box
   */
  static #font(widest, rows, columns, { side }) {
    const room = side * (1 - 2 * CellWriter.#MARGIN);
    const gap = columns > 1 ? 0.3 : 0;
    return Math.min(
      0.36 * side,
      room / rows,
      room / columns / (widest + gap),
      CellWriter.#LARGEST_MARK,
    );
  }

  /**
   * @param {Candidate} candidate
   * @param {number} x
   * @param {number} y
   * @param {number} font
   */
  #mark({ value, isRemoved }, x, y, font) {
    return CellWriter.#text(isRemoved ? "lost" : "mark", this.#shortName(value), x, y, font);
  }

  /** @param {bigint[]} values */
  #widest(values) {
    return Math.max(0, ...values.map((value) => this.#width(this.#shortName(value))));
  }

  /** @param {bigint} value */
  #name(value) {
    return this.#names?.[Number(value)] ?? String(value);
  }

  /** @param {bigint} value */
  #shortName(value) {
    return this.#shortNames?.[Number(value)] ?? String(value);
  }

  /**
   * A text's width in type of size 1.
   * @param {string} text
   */
  #width(text) {
    // The page's digits all have one width, so numbers of one length share a measurement.
    const pattern = text.replace(/\d/g, "0");
    let width = this.#widths.get(pattern);
    const ruler = CellWriter.#ruler;
    if (width === undefined && ruler) {
      ruler.font = "100px system-ui, sans-serif";
      width = ruler.measureText(pattern).width / 100;
      this.#widths.set(pattern, width);
    }
    return width ?? text.length;
  }

  /**
   * Each name, cut to as few letters as tell it from all the others.
   * @param {string[]} names
   */
  static #shortened(names) {
    const segmenter = new Intl.Segmenter();
    const beginnings = names.map((name) =>
      Array.from(segmenter.segment(name), ({ index, segment }) =>
        name.slice(0, index + segment.length),
      ),
    );
    /** @type {Map<string, number>} */
    const uses = new Map();
    for (const start of beginnings.flat()) uses.set(start, (uses.get(start) ?? 0) + 1);
    return names.map((name, position) => {
      const start = beginnings[position].find((start) => uses.get(start) === 1) ?? name;
      // A part of a number would read as another number.
      return /\d/.test(start) ? name : start;
    });
  }

  /**
   * The values that are left and those just removed, ascending. None if they are too many.
   * @param {Runs} left
   * @param {Runs} removed
   * @returns {Candidate[]}
   */
  static #candidates(left, removed) {
    if (countOf(left) + countOf(removed) > CellWriter.#MOST_VALUES) return [];
    const all = [
      ...CellWriter.#listed(left).map((value) => ({ value, isRemoved: false })),
      ...CellWriter.#listed(removed).map((value) => ({ value, isRemoved: true })),
    ];
    return all.sort((one, other) => (one.value < other.value ? -1 : 1));
  }

  /** @param {Runs} runs */
  static #listed(runs) {
    const values = [];
    for (const [first, last] of runs) {
      for (let value = first; value <= last; value++) values.push(value);
    }
    return values;
  }

  /**
   * The middle of a part of the cell.
   * @param {number} position
   * @param {number} rows
   * @param {number} columns
   * @param {CellBox} box
   */
  static #spot(position, rows, columns, { x, y, side }) {
    const margin = side * CellWriter.#MARGIN;
    const room = side - 2 * margin;
    return [
      x + margin + (room * ((position % columns) + 0.5)) / columns,
      y + margin + (room * (Math.floor(position / columns) + 0.5)) / rows,
    ];
  }

  /**
   * @param {string} kind
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} font
   */
  static #text(kind, text, x, y, font) {
    return svg("text", { class: kind, x, y, "font-size": font.toFixed(1) }, [text]);
  }

  /**
   * @param {string} kind
   * @param {number} x
   * @param {number} y
   * @param {number} side
   */
  static #dot(kind, x, y, side) {
    return svg("path", { class: kind, d: CellWriter.#square(x, y, side) });
  }

  /**
   * The path of a square around a point.
   * @param {number} x
   * @param {number} y
   * @param {number} side
   */
  static #square(x, y, side) {
    return `M${x - side / 2} ${y - side / 2}h${side}v${side}h${-side}z`;
  }
}
