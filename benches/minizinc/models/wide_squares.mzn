% Wide domains: numbers that are a sum of two squares in two ways, found by halving.
int: most;
var 1..most: a;
var 1..most: b;
var 1..most: c;
var 1..most: d;
var 1..2 * most * most: total;
constraint a < c /\ c <= d /\ d < b;
constraint a * a + b * b = total /\ c * c + d * d = total;
constraint total mod 1000 = 125;
solve :: int_search([total, a, c], input_order, indomain_split) satisfy;
