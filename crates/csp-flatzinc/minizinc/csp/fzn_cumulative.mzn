include "natives.mzn";

predicate fzn_cumulative(array[int] of var int: start, array[int] of var int: duration,
                         array[int] of var int: resource, var int: capacity) =
  csp_cumulative(start, duration, resource, capacity);
