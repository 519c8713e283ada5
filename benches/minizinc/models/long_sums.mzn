% Long linear sums: take a few of very many items, so that each of their weights adds up just right.
include "noise.mzn";
int: n;
int: rows;
int: picks;
array[1..n] of var 0..1: take;
constraint sum(take) = picks;
constraint forall(r in 1..rows)(sum(c in 1..n)((1 + noise(r, c, 100)) * take[c]) in 45 * picks..55 * picks);
solve :: int_search(take, input_order, indomain_max) satisfy;
