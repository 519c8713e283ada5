include "natives.mzn";

% Here a task of duration 0 may not lie inside another.
predicate fzn_disjunctive_strict(array[int] of var int: starts, array[int] of var int: durations) =
  csp_disjunctive(starts, durations) /\
  forall(i in index_set(starts) where lb(durations[i]) <= 0,
         j in index_set(starts) where j != i)
    (starts[i] + durations[i] <= starts[j] \/ starts[j] + durations[j] <= starts[i]);
