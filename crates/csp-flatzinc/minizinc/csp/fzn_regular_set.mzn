include "natives.mzn";

predicate fzn_regular_set(array[int] of var int: xs, int: states, set of int: symbols,
                          array[int, int] of int: moves, int: start, set of int: accepting) =
  csp_regular(xs, [symbol | symbol in symbols], array1d(moves), start, accepting);
