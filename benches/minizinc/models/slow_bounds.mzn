% Slow convergence: around a ring of precedences, bounds creep in small steps until they cross.
include "noise.mzn";
int: n;
int: horizon;
array[1..n] of var 0..horizon: time;
array[1..n] of var 0..1: delay;
constraint forall(i in 1..n - 1)(time[i] + noise(i, 1, 5) + delay[i] <= time[i + 1]);
constraint time[n] + delay[n] <= time[1] + sum(i in 1..n - 1)(noise(i, 1, 5)) + 1;
solve :: int_search(delay ++ time, input_order, indomain_max) satisfy;
