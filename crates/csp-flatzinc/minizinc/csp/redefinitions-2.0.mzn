predicate bool_clause_reif(array[int] of var bool: yes, array[int] of var bool: no, var bool: b);
predicate array_int_maximum(var int: most, array[int] of var int: xs);
predicate array_int_minimum(var int: least, array[int] of var int: xs);

% Left whole, so that fzn-csp can say that it has no floats.
predicate array_float_maximum(var float: most, array[int] of var float: xs);
predicate array_float_minimum(var float: least, array[int] of var float: xs);
