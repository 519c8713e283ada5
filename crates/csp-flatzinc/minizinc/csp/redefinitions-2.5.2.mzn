include "natives.mzn";

predicate array_var_int_element2d_nonshifted(var int: idx1, var int: idx2,
                                             array[int, int] of var int: xs, var int: y) =
  csp_int_element_2d(csp_place(idx1, index_set_1of2(xs)), csp_place(idx2, index_set_2of2(xs)),
                     card(index_set_2of2(xs)), array1d(xs), y);

predicate array_var_bool_element2d_nonshifted(var int: idx1, var int: idx2,
                                              array[int, int] of var bool: xs, var bool: y) =
  csp_bool_element_2d(csp_place(idx1, index_set_1of2(xs)), csp_place(idx2, index_set_2of2(xs)),
                      card(index_set_2of2(xs)), array1d(xs), y);

predicate array_var_set_element2d_nonshifted(var int: idx1, var int: idx2,
                                             array[int, int] of var set of int: xs,
                                             var set of int: y) =
  array_var_set_element(csp_cell(idx1, index_set_1of2(xs), idx2, index_set_2of2(xs)),
                        array1d(xs), y);

predicate array_var_float_element2d_nonshifted(var int: idx1, var int: idx2,
                                               array[int, int] of var float: xs, var float: y) =
  array_var_float_element(csp_cell(idx1, index_set_1of2(xs), idx2, index_set_2of2(xs)),
                          array1d(xs), y);

% Where an index comes in its set, and a cell in its matrix, counting from 1.
function var int: csp_place(var int: index, set of int: indexes) = index + 1 - min(indexes);

function var int: csp_cell(var int: row, set of int: rows, var int: column, set of int: columns) =
  (row - min(rows)) * card(columns) + csp_place(column, columns);
