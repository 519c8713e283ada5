include "natives.mzn";

predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: except) =
  if except = {} then csp_all_different(xs)
  elseif min(except) = max(except) then csp_all_different_except(xs, min(except))
  else
    let { int: free = if min(except) != -infinity then min(except) else max(except) endif } in
    csp_all_different_except([if x in except then free else x endif | x in xs], free)
  endif;
