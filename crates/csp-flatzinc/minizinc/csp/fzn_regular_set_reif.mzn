include "natives.mzn";

% A larger automaton reads any word, and then b, as -1 for true and -2 for false. S is a range, whose
% symbols become 1..width, with one more on each side for all the values outside it.
predicate fzn_regular_set_reif(array[int] of var int: xs, int: Q, set of int: S,
                               array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  let {
    int: width = card(S);
    int: lost = Q + 1;
    int: done = Q + 2;
    array[int] of int: moves = array1d(d);
    array[int] of var int: word =
      [max(min(S) - 1, min(x, max(S) + 1)) - min(S) + 1 | x in xs];
  } in
  csp_regular(
    word ++ [bool2int(b) - 2],
    [symbol | symbol in -2..width + 1],
    [ if state = done then 0
      elseif symbol < 0 then done * bool2int((symbol = -1) = (state in F))
      elseif state = lost \/ not (symbol in 1..width) then lost
      else
        let { int: next = moves[(state - 1) * width + symbol] } in
        if next = 0 then lost else next endif
      endif
    | state in 1..done, symbol in -2..width + 1 ],
    q0, {done});

% The older name, which MiniZinc still declares.
predicate fzn_regular_reif(array[int] of var int: xs, int: Q, set of int: S,
                           array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  fzn_regular_set_reif(xs, Q, S, d, q0, F, b);
