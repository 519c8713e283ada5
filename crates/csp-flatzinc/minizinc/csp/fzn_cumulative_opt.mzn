include "optional_tasks.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: start, array[int] of var int: duration,
                             array[int] of var int: resource, var int: capacity) =
  csp_cumulative(csp_starts(start), csp_durations(start, duration),
                 [resource[task] | task in csp_possible_tasks(start)], capacity);
