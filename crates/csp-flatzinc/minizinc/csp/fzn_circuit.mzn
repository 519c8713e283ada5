include "natives.mzn";

predicate fzn_circuit(array[int] of var int: next) =
  if length(next) = 0 then true else csp_circuit(next, min(index_set(next))) endif;
