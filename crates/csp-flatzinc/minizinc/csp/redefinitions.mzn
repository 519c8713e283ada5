% Set variables become Booleans.
include "nosets.mzn";

% The standard library has no reified form of this.
predicate array_bool_xor_reif(array[int] of var bool: xs, var bool: b);

% fzn-csp reads the half-reified builtins, such as int_eq_imp, but they are not declared here.
% MiniZinc 2.6.4 then uses them the wrong way round in `not (sum(i in S)(x[i] = y[i]) >= 2)`.

% Without this, a constant set would get the half-reified form that nosets.mzn has for a set variable.
% MiniZinc 2.6.4 misuses that too, and cannot list an endless set for it. A full reification is right either way round.
predicate set_in_imp(var int: x, set of int: s, var bool: b) = set_in_reif(x, s, b);
