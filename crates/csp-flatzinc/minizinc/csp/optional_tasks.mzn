% Tasks whose starts are optional, as the plain tasks that the native constraints take.
include "natives.mzn";

% A start that is known to be absent has no value at all, so its task must be left out.
function set of int: csp_possible_tasks(array[int] of var opt int: start) =
  {task | task in index_set(start) where ub(occurs(start[task])) > 0};

function array[int] of var int: csp_starts(array[int] of var opt int: start) =
  [deopt(start[task]) | task in csp_possible_tasks(start)];

% A task that turns out to be absent takes no time.
function array[int] of var int: csp_durations(array[int] of var opt int: start, array[int] of var int: duration) =
  [ if is_fixed(duration[task]) then [0, fix(duration[task])][1 + occurs(start[task])]
    else occurs(start[task]) * duration[task]
    endif
  | task in csp_possible_tasks(start) ];

% MiniZinc allows no negative duration, even of a task that is absent.
predicate csp_optional_disjunctive(array[int] of var opt int: start, array[int] of var int: duration) =
  forall(time in duration)(time >= 0) /\
  csp_disjunctive(csp_starts(start), csp_durations(start, duration));
