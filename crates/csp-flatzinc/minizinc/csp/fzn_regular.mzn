include "natives.mzn";

predicate fzn_regular(array[int] of var int: xs, int: states, int: symbols,
                      array[int, int] of int: moves, int: start, set of int: accepting) =
  csp_regular(xs, [symbol | symbol in 1..symbols], array1d(moves), start, accepting);
