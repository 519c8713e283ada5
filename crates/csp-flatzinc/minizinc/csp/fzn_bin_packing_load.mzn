include "natives.mzn";

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight) =
  if length(load) = 0 then length(bin) = 0 else
    forall(it in bin)(it in index_set(load)) /\ forall(it in load)(it in 0..sum(weight)) /\
    csp_bin_packing(bin, weight, load, min(index_set(load)))
  endif;
