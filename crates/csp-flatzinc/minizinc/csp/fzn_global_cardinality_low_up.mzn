include "natives.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: values,
                                        array[int] of int: least, array[int] of int: most) =
  csp_cardinality_between(xs, values, least, most);
