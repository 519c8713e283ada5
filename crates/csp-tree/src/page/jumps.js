// The arrow of a jump. It ends at an ancestor, which may be straight above, so it bows to the right.
/* exported jumpArrow */
"use strict";

/**
 * The paths of an arrow from the side of one node's box to the side of another's.
 * @param {Layout} layout
 * @param {Camera} camera
 * @param {Jump} jump
 * @returns {{shaft: string, head: string}}
 */
function jumpArrow(layout, camera, { from, to }) {
  /** @param {number} node */
  const rightOf = (node) => {
    const slot = layout.width[node] * camera.scale;
    const scale = Math.min(camera.nodeScale, slot / layout.ownWidth[node]);
    return camera.x(node) + (layout.boxWidth(node) / 2) * scale + 2;
  };
  const start = { x: rightOf(from), y: camera.y(from) };
  const tip = { x: rightOf(to), y: camera.y(to) };
  const headLength = 9;
  const bow = Math.max(start.x, tip.x) + 3 * headLength + Math.min(40, (start.y - tip.y) / 8);
  return {
    shaft: `M${start.x} ${start.y}C${bow} ${start.y} ${bow} ${tip.y} ${tip.x + headLength} ${tip.y}`,
    head: `M${tip.x} ${tip.y}l${headLength} ${-headLength / 2}v${headLength}z`,
  };
}
