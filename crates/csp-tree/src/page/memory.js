// Keeps the reader's place and settings through a reload, in the tab's own storage.
/* global byId */
/* exported remember */
"use strict";

/**
 * @typedef {object} Memory
 * @property {string} theme
 * @property {string} speed
 * @property {string} source The tree and the address that the view is of.
 * @property {View} view
 */

/**
 * Restores what was saved, and saves when the page is left. Returns whether the view was restored.
 * @param {Viewer} viewer
 */
function remember(viewer) {
  const key = `search tree at ${location.pathname}`;
  const { dataset } = document.documentElement;
  const speed = byId("speed", HTMLSelectElement);
  // The file may have been written again, with another tree.
  const { length } = byId("recording", HTMLScriptElement).text;
  const source = () => `${length} ${viewer.tree.size} ${location.hash}`;

  const save = () => {
    /** @type {Memory} */
    const memory = {
      theme: dataset.theme ?? "",
      speed: speed.value,
      source: source(),
      view: viewer.view,
    };
    withStorage((storage) => storage.setItem(key, JSON.stringify(memory)));
  };
  addEventListener("pagehide", save);
  // A phone may discard a hidden tab with no further word.
  document.addEventListener("visibilitychange", save);

  /** @type {Memory | null} */
  const memory = withStorage((storage) => JSON.parse(storage.getItem(key) ?? "null"));
  if (!memory) return false;
  dataset.theme = memory.theme;
  speed.value = memory.speed;
  if (memory.source !== source()) return false;
  viewer.view = memory.view;
  return true;
}

/**
 * A browser may refuse storage, and then the page does without.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
