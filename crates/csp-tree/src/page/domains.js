// The panel for any model: each variable's values, and what the selected step removed.
/* global breakable, grouped, html, without */
/* exported DomainTable */
"use strict";

class DomainTable {
  /** With more variables, those that the step changed come first, and the rest are found by name. */
  static #MOST_ROWS = 100;
  /** A larger domain is shown as runs. */
  static #MOST_VALUES = 24n;
  /** Of those left, and of those removed. */
  static #MOST_RUNS = 24;
  static #KEY = {
    left: "left",
    chosen: "decided",
    removed: "removed by this step",
    earlier: "removed earlier",
  };

  #list = html("div", { class: "domains", tabindex: 0, role: "group", "aria-label": "Domains" });
  #filter = html("input", {
    type: "search",
    placeholder: "Find a variable",
    "aria-label": "Find a variable",
  });
  /** @type {State | null} */
  #state = null;
  #tree;

  /**
   * @param {HTMLElement} host
   * @param {SearchTree} tree
   */
  constructor(host, tree) {
    this.#tree = tree;
    const key = Object.entries(DomainTable.#KEY).map(([kind, meaning]) =>
      html("li", {}, [
        html("span", { class: `value ${kind}`, "aria-hidden": "true" }, ["5"]),
        meaning,
      ]),
    );
    this.#filter.hidden = tree.names.length <= DomainTable.#MOST_ROWS;
    this.#filter.addEventListener("input", () => this.#state && this.draw(this.#state));
    host.append(this.#filter, this.#list, html("ul", { class: "legend" }, key));
  }

  /** @param {State} state */
  draw(state) {
    this.#state = state;
    const variables = this.#inOrder(state);
    const rows = variables
      .slice(0, DomainTable.#MOST_ROWS)
      .map((variable) => this.row(variable, state));
    const more = variables.length - rows.length;
    const remarks =
      more > 0
        ? [`${grouped(more)} more: find them by name.`]
        : rows.length
          ? []
          : ["No variables."];
    this.#list.replaceChildren(
      html("table", {}, rows),
      ...remarks.map((it) => html("p", {}, [it])),
    );

    const focus = this.#list.querySelector(".emptied") ?? this.#list.querySelector(".decided");
    if (focus) {
      const [row, list] = [focus.getBoundingClientRect(), this.#list.getBoundingClientRect()];
      this.#list.scrollTop +=
        Math.min(0, row.top - list.top) || Math.max(0, row.bottom - list.bottom);
    }
  }

  /** @param {State} state */
  #inOrder(state) {
    const { names } = this.#tree;
    if (this.#filter.hidden) return [...names.keys()];
    const wanted = this.#filter.value.trim().toLowerCase();
    const objective = this.#tree.recording.objective?.variable ?? -1;
    const first = [state.variable, state.emptied, objective, ...state.removed.keys()];
    const all = new Set([...first, ...names.keys()]);
    return [...all].filter((variable) => names[variable]?.toLowerCase().includes(wanted));
  }

  /**
   * @param {number} variable
   * @param {State} state
   */
  row(variable, state) {
    const [left, removed] = [state.domains[variable], state.removed.get(variable) ?? []];
    const initial = state.initial[variable];
    const isSmall =
      initial.reduce((sum, [first, last]) => sum + last - first + 1n, 0n) <=
      DomainTable.#MOST_VALUES;
    const kinds = Object.entries({
      [state.assigned.has(variable) ? "chosen" : "left"]: left,
      removed,
      earlier: isSmall ? without(without(initial, left), removed) : [],
    });
    const pieces = kinds.flatMap(([kind, runs]) =>
      (isSmall ? DomainTable.#oneByOne(runs) : runs.slice(0, DomainTable.#MOST_RUNS)).map(
        (run) => ({ kind, run }),
      ),
    );
    pieces.sort((one, other) => (one.run[0] < other.run[0] ? -1 : 1));

    /** @type {HTMLElement[]} */
    const cells = pieces.map(({ kind, run: [first, last] }) => {
      const ends = (first === last ? [first] : [first, last]).map((it) =>
        this.#tree.valueName(variable, it),
      );
      return html(
        kind === "removed" || kind === "earlier" ? "del" : "span",
        { class: `value ${kind}` },
        ends.flatMap((end, at) => [...(at ? ["..", html("wbr")] : []), ...breakable(end)]),
      );
    });
    const more = left.length + removed.length - pieces.length;
    if (more > 0) cells.push(html("span", {}, [`and ${grouped(more)} more runs`]));
    if (left.length === 0) cells.push(html("em", {}, ["none left"]));

    const row = html("tr", {}, [
      html("th", { scope: "row" }, breakable(this.#tree.names[variable])),
      html("td", {}, cells),
    ]);
    row.classList.toggle("decided", variable === state.variable);
    row.classList.toggle("narrowed", removed.length > 0);
    row.classList.toggle("emptied", left.length === 0);
    return row;
  }

  /** @param {Runs} runs */
  static #oneByOne(runs) {
    /** @type {Runs} */
    const single = [];
    for (const [first, last] of runs) {
      for (let value = first; value <= last; value++) single.push([value, value]);
    }
    return single;
  }
}
