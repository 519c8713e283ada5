% Element-heavy: Latin squares that obey the law (b * a) * (a * b) = a, with a * a = a.
include "all_different.mzn";
int: n;
array[1..n, 1..n] of var 1..n: times;
constraint forall(i in 1..n)(all_different(times[i, ..]) /\ all_different(times[.., i]));
constraint forall(a in 1..n)(times[a, a] = a /\ times[a, n] + 1 >= a);
constraint times[1, 2] = 3;
constraint forall(a, b in 1..n)(times[times[b, a], times[a, b]] = a);
solve :: int_search(array1d(times), first_fail, indomain_min) satisfy;
