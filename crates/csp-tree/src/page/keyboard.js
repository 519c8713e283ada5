// Which keys are the page's, and which belong to the control that has the focus.
/* global part */
/* exported watchKeys */
"use strict";

/**
 * The controls that have a use for a key, for a reader who moves among them with Tab.
 * @type {Record<string, string>}
 */
const CONTROLS_BY_KEY = {
  " ": "button, [type=checkbox], summary",
  enter: "button, [type=checkbox], select, summary",
  arrowup: "select, .domains, .boards, #clause",
  arrowdown: "select, .domains, .boards, #clause",
  arrowleft: ".boards",
  arrowright: ".boards",
};

/**
 * Hands the page its keys. A control that was only clicked keeps none, though it has the focus.
 * @param {(key: string) => (() => void) | undefined} actionOf
 */
function watchKeys(actionOf) {
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  // Otherwise the Space that follows would open the help again.
  part("keys").addEventListener("keydown", () => (isTabbing = false));

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
    const key = event.key.toLowerCase();
    if (target.closest("dialog[open]")) return;
    if (key === "tab") isTabbing = true;
    if (target.matches("[type=search]")) {
      if (key === "enter" || key === "escape") target.blur();
      return;
    }
    if (isTabbing && key in CONTROLS_BY_KEY && target.closest(CONTROLS_BY_KEY[key])) return;

    const act = actionOf(event.shiftKey && key.startsWith("arrow") ? `shift ${key}` : key);
    if (!act) return;
    event.preventDefault();
    // Some browsers press a button on Space even so.
    if (!isTabbing && target.matches("button, input, select, summary")) target.blur();
    act();
  });
}
