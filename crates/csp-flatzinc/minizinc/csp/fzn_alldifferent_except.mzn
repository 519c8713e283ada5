include "natives.mzn";

predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: free) =
  if card(free) = 0 then csp_all_different(xs)
  elseif card(free) = 1 then csp_all_different_except(xs, min(free))
  else csp_all_different_except([if x in free then min(free) else x endif | x in xs], min(free))
  endif;
