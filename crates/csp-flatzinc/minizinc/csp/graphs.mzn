% MiniZinc's constraints on graphs, each from a native one and the degrees of the nodes.
include "natives.mzn";

function int: csp_first(array[int] of var bool: ns) =
  if length(ns) = 0 then 1 else min(index_set(ns)) endif;

function var int: csp_degree(array[int] of int: ends, array[int] of var bool: es, int: node) =
  sum(e in index_set(es) where ends[e] = node)(es[e]);

predicate csp_reachable(array[int] of int: from, array[int] of int: to, var int: root,
                        array[int] of var bool: ns, array[int] of var bool: es) =
  ns[root] /\ csp_connected(from, to, csp_first(ns), ns, es);

predicate csp_rooted_tree(array[int] of int: from, array[int] of int: to, var int: root,
                          array[int] of var bool: ns, array[int] of var bool: es) =
  ns[root] /\ csp_tree(from, to, csp_first(ns), ns, es);

predicate csp_dtree(array[int] of int: from, array[int] of int: to, var int: root,
                    array[int] of var bool: ns, array[int] of var bool: es) =
  csp_rooted_tree(from, to, root, ns, es) /\
  forall(n in index_set(ns))(csp_degree(to, es, n) + (root = n) = ns[n]);

predicate csp_path(array[int] of int: from, array[int] of int: to, var int: source, var int: sink,
                   array[int] of var bool: ns, array[int] of var bool: es) =
  csp_rooted_tree(from, to, source, ns, es) /\ ns[sink] /\
  forall(n in index_set(ns))(
    csp_degree(from, es, n) + csp_degree(to, es, n) + (source = n) + (sink = n) = 2 * ns[n]);

predicate csp_dpath(array[int] of int: from, array[int] of int: to, var int: source, var int: sink,
                    array[int] of var bool: ns, array[int] of var bool: es) =
  csp_dtree(from, to, source, ns, es) /\ ns[sink] /\
  forall(n in index_set(ns))(csp_degree(from, es, n) + (sink = n) = ns[n]);
