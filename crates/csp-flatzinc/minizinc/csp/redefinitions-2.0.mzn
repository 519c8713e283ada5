predicate bool_clause_reif(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);
predicate array_int_maximum(var int: m, array[int] of var int: xs);
predicate array_int_minimum(var int: m, array[int] of var int: xs);

% Left whole, so that fzn-csp can say that it has no floats.
predicate array_float_maximum(var float: m, array[int] of var float: xs);
predicate array_float_minimum(var float: m, array[int] of var float: xs);
