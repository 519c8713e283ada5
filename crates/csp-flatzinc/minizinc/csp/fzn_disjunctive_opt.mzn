include "natives.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  csp_disjunctive(csp_starts(start), csp_durations(start, duration));
