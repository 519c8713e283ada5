// The controls, and what they do.
/* global SearchTree, Viewer, breakable, byId, part, remember, watchGestures, watchKeys */
"use strict";

/** Steps by the clock. */
class Player {
  #frame = 0;
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
  }

  toggle() {
    if (this.#frame) return this.pause();
    const viewer = this.#viewer;
    const last = viewer.tree.size - 1;
    let due = viewer.selected === last ? 0 : 1;
    let then = performance.now();
    if (viewer.selected === last) viewer.go(0);
    const tick = () => {
      // A hidden tab gets no frames, and should not leap ahead when it is shown again.
      const seconds = Math.min(0.25, (performance.now() - then) / 1000);
      then = performance.now();
      due += seconds * Number(byId("speed", HTMLSelectElement).value);
      viewer.go(Math.min(last, viewer.selected + Math.floor(due)));
      due %= 1;
      this.#frame = requestAnimationFrame(tick);
      if (viewer.selected === last) this.pause();
    };
    this.#frame = requestAnimationFrame(tick);
    this.#show("Pause", "off");
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#show("Play", "polite");
  }

  /**
   * @param {string} label
   * @param {string} announcements A screen reader could not keep up with play.
   */
  #show(label, announcements) {
    part("play").textContent = label;
    part("status").ariaLive = announcements;
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/**
 * @param {Viewer} viewer
 * @param {Player} player
 * @param {(node: number) => void} go
 * @returns {{button?: string, keys: string[], act: () => void}[]}
 */
function commands(viewer, player, go) {
  const { tree } = viewer;
  /**
   * @param {number} x
   * @param {number} y
   */
  const pan = (x, y) => () => viewer.look((camera) => camera.panBy(80 * x, 80 * y));
  /** @param {1 | -1} direction */
  const toSolution = (direction) => () => go(tree.solutionFrom(viewer.selected, direction));
  return [
    { button: "forward", keys: ["arrowright", "pagedown"], act: () => go(viewer.selected + 1) },
    { button: "back", keys: ["arrowleft", "pageup"], act: () => go(viewer.selected - 1) },
    { button: "play", keys: [" "], act: () => player.toggle() },
    { button: "next-solution", keys: ["n"], act: toSolution(1) },
    { button: "previous-solution", keys: ["p"], act: toSolution(-1) },
    { keys: ["arrowup"], act: () => go(tree.parent[viewer.selected]) },
    { keys: ["arrowdown"], act: () => go(tree.end[viewer.selected]) },
    { button: "start", keys: ["home"], act: () => go(0) },
    { keys: ["end"], act: () => go(tree.size - 1) },
    { keys: ["enter"], act: () => viewer.toggle(viewer.selected) },
    { button: "zoom-in", keys: ["+", "="], act: () => viewer.zoom(1.6) },
    { button: "zoom-out", keys: ["-"], act: () => viewer.zoom(1 / 1.6) },
    { button: "fit", keys: ["f"], act: () => viewer.look((camera) => (camera.isFitted = true)) },
    { keys: ["shift arrowleft"], act: pan(1, 0) },
    { keys: ["shift arrowright"], act: pan(-1, 0) },
    { keys: ["shift arrowup"], act: pan(0, 1) },
    { keys: ["shift arrowdown"], act: pan(0, -1) },
    { button: "theme", keys: [], act: switchTheme },
    { button: "help", keys: ["?"], act: () => byId("keys", HTMLDialogElement).showModal() },
  ];
}

/** @param {Viewer} viewer */
function connect(viewer) {
  const { layout } = viewer;
  const player = new Player(viewer);
  /** @param {number} node */
  const go = (node) => {
    player.pause();
    viewer.go(node);
  };

  const all = commands(viewer, player, go);
  for (const { button, act } of all) if (button) part(button).addEventListener("click", act);
  watchKeys((key) => all.find(({ keys }) => keys.includes(key))?.act);
  part("path").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) go(Number(target.value));
  });

  const timeline = byId("timeline", HTMLInputElement);
  timeline.max = String(viewer.tree.size - 1);
  timeline.addEventListener("input", () => go(timeline.valueAsNumber));
  const [foldFailed, grow] = ["fold-failed", "grow"].map((id) => byId(id, HTMLInputElement));
  foldFailed.addEventListener("change", () => {
    layout.choices.clear();
    viewer.rearrange(() => (layout.foldsFailed = foldFailed.checked));
  });
  grow.addEventListener("change", () => viewer.rearrange(() => (layout.hidesAhead = grow.checked)));

  watchGestures(byId("tree", SVGSVGElement), {
    pan: (x, y) => viewer.look((camera) => camera.panBy(x, y)),
    zoom: (factor, x, y) => viewer.look((camera) => camera.zoomBy(factor, x, y)),
    tap: (x, y) => {
      const node = viewer.nodeAt(x, y);
      if (node < 0) return;
      player.pause();
      viewer.toggle(node);
    },
  });
  new ResizeObserver(() => viewer.resize()).observe(part("viewport"));

  const followAddress = () => /^#\d+$/.test(location.hash) && go(Number(location.hash.slice(1)));
  addEventListener("hashchange", followAddress);
  if (!remember(viewer)) followAddress();
  foldFailed.checked = layout.foldsFailed;
  grow.checked = layout.hidesAhead;
}

// By then a panel's script has run.
addEventListener("DOMContentLoaded", () => {
  /** @type {Recording} */
  const recording = JSON.parse(byId("recording", HTMLScriptElement).text);
  const tree = new SearchTree(recording);
  const { title, notice, objective } = recording;
  document.title = part("title").title = title;
  part("title").replaceChildren(...breakable(title));
  part("notice").textContent = notice;
  part("notice").hidden = notice === null;
  part("conclusion").replaceChildren(...breakable(objective?.conclusion ?? ""));
  part("conclusion").classList.toggle("proved", objective?.proved === true);
  part("conclusion").hidden = part("best-counter").hidden = objective === null;
  /** @type {Record<string, (node: number) => boolean>} */
  const rareMarks = {
    "jump-key": (node) => tree.jumps(node).length > 0,
    "asserted-key": (node) => tree.isAsserted(node),
    "already-found-key": (node) => tree.isAlreadyFound(node),
    "unfinished-key": (node) => tree.isUnfinished(node),
  };
  for (const [key, hasMark] of Object.entries(rareMarks)) {
    part(key).hidden = !recording.nodes.some((_, node) => hasMark(node));
  }
  connect(new Viewer(tree));
});
