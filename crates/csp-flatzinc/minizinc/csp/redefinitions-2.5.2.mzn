include "natives.mzn";

predicate array_var_int_element2d_nonshifted(var int: row, var int: column,
                                             array[int, int] of var int: cells, var int: result) =
  csp_int_element_2d(row + 1 - min(index_set_1of2(cells)), column + 1 - min(index_set_2of2(cells)),
                     card(index_set_2of2(cells)), array1d(cells), result);

predicate array_var_bool_element2d_nonshifted(var int: row, var int: column,
                                              array[int, int] of var bool: cells, var bool: result) =
  csp_bool_element_2d(row + 1 - min(index_set_1of2(cells)), column + 1 - min(index_set_2of2(cells)),
                      card(index_set_2of2(cells)), array1d(cells), result);

predicate array_var_set_element2d_nonshifted(var int: row, var int: column,
                                             array[int, int] of var set of int: cells,
                                             var set of int: result) =
  let { int: width = card(index_set_2of2(cells)) } in
  array_var_set_element(
    (row - min(index_set_1of2(cells))) * width + column - min(index_set_2of2(cells)) + 1,
    array1d(cells), result);

% Left whole, so that fzn-csp can say that it has no floats.
predicate array_var_float_element2d_nonshifted(var int: row, var int: column,
                                               array[int, int] of var float: cells,
                                               var float: result);
