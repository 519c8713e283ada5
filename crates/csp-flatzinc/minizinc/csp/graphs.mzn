% MiniZinc's constraints on graphs, each from a native one and the degrees of the nodes.
include "natives.mzn";

function int: csp_first(array[int] of var bool: ns) =
  if length(ns) = 0 then 1 else min(index_set(ns)) endif;

function var int: csp_degree(array[int] of int: ends, array[int] of var bool: es, int: node) =
  sum(e in index_set(es) where ends[e] = node)(es[e]);

% An edge to a node that does not exist cannot be chosen, and the native constraints take none.
function set of int: csp_real_edges(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns) =
  {e | e in index_set(from) where from[e] in index_set(ns) /\ to[e] in index_set(ns)};

predicate csp_reachable(array[int] of int: from, array[int] of int: to, var int: root,
                        array[int] of var bool: ns, array[int] of var bool: es) =
  let { set of int: real = csp_real_edges(from, to, ns) } in
  ns[root] /\ forall(e in index_set(es) diff real)(not es[e]) /\
  csp_connected([from[e] | e in real], [to[e] | e in real], csp_first(ns), ns, [es[e] | e in real]);

predicate csp_rooted_tree(array[int] of int: from, array[int] of int: to, var int: root,
                          array[int] of var bool: ns, array[int] of var bool: es) =
  let { set of int: real = csp_real_edges(from, to, ns) } in
  ns[root] /\ forall(e in index_set(es) diff real)(not es[e]) /\
  csp_tree([from[e] | e in real], [to[e] | e in real], csp_first(ns), ns, [es[e] | e in real]);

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
