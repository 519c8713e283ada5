include "natives.mzn";

predicate fzn_inverse(array[int] of var int: xs, array[int] of var int: ys) =
  if length(xs) = 0 \/ length(ys) = 0 then length(xs) = length(ys)
  else csp_inverse(xs, min(index_set(xs)), ys, min(index_set(ys)))
  endif;
