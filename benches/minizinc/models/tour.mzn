% Element-heavy, on constants: the shortest round trip, as the order in which towns are visited.
include "all_different.mzn";
include "noise.mzn";
int: n;
array[1..n, 1..n] of int: distance = array2d(1..n, 1..n,
  [abs(noise(a, 1, 100) - noise(b, 1, 100)) + abs(noise(a, 2, 100) - noise(b, 2, 100)) | a, b in 1..n]);
array[1..n] of var 1..n: town;
constraint all_different(town) /\ town[1] = 1 /\ town[2] < town[n];
var int: objective :: add_to_output = sum(i in 1..n)(distance[town[i], town[i mod n + 1]]);
solve :: int_search(town, input_order, indomain_min) minimize objective;
