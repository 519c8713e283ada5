include "natives.mzn";

predicate fzn_value_precede_int(int: before, int: after, array[int] of var int: xs) =
  csp_value_precedence(xs, [before, after]);
