include "natives.mzn";

% A value that the cover repeats is counted each time, and the counts must still fit in xs.
predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: cover,
                                 array[int] of var int: count) =
  csp_cardinality(xs, cover, count) /\
  if card(array2set(cover)) < length(cover) then sum(count) <= length(xs) else true endif;
