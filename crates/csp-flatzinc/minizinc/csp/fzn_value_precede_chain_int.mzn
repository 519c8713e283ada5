include "natives.mzn";

predicate fzn_value_precede_chain_int(array[int] of int: T, array[int] of var int: X) = csp_value_precedence(X, T);
