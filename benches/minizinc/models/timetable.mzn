% Large, Boolean and reified: the most wishes that a timetable can meet without a clash.
include "noise.mzn";
int: lessons;
int: slots;
int: wishes;
array[1..lessons] of var 1..slots: slot;
constraint forall(a, b in 1..lessons where a < b /\ noise(a, b, 100) < 30)
  (slot[a] + 1 < slot[b] \/ slot[b] + 1 < slot[a]);
function var int: pick(int: w, int: k) = slot[1 + (w + noise(w, k, 4)) mod lessons];
var 0..wishes: objective :: add_to_output = sum(w in 1..wishes)(
  (pick(w, 1) <= noise(w, 2, slots) /\ pick(w, 3) != 1 + noise(w, 4, slots))
  \/ (pick(w, 5) = 1 + noise(w, 6, slots) xor pick(w, 7) = pick(w, 8) + 1));
solve :: int_search(slot, input_order, indomain_min) maximize objective;
