% Depots on scattered sites. Each pair is far apart, or else the first is on the way to the second.
include "noise.mzn";
int: depots;
int: sites;
array[1..sites, 1..sites] of int: distance = array2d(1..sites, 1..sites,
  [if a = b then 0 else 500 + noise(min(a, b), max(a, b), 9000) endif | a, b in 1..sites]);
array[1..depots] of var 1..sites: site;
constraint forall(a, b in 1..depots where a < b)(
  distance[site[a], site[b]] > 7000 \/
  distance[1, site[a]] + distance[site[a], site[b]] + 3000 < distance[1, site[b]]);
solve :: int_search(site, input_order, indomain_min) satisfy;
