include "natives.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: s, array[int] of var int: d,
                             array[int] of var int: r, var int: b) =
  csp_cumulative([deopt(s[i]) | i in index_set(s)], [[0, d[i]][1 + occurs(s[i])] | i in index_set(s)], r, b);
