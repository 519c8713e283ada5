% The result has one of the constants, just when a branch with that constant is the first whose condition holds. Saying
% so both ways tells the search which costs are possible, and gives the linear relaxation an equation.
predicate fzn_if_then_else_int(array[int] of var bool: c, array[int] of int: x, var int: y) =
  let {
    set of int: branches = index_set(c);
    array[branches] of var bool: is_reached;
  } in
    y in {x[i] | i in branches} /\
    forall(i in branches)(
      is_reached[i] = if i = min(branches) then true else is_reached[i - 1] /\ not c[i - 1] endif
    ) /\
    forall(value in {x[i] | i in branches})(
      y = value <-> exists(i in branches where x[i] = value)(is_reached[i] /\ c[i])
    );
