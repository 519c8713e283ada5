// Zooming and panning. Each axis stops shrinking once the tree fits along it, so that a tree
// thousands of nodes wide keeps its height.
/* global Layout */
/* exported Camera, clamp */
"use strict";

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

class Camera {
  static #CLOSEST = 3;
  /** How far a small tree is enlarged to fit. */
  static #CLOSEST_FIT = 1.5;
  static #MARGIN = 12;
  /** The room that a node takes above and below its centre. */
  static #ABOVE = 28;
  static #BELOW = 52;

  width = 0;
  height = 0;
  /** Whether it keeps the whole tree in view, whatever that becomes. */
  isFitted = true;
  zoom = 1;
  /** Where the left edge of the tree and the centre of its root are on the screen. */
  left = 0;
  top = 0;
  /** Pixels for each unit of the layout, and for each level. */
  scale = 1;
  pitch = Layout.PITCH;
  /** What remains of a smooth pan. */
  #drift = { x: 0, y: 0 };
  #layout;

  /** @param {Layout} layout */
  constructor(layout) {
    this.#layout = layout;
  }

  /** The size of the nodes that have room, where 1 is full size. */
  get nodeScale() {
    return Math.min(Math.max(1, this.zoom), (1.1 * this.pitch) / Layout.PITCH);
  }

  /**
   * A node slides along its slot to stay on the screen, so the ancestors are always in sight.
   * @param {number} node
   */
  x(node) {
    const { left, width, ownWidth, centre } = this.#layout;
    const slot = width[node] * this.scale;
    const half = Math.min(slot, ownWidth[node] * this.nodeScale) / 2;
    const from = this.left + left[node] * this.scale;
    const inset = Math.min(this.width / 2, half + Camera.#MARGIN);
    const onScreen = clamp(this.left + centre[node] * this.scale, inset, this.width - inset);
    return clamp(onScreen, from + half, from + slot - half);
  }

  /** @param {number} node */
  y(node) {
    return this.top + this.#layout.tree.depth[node] * this.pitch;
  }

  /** Follows a change of the layout, the zoom or the screen. */
  update() {
    const { width, levels } = this.#layout;
    const fitAcross = Math.max(1, this.width - 2 * Camera.#MARGIN) / width[0];
    const ends = Camera.#ABOVE + Camera.#BELOW;
    const fitDown = Math.max(1, this.height - ends) / (levels * Layout.PITCH || 1);
    const fitEnlarged = this.height / (levels * Layout.PITCH + ends);
    const farthest = Math.min(
      fitAcross,
      fitEnlarged > 1 ? fitEnlarged : fitDown,
      Camera.#CLOSEST_FIT,
    );

    this.zoom = this.isFitted ? farthest : clamp(this.zoom, Math.min(1, farthest), Camera.#CLOSEST);
    this.scale = Math.max(this.zoom, Math.min(1, fitAcross));
    this.pitch = Layout.PITCH * Math.max(this.zoom, Math.min(1, fitDown));
    const across = width[0] * this.scale;
    const top = Camera.#ABOVE * Math.max(1, this.zoom);
    if (this.isFitted) {
      [this.left, this.top] = [(this.width - across) / 2, top];
      this.#drift = { x: 0, y: 0 };
    }
    // Some of the tree always stays in view.
    this.left = clamp(this.left, 0.3 * this.width - across, 0.7 * this.width);
    this.top = clamp(
      this.top,
      Math.min(top, this.height / 2 - levels * this.pitch),
      this.height / 2,
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    this.isFitted = false;
    this.#drift = { x: 0, y: 0 };
    this.left += x;
    this.top += y;
    this.update();
  }

  /**
   * Zooms about a point of the screen.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoomBy(factor, x, y) {
    const [across, down] = [(x - this.left) / this.scale, (y - this.top) / this.pitch];
    const wanted = this.zoom * factor;
    [this.isFitted, this.zoom] = [false, wanted];
    this.update();
    this.panBy(x - across * this.scale - this.left, y - down * this.pitch - this.top);
    this.isFitted = this.zoom > wanted;
    this.update();
  }

  /**
   * Changes the layout while a node, or else its nearest ancestor, stays where it is.
   * @param {number} node
   * @param {() => void} change
   */
  holding(node, change) {
    const layout = this.#layout;
    let held = node;
    while (held > 0 && !layout.isShown[held]) held = layout.tree.parent[held];
    const [x, left, width] = [this.x(held), layout.left[held], layout.width[held]];
    change();
    layout.update();
    this.update();
    this.left =
      width === layout.width[held]
        ? this.left + (left - layout.left[held]) * this.scale
        : x - layout.centre[held] * this.scale;
    this.update();
  }

  /**
   * Starts a pan that brings a node well into view, if it is not.
   * @param {number} node
   */
  reveal(node) {
    if (this.isFitted) return;
    const layout = this.#layout;
    const from = this.left + layout.left[node] * this.scale;
    const to = from + layout.width[node] * this.scale;
    const [near, far] = [0.15 * this.width, 0.85 * this.width];
    const isInView = to - from < far - near ? near <= from && to <= far : from < far && near < to;
    const middle = to - from < far - near ? (from + to) / 2 : from + 0.3 * this.width;
    const y = this.y(node);
    const lowest = this.height - Camera.#BELOW * this.nodeScale;
    const withRootInView = Camera.#ABOVE * this.nodeScale + y - this.top;
    const highest = withRootInView <= lowest ? withRootInView : Math.min(lowest, this.height / 2);
    this.#drift = {
      x: isInView ? 0 : this.width / 2 - middle,
      y: clamp(y, highest, lowest) - y,
    };
    const isFar = Math.hypot(this.#drift.x, this.#drift.y) > this.width;
    if (isFar || matchMedia("(prefers-reduced-motion)").matches) {
      this.panBy(this.#drift.x, this.#drift.y);
    }
  }

  /** Makes one frame's part of a smooth pan. Returns whether there is more. */
  glide() {
    const { x, y } = this.#drift;
    if (x === 0 && y === 0) return false;
    const part = Math.hypot(x, y) < 2 ? 1 : 0.3;
    this.panBy(x * part, y * part);
    this.#drift = { x: x * (1 - part), y: y * (1 - part) };
    return true;
  }
}
