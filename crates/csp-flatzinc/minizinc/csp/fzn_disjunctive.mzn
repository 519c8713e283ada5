include "natives.mzn";

predicate fzn_disjunctive(array[int] of var int: starts, array[int] of var int: durations) =
  csp_disjunctive(starts, durations);
