include "natives.mzn";

% Here a task of duration 0 may not lie inside another.
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  csp_disjunctive(start, duration) /\
  forall(i in index_set(start) where lb(duration[i]) <= 0,
         j in index_set(start) where j != i)
    (start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]);
