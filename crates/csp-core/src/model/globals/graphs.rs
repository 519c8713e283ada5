//! Constraints on the chosen nodes and edges of a graph.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::flat::Global;
use crate::flat::topology::{Limit, Topology};
use crate::model::functions::listed;
use crate::model::{Constraint, Grid, all, any, sum};

/// An undirected graph of which a solution chooses a part. Its methods are constraints on that part.
///
/// A node is any value that can be hashed, such as a name or a position in a grid. Whether a node or
/// an edge is chosen is a Boolean or any constraint.
///
/// ```
/// use csp_core::{Graph, Model};
///
/// let mut model = Model::new();
/// let roads = [("A", "B"), ("B", "C"), ("C", "D"), ("D", "A"), ("A", "C")];
/// let graph = Graph::of_edges(roads.map(|(one, other)| (one, other, model.bool("taken"))));
///
/// let solver = model.solver()?;
/// let count = |constraint| solver.assuming([constraint]).map(|it| it.count().at_least());
/// assert_eq!(count(graph.is_loop())?, 3);
/// assert_eq!(count(graph.is_path("B", "D"))?, 4);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph<N> {
    numbers: HashMap<N, usize>,
    nodes: Vec<Constraint>,
    ends: Vec<[usize; 2]>,
    edges: Vec<Constraint>,
    given: Given,
    mistake: Option<&'static str>,
}

/// Which parts have constraints of the user's. The others follow from those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Given {
    Nodes,
    Edges,
    Both,
}

impl<N: Eq + Hash> Graph<N> {
    /// From each node and each edge, with whether it is chosen. In every constraint on it, a chosen edge
    /// has chosen ends. An edge to a node that is not listed is an error in the model.
    pub fn new(
        nodes: impl IntoIterator<Item = (N, impl Into<Constraint>)>,
        edges: impl IntoIterator<Item = (N, N, impl Into<Constraint>)>,
    ) -> Self {
        let mut graph = Self::empty(Given::Both);
        for (node, chosen) in nodes {
            if graph.numbers.insert(node, graph.nodes.len()).is_some() {
                graph.mistake = Some("lists a node of its graph twice");
            }
            graph.nodes.push(chosen.into());
        }
        for (one, other, chosen) in edges {
            let [Some(&one), Some(&other)] = [one, other].map(|it| graph.numbers.get(&it)) else {
                graph.mistake = Some("has an edge to a node that its graph does not list");
                continue;
            };
            graph.ends.push([one, other]);
            graph.edges.push(chosen.into());
        }
        graph
    }

    /// From each node with whether it is chosen, and the pairs that are neighbours. An edge is chosen
    /// just when its ends are.
    pub fn of_nodes(
        nodes: impl IntoIterator<Item = (N, impl Into<Constraint>)>,
        pairs: impl IntoIterator<Item = (N, N)>,
    ) -> Self {
        let always = Constraint::constant(true);
        let edges = pairs.into_iter().map(|(one, other)| (one, other, &always));
        Self { given: Given::Nodes, ..Self::new(nodes, edges) }
    }

    /// From each edge with whether it is chosen. A node is chosen just when an edge at it is.
    pub fn of_edges(edges: impl IntoIterator<Item = (N, N, impl Into<Constraint>)>) -> Self {
        let mut graph = Self::empty(Given::Edges);
        for (one, other, chosen) in edges {
            graph.ends.push([one, other].map(|node| {
                let next = graph.numbers.len();
                *graph.numbers.entry(node).or_insert(next)
            }));
            graph.edges.push(chosen.into());
        }
        graph.nodes = graph.at_each_node(&graph.edges).into_iter().map(any).collect();
        graph
    }

    fn empty(given: Given) -> Self {
        let (numbers, nodes, ends, edges, mistake) = Default::default();
        Self { numbers, nodes, ends, edges, given, mistake }
    }

    /// The chosen edges lead from each chosen node to every other. It holds if none is chosen.
    pub fn is_connected(&self) -> Constraint {
        self.connecting(&self.nodes, Limit::None, [])
    }

    /// The chosen part is connected, and has just so many nodes. Unlike a separate count, this rules out
    /// the nodes that are too far away.
    pub fn is_region(&self, size: usize) -> Constraint {
        self.connecting(&self.nodes, Limit::MostNodes(size), [sum(&self.nodes).equals(size)])
    }

    /// The chosen part is connected, and has a node but no cycle.
    pub fn is_tree(&self) -> Constraint {
        self.connecting(
            &self.nodes,
            Limit::NoCycle,
            [sum(&self.nodes).equals(sum(self.chosen_edges()) + 1)],
        )
    }

    /// The chosen part is one loop, which never touches itself. It need not have every node.
    pub fn is_loop(&self) -> Constraint {
        let degrees = self.degrees(&self.nodes, &[]);
        self.connecting(&self.nodes, Limit::None, degrees.into_iter().chain([any(&self.nodes)]))
    }

    /// The chosen part is one path between two nodes, which never touches itself. From a node to itself,
    /// that is just the node. One that the graph lacks is an error in the model.
    pub fn is_path(&self, from: N, to: N) -> Constraint {
        let [Some(&from), Some(&to)] = [from, to].map(|it| self.numbers.get(&it)) else {
            return Constraint::faulty("has a path to a node that its graph does not list");
        };
        let mut nodes = self.nodes.clone();
        if self.given == Given::Edges {
            [from, to].into_iter().for_each(|it| nodes[it] = Constraint::constant(true));
        }
        let ends = [from, to].map(|it| nodes[it].clone());
        self.connecting(
            &nodes,
            Limit::NoCycle,
            self.degrees(&nodes, &[from, to]).into_iter().chain(ends),
        )
    }

    /// The global constraint passes over an edge with an unchosen end, so it needs only those given.
    fn connecting(
        &self,
        nodes: &[Constraint],
        limit: Limit,
        rest: impl IntoIterator<Item = Constraint>,
    ) -> Constraint {
        if let Some(mistake) = self.mistake {
            return Constraint::faulty(mistake);
        }
        let global =
            Global::Connected(Arc::new(Topology::new(nodes.len(), self.ends.clone(), limit)));
        let name = if limit == Limit::NoCycle { "connected_without_cycles" } else { "connected" };
        let whole = Constraint::global(name, global, [listed(nodes), listed(&self.edges)]);
        let given = self.edges.iter().zip(&self.ends).filter(|_| self.given == Given::Both);
        let has_ends = given.flat_map(|(edge, ends)| ends.map(|it| edge.implies(&nodes[it])));
        all([whole].into_iter().chain(has_ends).chain(rest))
    }

    /// Each chosen node has two chosen edges, less one for each time that it is an end.
    fn degrees(&self, nodes: &[Constraint], ends: &[usize]) -> Vec<Constraint> {
        let edges = self.chosen_edges();
        let each = self.at_each_node(&edges).into_iter().zip(nodes).enumerate();
        let times = |node| ends.iter().filter(|&&it| it == node).count() as i64;
        each.map(|(node, (edges, chosen))| (sum(edges) + times(node)).equals(2 * chosen)).collect()
    }

    fn chosen_edges(&self) -> Vec<Constraint> {
        match self.given {
            Given::Nodes => {
                self.ends.iter().map(|&[a, b]| &self.nodes[a] & &self.nodes[b]).collect()
            }
            Given::Edges | Given::Both => self.edges.clone(),
        }
    }

    fn at_each_node<'a>(&self, edges: &'a [Constraint]) -> Vec<Vec<&'a Constraint>> {
        let mut lists = vec![Vec::new(); self.nodes.len().max(self.numbers.len())];
        for (edge, ends) in edges.iter().zip(&self.ends) {
            ends.iter().for_each(|&node| lists[node].push(edge));
        }
        lists
    }
}

impl<T: Clone + Into<Constraint>> Grid<T> {
    /// The graph of its cells, with an edge for each two that share a side. The chosen ones are those
    /// that are true.
    ///
    /// ```
    /// use csp_core::{Model, sum};
    ///
    /// let mut model = Model::new();
    /// let shaded = model.bool_grid("shaded", 2, 3);
    /// model.require(shaded.graph().is_connected() & sum(&shaded).equals(3));
    /// assert_eq!(model.solver()?.count().exact(), Some(10));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn graph(&self) -> Graph<(usize, usize)> {
        Graph::of_nodes(self.indexed().map(|(at, it)| (at, it.clone())), self.adjacent_pairs())
    }
}
