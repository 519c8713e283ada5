include "natives.mzn";

predicate fzn_regular(array[int] of var int: xs, int: Q, int: S,
                      array[int, int] of int: d, int: q0, set of int: F) =
  csp_regular(xs, [symbol | symbol in 1..S], array1d(d), q0, F);
