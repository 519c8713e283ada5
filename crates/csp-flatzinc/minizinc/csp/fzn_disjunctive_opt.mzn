include "natives.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
  csp_disjunctive([deopt(s[i]) | i in index_set(s)], [[0, d[i]][1 + occurs(s[i])] | i in index_set(s)]);
