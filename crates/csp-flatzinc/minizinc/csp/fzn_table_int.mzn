include "natives.mzn";

predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: tuples) =
  if length(xs) = 0 then card(index_set_1of2(tuples)) > 0
  else csp_table(xs, array1d(tuples))
  endif;
