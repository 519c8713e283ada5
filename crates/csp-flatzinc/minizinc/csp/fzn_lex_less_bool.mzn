include "natives.mzn";

predicate fzn_lex_less_bool(array[int] of var bool: xs, array[int] of var bool: ys) =
  csp_lex_less([bool2int(x) | x in xs], [bool2int(y) | y in ys]);
