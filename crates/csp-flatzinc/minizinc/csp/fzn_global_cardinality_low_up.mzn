include "natives.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: cover,
                                        array[int] of int: lower_bound,
                                        array[int] of int: upper_bound) =
  csp_cardinality_between(xs, cover, lower_bound, upper_bound);
