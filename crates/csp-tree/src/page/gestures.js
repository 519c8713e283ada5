// The mouse and the fingers.
/* global clamp */
/* exported watchGestures */
"use strict";

/**
 * Reads drags, pinches, the wheel and taps, in the element's own coordinates.
 * @param {SVGSVGElement} element
 * @param {{
 *   pan: (x: number, y: number) => void,
 *   zoom: (factor: number, x: number, y: number) => void,
 *   tap: (x: number, y: number) => void,
 * }} on
 */
function watchGestures(element, on) {
  const [LONGEST_CLICK, LONGEST_TAP] = [5, 10];
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let isTap = false;
  /** @param {MouseEvent} event */
  const place = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    isTap = pointers.size === 1;
  });
  element.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    const longest = event.pointerType === "mouse" ? LONGEST_CLICK : LONGEST_TAP;
    if (!from || (isTap && Math.hypot(to.x - from.x, to.y - from.y) < longest)) return;
    isTap = false;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) {
      const [before, after] = [from, to].map(
        ({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1,
      );
      on.zoom(after / before, other.x, other.y);
    } else {
      on.pan(to.x - from.x, to.y - from.y);
    }
  });
  element.addEventListener("click", (event) => {
    const { x, y } = place(event);
    // A double click counts once, or its second half would undo its first.
    if (isTap && event.detail < 2) on.tap(x, y);
  });
  element.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { x, y } = place(event);
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
      // A pinch on a touchpad arrives as small turns of the wheel with Ctrl.
      const turn = clamp(event.deltaY * pixels * (event.ctrlKey ? 4 : 1), -150, 150);
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) on.pan(-event.deltaX * pixels, 0);
      else on.zoom(Math.exp(-turn / 400), x, y);
    },
    { passive: false },
  );
}
