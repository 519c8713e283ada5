% Tens of thousands of constraints: small groups of switches under random rules, each group tied to
% the next. All switches off is always a solution, and the search starts from the other end.
include "noise.mzn";
int: groups;
int: size;
int: rules;
array[1..groups, 0..size - 1] of var bool: on;
constraint forall(g in 1..groups, r in 1..rules)(
  let { int: a = noise(g, 5 * r, size);
        int: b = (a + 1 + noise(g, 5 * r + 1, size div 2 - 1)) mod size;
        int: c = (b + 1 + noise(g, 5 * r + 2, size div 2 - 1)) mod size }
  in not on[g, a] \/ on[g, b] = (noise(g, 5 * r + 3, 3) > 0) \/ on[g, c] = (noise(g, 5 * r + 4, 3) > 0));
constraint forall(g in 2..groups)(on[g, 0] -> on[g - 1, 1] \/ on[g - 1, 2]);
solve :: bool_search(array1d(on), input_order, indomain_max) satisfy;
