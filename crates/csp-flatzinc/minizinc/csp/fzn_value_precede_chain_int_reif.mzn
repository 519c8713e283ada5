include "natives.mzn";

predicate fzn_value_precede_chain_int_reif(array[int] of int: order, array[int] of var int: xs, var bool: b) =
  csp_value_precedence_reif(xs, order, b);
