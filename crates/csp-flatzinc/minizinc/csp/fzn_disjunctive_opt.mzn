include "optional_tasks.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  csp_optional_disjunctive(start, duration);
