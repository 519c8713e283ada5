include "graphs.mzn";

predicate fzn_tree(int: N, int: E, array[int] of int: from, array[int] of int: to,
                   var int: root,
                   array[int] of var bool: ns, array[int] of var bool: es) =
  csp_rooted_tree(from, to, root, ns, es);
