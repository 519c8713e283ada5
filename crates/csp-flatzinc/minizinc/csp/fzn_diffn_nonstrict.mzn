include "natives.mzn";

predicate fzn_diffn_nonstrict(array[int] of var int: x, array[int] of var int: y,
                              array[int] of var int: dx, array[int] of var int: dy) =
  let { set of int: usual = {i | i in index_set(x) where lb(dx[i]) >= 0 /\ lb(dy[i]) >= 0} } in
  csp_no_overlap([x[i] | i in usual], [y[i] | i in usual], [dx[i] | i in usual], [dy[i] | i in usual]) /\
  forall(i in index_set(x) diff usual, j in index_set(x) where j < i \/ j in usual)
    (dx[i] = 0 \/ dx[j] = 0 \/ dy[i] = 0 \/ dy[j] = 0 \/
     x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]);
