% Set variables become Booleans.
include "nosets.mzn";

% The half-reified builtins: if b is true, the constraint holds.
predicate int_eq_imp(var int: x, var int: y, var bool: b);
predicate int_ne_imp(var int: x, var int: y, var bool: b);
predicate int_le_imp(var int: x, var int: y, var bool: b);
predicate int_lt_imp(var int: x, var int: y, var bool: b);
predicate int_lin_eq_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate int_lin_ne_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate int_lin_le_imp(array[int] of int: as, array[int] of var int: xs, int: y, var bool: b);
predicate set_in_imp(var int: x, set of int: s, var bool: b);
predicate bool_eq_imp(var bool: x, var bool: y, var bool: b);
predicate bool_xor_imp(var bool: x, var bool: y, var bool: b);
predicate bool_le_imp(var bool: x, var bool: y, var bool: b);
predicate bool_lt_imp(var bool: x, var bool: y, var bool: b);
predicate bool_and_imp(var bool: x, var bool: y, var bool: b);
predicate bool_or_imp(var bool: x, var bool: y, var bool: b);
predicate array_bool_and_imp(array[int] of var bool: xs, var bool: b);
predicate array_bool_or_imp(array[int] of var bool: xs, var bool: b);
predicate bool_clause_imp(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);

% The standard library has no reified form of this.
predicate array_bool_xor_reif(array[int] of var bool: as, var bool: b);
