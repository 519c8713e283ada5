include "graphs.mzn";

predicate fzn_reachable(int: N, int: E, array[int] of int: from, array[int] of int: to,
                        var int: root,
                        array[int] of var bool: ns, array[int] of var bool: es) =
  csp_reachable(from, to, root, ns, es);
