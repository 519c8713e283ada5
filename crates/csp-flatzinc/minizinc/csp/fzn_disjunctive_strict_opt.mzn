include "optional_tasks.mzn";

% Here a task of duration 0 may not lie inside another.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  let { set of int: tasks = csp_possible_tasks(start) } in
  csp_optional_disjunctive(start, duration) /\
  forall(i in tasks where lb(duration[i]) <= 0, j in tasks where j != i)
    (absent(start[i]) \/ absent(start[j]) \/
     deopt(start[i]) + duration[i] <= deopt(start[j]) \/ deopt(start[j]) + duration[j] <= deopt(start[i]));
