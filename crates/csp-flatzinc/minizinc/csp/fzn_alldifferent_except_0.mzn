include "natives.mzn";

predicate fzn_alldifferent_except_0(array[int] of var int: xs) = csp_all_different_except(xs, 0);
