include "fzn_table_int.mzn";

predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: tuples) =
  fzn_table_int([bool2int(x) | x in xs], arrayXd(tuples, [bool2int(cell) | cell in tuples]));
