include "natives.mzn";

% For a set with no end, which has no value to stand for all of its own.
predicate csp_all_different_outside(array[int] of var int: xs, set of int: except) =
  forall(i, j in index_set(xs) where i < j)(xs[i] in except \/ xs[i] != xs[j]);

predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: except) =
  if except = {} then csp_all_different(xs)
  elseif min(except) = -infinity /\ max(except) = infinity then
    csp_all_different_outside(xs, except)
  elseif min(except) = max(except) then csp_all_different_except(xs, min(except))
  else
    let { int: free = if min(except) != -infinity then min(except) else max(except) endif } in
    csp_all_different_except([if x in except then free else x endif | x in xs], free)
  endif;
