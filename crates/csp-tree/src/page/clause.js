// The clause that the selected node learns. A long one is folded, so that the panel keeps its room.
/* global breakable, byId, grouped, part */
/* exported showClause */
"use strict";

/** Up to this many characters take two or three lines beside the tree on a large screen. */
const LONGEST_OPEN_CLAUSE = 120;
/** Where the state has less height than this, in pixels, only about a line can be spared. */
const LOW_STATE = 480;
const LONGEST_OPEN_CLAUSE_IF_LOW = 30;

/** @param {string[]} literals */
function showClause(literals) {
  const box = byId("learnt", HTMLDetailsElement);
  const clause = literals.join(" or ");
  const isLow = part("state").clientHeight < LOW_STATE;
  const noun = literals.length === 1 ? "literal" : "literals";
  box.hidden = literals.length === 0;
  box.open = clause.length <= (isLow ? LONGEST_OPEN_CLAUSE_IF_LOW : LONGEST_OPEN_CLAUSE);
  part("clause-size").textContent = `Learns a clause of ${grouped(literals.length)} ${noun}`;
  part("clause").replaceChildren(...breakable(clause));
}
