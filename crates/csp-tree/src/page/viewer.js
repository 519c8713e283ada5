// The selected node: where it is in the tree, and what is said of it.
/* global Camera, DomainTable, Drawing, Layout, Replay, breakable, byId, clamp, grouped, html, part */
/* global showClause */
/* exported Viewer, useBoards, usePanel */
"use strict";

/** @typedef {(state: State) => {caution?: string} | void} DrawPanel */
/** @typedef {(host: HTMLElement, settings: string) => DrawPanel} PanelMaker */
/** @typedef {{shown: string, zoom: number, isExpanded: boolean}} PanelView */
/** @typedef {{draw: DrawPanel, view?: PanelView}} Panel */

/**
 * @typedef {object} View All that the reader has chosen to see.
 * @property {Pick<Layout, "selected" | "foldsFailed" | "hidesAhead">} layout
 * @property {[node: number, isFolded: boolean][]} choices
 * @property {Pick<Camera, "isFitted" | "zoom" | "left" | "top">} camera
 * @property {PanelView} [panel]
 */

/** @type {(host: HTMLElement, tree: SearchTree) => Panel} */
let makePanel = (host, tree) => new DomainTable(host, tree);

/**
 * Puts a puzzle's own panel in place of the table of domains.
 * @param {PanelMaker} maker
 */
function usePanel(maker) {
  makePanel = (host, tree) => ({ draw: maker(host, tree.recording.settings ?? "") });
}

/**
 * Puts the boards of a model's grids there.
 * @param {typeof makePanel} maker
 */
function useBoards(maker) {
  makePanel = maker;
}

class Viewer {
  static #READABLE_ZOOM = 0.7;
  static #LONGEST_PATH = 40;
  /** A longer verdict is set in plain, small type. */
  static #LONGEST_HEADLINE = 120;

  /** @type {Drawing | null} */
  #drawing = null;
  #isFrameAsked = false;
  /** Until the reader moves the view, selecting a node may zoom in. */
  #mayZoomIn = true;
  #replay;
  #panel;

  /** @param {SearchTree} tree */
  constructor(tree) {
    this.tree = tree;
    this.layout = new Layout(tree);
    this.camera = new Camera(this.layout);
    this.#replay = new Replay(tree);
    this.#panel = makePanel(part("panel"), tree);
    this.layout.update();
    this.#describe();
    this.resize();
  }

  get selected() {
    return this.layout.selected;
  }

  /** @returns {View} */
  get view() {
    const { selected, foldsFailed, hidesAhead, choices } = this.layout;
    const { isFitted, zoom, left, top } = this.camera;
    return {
      layout: { selected, foldsFailed, hidesAhead },
      choices: [...choices],
      camera: { isFitted, zoom, left, top },
      panel: this.#panel.view,
    };
  }

  set view({ layout, choices, camera, panel }) {
    if (panel) this.#panel.view = panel;
    this.rearrange(() => Object.assign(this.layout, layout, { choices: new Map(choices) }));
    Object.assign(this.camera, camera);
    this.camera.update();
    this.camera.reveal(this.selected);
  }

  resize() {
    const { width, height } = byId("tree", SVGSVGElement).getBoundingClientRect();
    if (width === this.camera.width && height === this.camera.height) return;
    Object.assign(this.camera, { width, height });
    this.camera.update();
    this.camera.reveal(this.selected);
    this.#describe();
    this.#redraw();
  }

  /**
   * Selects a node, if there is one of this number, and brings it into view.
   * @param {number} node
   */
  go(node) {
    if (!(node >= 0 && node < this.tree.size) || node === this.selected) return;
    this.rearrange(() => (this.layout.selected = node), node);
    this.#approach();
    this.camera.reveal(node);
  }

  #approach() {
    const { camera, selected } = this;
    if (this.#mayZoomIn && camera.zoom < Viewer.#READABLE_ZOOM) {
      camera.zoomBy(1 / camera.zoom, camera.x(selected), camera.y(selected));
    }
  }

  /**
   * Changes what is selected or shown, while a node keeps its place on the screen.
   * @param {() => void} change
   */
  rearrange(change, held = this.selected) {
    this.camera.holding(held, change);
    this.#describe();
    this.#redraw();
  }

  /**
   * Selects and unfolds a node, or folds it if it is selected and unfolded already.
   * @param {number} node
   */
  toggle(node) {
    const { layout } = this;
    const isFolded = layout.isFolded(node);
    this.rearrange(() => {
      if (isFolded || node === layout.selected) layout.choices.set(node, !isFolded);
      layout.selected = node;
    }, node);
    this.#approach();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    return this.#drawing?.nodeAt(x, y) ?? -1;
  }

  /** @param {(camera: Camera) => void} move */
  look(move) {
    this.#mayZoomIn = false;
    move(this.camera);
    this.camera.update();
    this.#redraw();
  }

  /**
   * Zooms about the selected node, or the point of the screen that is nearest to it.
   * @param {number} factor
   */
  zoom(factor) {
    const { camera, selected } = this;
    const [x, y] = [
      clamp(camera.x(selected), 0, camera.width),
      clamp(camera.y(selected), 0, camera.height),
    ];
    this.look(() => camera.zoomBy(factor, x, y));
  }

  #redraw() {
    if (this.#isFrameAsked) return;
    this.#isFrameAsked = true;
    requestAnimationFrame(() => {
      this.#isFrameAsked = false;
      if (this.camera.glide()) this.#redraw();
      this.#drawing = new Drawing(this.layout, this.camera);
      byId("tree", SVGSVGElement).replaceChildren(...this.#drawing.elements());
    });
  }

  #describe() {
    const { tree, selected } = this;
    const state = this.#replay.stateAt(selected);
    for (const [name, before] of Object.entries(tree.before)) {
      part(name).textContent = grouped(before[selected + 1]);
      part(`all-${name}`).textContent = grouped(before[tree.size]);
    }
    // The totals and an optimisation's outcome would give away what is hidden.
    document.body.classList.toggle("no-spoilers", this.layout.horizon < tree.size);
    part("best").textContent = tree.best(selected) || "none";
    part("step").replaceChildren(...breakable(tree.step(selected)));
    part("asserted").hidden = !tree.isAsserted(selected);
    // The verdict comes first, since the panel gets the room that it leaves.
    this.#showVerdict(this.#verdict(), tree.isAlreadyFound(selected) ? "repeat" : state.outcome);
    showClause(tree.clause(selected));
    const caution = this.#panel.draw(state)?.caution;
    if (caution && state.outcome === "open") this.#showVerdict(caution, "caution");
    byId("timeline", HTMLInputElement).value = String(selected);
    const isSpent = {
      start: selected === 0,
      back: selected === 0,
      forward: selected === tree.size - 1,
      "previous-solution": tree.before.solutions[selected] === 0,
      "next-solution": tree.before.solutions[selected + 1] === tree.before.solutions[tree.size],
    };
    for (const [id, is] of Object.entries(isSpent)) part(id).ariaDisabled = String(is);
    this.#showPath();
  }

  /**
   * @param {string} text
   * @param {Outcome | "caution" | "repeat"} kind
   */
  #showVerdict(text, kind) {
    part("verdict").replaceChildren(...breakable(text));
    part("verdict").className = text.length > Viewer.#LONGEST_HEADLINE ? `${kind} long` : kind;
  }

  #verdict() {
    const { tree, selected } = this;
    if (tree.outcome(selected) === "failure") return tree.failure(selected);
    if (tree.outcome(selected) === "solution") {
      const { objective } = tree.recording;
      const value = objective ? `: ${objective.name} = ${tree.best(selected)}` : "";
      return `Solution ${grouped(tree.before.solutions[selected + 1])}${value}`;
    }
    const next = tree.nodesBelow(selected) > 0 ? tree.subject(selected + 1) : "";
    if (next) return `No failure so far. Next to decide: ${next}`;
    return tree.isUnfinished(selected)
      ? "Unfinished: nothing below this node was recorded"
      : "No failure so far";
  }

  #showPath() {
    const { tree } = this;
    const buttons = [];
    let node = tree.parent[this.selected];
    for (; node >= 0 && buttons.length < Viewer.#LONGEST_PATH; node = tree.parent[node]) {
      buttons.push(html("button", { value: node }, [tree.step(node)]));
    }
    const path = part("path");
    path.replaceChildren(node >= 0 ? "…" : "", ...buttons.reverse());
    path.scrollLeft = path.scrollWidth;
  }
}
