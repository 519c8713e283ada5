include "natives.mzn";

predicate fzn_table_int_reif(array[int] of var int: xs, array[int, int] of int: tuples,
                             var bool: b) =
  if length(xs) = 0 then b = (card(index_set_1of2(tuples)) > 0)
  else csp_table_imp(xs, array1d(tuples), b) /\ csp_table_forbidding_imp(xs, array1d(tuples), not b)
  endif;
