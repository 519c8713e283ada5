% The constraints that fzn-csp takes as one call, beyond the builtins of FlatZinc.
% FlatZinc loses index sets, so a list of indexes comes with the first of them, and a matrix comes
% row by row.
% Elsewhere in this library, parameters have the names that MiniZinc gives them, as it requires.

predicate csp_all_different(array[int] of var int: xs);
predicate csp_all_different_except(array[int] of var int: xs, int: free);
predicate csp_inverse(array[int] of var int: xs, int: first_of_xs,
                      array[int] of var int: ys, int: first_of_ys);
predicate csp_circuit(array[int] of var int: next, int: first);
predicate csp_circuit_reif(array[int] of var int: next, int: first, var bool: b);
predicate csp_subcircuit(array[int] of var int: next, int: first);

% The graph is undirected, and a chosen edge has chosen ends. With no node it is connected, but no tree.
predicate csp_connected(array[int] of int: from, array[int] of int: to, int: first,
                        array[int] of var bool: nodes, array[int] of var bool: edges);
predicate csp_tree(array[int] of int: from, array[int] of int: to, int: first,
                   array[int] of var bool: nodes, array[int] of var bool: edges);

predicate csp_count(array[int] of var int: xs, var int: value, var int: times);
predicate csp_cardinality(array[int] of var int: xs, array[int] of int: values,
                          array[int] of var int: times);
predicate csp_cardinality_between(array[int] of var int: xs, array[int] of int: values,
                                  array[int] of int: least, array[int] of int: most);

predicate csp_table(array[int] of var int: xs, array[int] of int: rows);
predicate csp_table_imp(array[int] of var int: xs, array[int] of int: rows, var bool: b);
predicate csp_table_forbidding_imp(array[int] of var int: xs, array[int] of int: rows, var bool: b);
% The moves have a row for each state from 1, and a column for each symbol. State 0 is failure.
predicate csp_regular(array[int] of var int: xs, array[int] of int: symbols,
                      array[int] of int: moves, int: start, set of int: accepting);
predicate csp_lex_less(array[int] of var int: xs, array[int] of var int: ys);
predicate csp_lex_lesseq(array[int] of var int: xs, array[int] of var int: ys);

% A task of duration 0 is never in the way.
predicate csp_disjunctive(array[int] of var int: starts, array[int] of var int: durations);
predicate csp_cumulative(array[int] of var int: starts, array[int] of var int: durations,
                         array[int] of var int: demands, var int: capacity);

% A rectangle with no area is never in the way, and no side is negative.
predicate csp_no_overlap(array[int] of var int: xs, array[int] of var int: ys,
                         array[int] of var int: widths, array[int] of var int: heights);
predicate csp_bin_packing(array[int] of var int: bins, array[int] of int: sizes,
                          array[int] of var int: loads, int: first);
predicate csp_value_precedence(array[int] of var int: xs, array[int] of int: values);
predicate csp_value_precedence_reif(array[int] of var int: xs, array[int] of int: values, var bool: b);

% Rows and columns count from 1.
predicate csp_int_element_2d(var int: row, var int: column, int: width,
                             array[int] of var int: cells, var int: result);
predicate csp_bool_element_2d(var int: row, var int: column, int: width,
                              array[int] of var bool: cells, var bool: result);
