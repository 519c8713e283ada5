include "graphs.mzn";

predicate fzn_path(int: N, int: E, array[int] of int: from, array[int] of int: to,
                   var int: source, var int: sink,
                   array[int] of var bool: ns, array[int] of var bool: es) =
  csp_path(from, to, source, sink, ns, es);
