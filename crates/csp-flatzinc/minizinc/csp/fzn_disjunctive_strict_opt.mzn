include "natives.mzn";

% Here a task of duration 0 may not lie inside another.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  csp_disjunctive(csp_starts(start), csp_durations(start, duration)) /\
  forall(i in index_set(start) where lb(duration[i]) <= 0, j in index_set(start) where j != i)
    (absent(start[i]) \/ absent(start[j]) \/
     deopt(start[i]) + duration[i] <= deopt(start[j]) \/ deopt(start[j]) + duration[j] <= deopt(start[i]));
