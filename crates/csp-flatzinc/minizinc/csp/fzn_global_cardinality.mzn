include "natives.mzn";

predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: values,
                                 array[int] of var int: times) =
  csp_cardinality(xs, values, times);
