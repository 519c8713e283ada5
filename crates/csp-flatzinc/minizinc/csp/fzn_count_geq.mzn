include "natives.mzn";

predicate fzn_count_geq(array[int] of var int: xs, var int: value, var int: n) =
  let { var 0..length(xs): times :: is_defined_var } in
  csp_count(xs, value, times) /\ n >= times;
