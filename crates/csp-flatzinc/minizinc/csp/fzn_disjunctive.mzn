include "natives.mzn";

predicate fzn_disjunctive(array[int] of var int: start, array[int] of var int: duration) =
  csp_disjunctive(start, duration);
