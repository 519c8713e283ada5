//! Constraints on the chosen nodes and edges of a graph.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::flat::Global;
use crate::flat::topology::{Limit, Topology};
use crate::model::functions::listed;
use crate::model::{Constraint, Expr, Grid, Truth, all, any, sum};

/// An undirected graph of which a solution chooses a part. Its methods are constraints on that part.
///
/// A node is any value that can be hashed, such as a name or a position in a grid. Whether a node or
/// an edge is chosen is a Boolean variable, any constraint, or a plain `bool`.
///
/// ```
/// use csp_core::{Graph, Model};
///
/// let mut model = Model::new();
/// let mut roads = Vec::new();
/// for (town, other_town) in [("A", "B"), ("B", "C"), ("C", "D"), ("D", "A"), ("A", "C")] {
///     let is_taken = model.bool(format!("{town} to {other_town}"));
///     roads.push((town, other_town, is_taken));
/// }
/// let trip = Graph::of_edges(roads);
///
/// let solver = model.solver()?;
/// let round_trips = solver.assuming([trip.is_loop()])?;
/// assert_eq!(round_trips.count().exact(), Some(3));
///
/// let ways_from_b_to_d = solver.assuming([trip.is_path("B", "D")])?;
/// assert_eq!(ways_from_b_to_d.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph<N> {
    /// Each node's position in `nodes`.
    numbers: FxHashMap<N, usize>,
    /// Whether each node is chosen.
    nodes: Vec<Constraint>,
    /// The numbers of the two nodes of each edge.
    ends: Vec<[usize; 2]>,
    /// Whether each edge is chosen.
    edges: Vec<Constraint>,
    given: Given,
    /// What is wrong with the graph, for each constraint on it to report.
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
    /// Makes a graph from each node and each edge, with whether it is chosen. In every constraint
    /// on the graph, a chosen edge has chosen ends. An edge to a node that is not listed is an
    /// error in the model.
    pub fn new(
        nodes: impl IntoIterator<Item = (N, impl Truth)>,
        edges: impl IntoIterator<Item = (N, N, impl Truth)>,
    ) -> Self {
        let mut graph = Self::empty(Given::Both);
        for (node, chosen) in nodes {
            let earlier_number = graph.numbers.insert(node, graph.nodes.len());
            if earlier_number.is_some() {
                graph.mistake = Some("lists a node of its graph twice");
            }
            graph.nodes.push(chosen.into_constraint());
        }

        for (one, other, chosen) in edges {
            let Some(ends) = graph.numbers_of(&one, &other) else {
                graph.mistake = Some("has an edge to a node that its graph does not list");
                continue;
            };
            graph.ends.push(ends);
            graph.edges.push(chosen.into_constraint());
        }
        graph
    }

    /// Makes a graph from each node with whether it is chosen, and the pairs that are neighbours.
    /// An edge is chosen just when its ends are.
    pub fn of_nodes(
        nodes: impl IntoIterator<Item = (N, impl Truth)>,
        pairs: impl IntoIterator<Item = (N, N)>,
    ) -> Self {
        let always = Constraint::constant(true);
        let edges = pairs.into_iter().map(|(one, other)| (one, other, &always));
        Self { given: Given::Nodes, ..Self::new(nodes, edges) }
    }

    /// Makes a graph from each edge with whether it is chosen. A node is chosen just when an edge
    /// at it is.
    pub fn of_edges(edges: impl IntoIterator<Item = (N, N, impl Truth)>) -> Self {
        Self::of_edges_among([], edges)
    }

    /// As [`of_edges`](Self::of_edges), with some nodes that may have no edge.
    pub(in crate::model) fn of_edges_among(
        nodes: impl IntoIterator<Item = N>,
        edges: impl IntoIterator<Item = (N, N, impl Truth)>,
    ) -> Self {
        let mut graph = Self::empty(Given::Edges);
        for node in nodes {
            graph.number_or_add(node);
        }
        for (one, other, chosen) in edges {
            let one = graph.number_or_add(one);
            let other = graph.number_or_add(other);
            graph.ends.push([one, other]);
            graph.edges.push(chosen.into_constraint());
        }

        graph.nodes = graph.at_each_node(&graph.edges).into_iter().map(any).collect();
        graph
    }

    fn empty(given: Given) -> Self {
        Self {
            numbers: FxHashMap::default(),
            nodes: Vec::new(),
            ends: Vec::new(),
            edges: Vec::new(),
            given,
            mistake: None,
        }
    }

    /// The numbers of two nodes, if the graph has both.
    fn numbers_of(&self, one: &N, other: &N) -> Option<[usize; 2]> {
        Some([*self.numbers.get(one)?, *self.numbers.get(other)?])
    }

    /// The node's number. A new node gets the next one.
    fn number_or_add(&mut self, node: N) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(node).or_insert(next)
    }

    /// The chosen edges lead from each chosen node to every other. It holds if none is chosen.
    pub fn is_connected(&self) -> Constraint {
        self.connecting(&self.nodes, Limit::None, [])
    }

    /// The chosen part is connected, and has just so many nodes. Unlike a separate count, this
    /// rules out the nodes that are too far away. The size may be a variable or any expression.
    pub fn is_region(&self, size: impl Into<Expr>) -> Constraint {
        let size: Expr = size.into();
        let has_size = sum(&self.nodes).equals(&size);
        self.connecting(&self.nodes, Limit::MostNodes(size), [has_size])
    }

    /// The chosen edges divide the chosen nodes into *regions*, and each node's size is that of its
    /// region. An edge between two nodes of one region is chosen, so a division has just one solution.
    ///
    /// A node that is not chosen has the size 0. But in a graph [of edges](Self::of_edges) every node
    /// is in a region, if only by itself.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let is_land = model.bool_grid("land", 1, 5);
    /// let size = model.int_grid("size", 1, 5, 0..=5);
    /// model.require(is_land.graph().is_divided(|&at| size[at]));
    /// model.require(size[(0, 0)].equals(1) & size[(0, 2)].equals(3));
    ///
    /// let solution = model.solver()?.solve().into_result()?;
    /// assert_eq!(solution.values(&size), [1, 0, 3, 3, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_divided<S: Into<Expr>>(&self, mut size: impl FnMut(&N) -> S) -> Constraint {
        if let Some(mistake) = self.mistake {
            return Constraint::faulty(mistake);
        }

        let mut nodes_in_order = vec![None; self.nodes.len()];
        for (node, &number) in &self.numbers {
            nodes_in_order[number] = Some(node);
        }
        let mut sizes = Vec::with_capacity(self.nodes.len());
        for (node, is_chosen) in nodes_in_order.into_iter().flatten().zip(&self.nodes) {
            let size: Expr = size(node).into();
            // To the global constraint, a node that is not chosen is a region of one.
            sizes.push(if self.given == Given::Edges { size } else { size + !is_chosen });
        }

        // An edge from such a node to itself is within that region.
        let mut joins = self.chosen_edges();
        for (join, &[one, other]) in joins.iter_mut().zip(&self.ends) {
            if one == other && self.given != Given::Edges {
                *join |= !&self.nodes[one];
            }
        }

        let topology = Arc::new(Topology::new(self.nodes.len(), self.ends.clone()));
        let global = Global::Regions { edges: listed(joins), sizes, topology };
        all([Constraint::global("divided", global)]
            .into_iter()
            .chain(self.ends_are_chosen(&self.nodes)))
    }

    /// The chosen part is connected, and has a node but no cycle.
    pub fn is_tree(&self) -> Constraint {
        let one_more_node_than_edges = sum(&self.nodes).equals(sum(self.chosen_edges()) + 1);
        self.connecting(&self.nodes, Limit::NoCycle, [one_more_node_than_edges])
    }

    /// The chosen part is one loop, which never touches itself. It need not have every node.
    pub fn is_loop(&self) -> Constraint {
        let degrees = self.degrees(&self.nodes, &[]);
        let has_node = any(&self.nodes);
        self.connecting(&self.nodes, Limit::None, degrees.into_iter().chain([has_node]))
    }

    /// The chosen part is one path between two nodes, which never touches itself. From a node to
    /// itself, that is just the node. A node that the graph lacks is an error in the model.
    pub fn is_path(&self, from: N, to: N) -> Constraint {
        let Some([from, to]) = self.numbers_of(&from, &to) else {
            return Constraint::faulty("has a path to a node that its graph does not list");
        };

        // A path from a node to itself has no edge, so its ends cannot follow from the edges.
        let mut nodes = self.nodes.clone();
        if self.given == Given::Edges {
            nodes[from] = Constraint::constant(true);
            nodes[to] = Constraint::constant(true);
        }

        let degrees = self.degrees(&nodes, &[from, to]);
        let ends_are_chosen = [nodes[from].clone(), nodes[to].clone()];
        self.connecting(&nodes, Limit::NoCycle, degrees.into_iter().chain(ends_are_chosen))
    }

    /// The constraint that the chosen part is connected within a limit, and that the rest hold too.
    ///
    /// The global constraint passes over an edge with an unchosen end, so it takes the edges as given.
    fn connecting(
        &self,
        nodes: &[Constraint],
        limit: Limit<Expr>,
        rest: impl IntoIterator<Item = Constraint>,
    ) -> Constraint {
        if let Some(mistake) = self.mistake {
            return Constraint::faulty(mistake);
        }

        let name = match limit {
            Limit::NoCycle => "connected_without_cycles",
            _ => "connected",
        };
        let topology = Arc::new(Topology::new(nodes.len(), self.ends.clone()));
        let global =
            Global::Connected { nodes: listed(nodes), edges: listed(&self.edges), limit, topology };

        let mut parts = vec![Constraint::global(name, global)];
        parts.extend(self.ends_are_chosen(nodes));
        parts.extend(rest);
        all(parts)
    }

    /// A chosen edge has chosen ends. That needs saying only if the user has given both.
    fn ends_are_chosen(&self, nodes: &[Constraint]) -> Vec<Constraint> {
        let mut implications = Vec::new();
        if self.given == Given::Both {
            for (edge, ends) in self.edges.iter().zip(&self.ends) {
                implications.extend(ends.map(|end| edge.implies(&nodes[end])));
            }
        }
        implications
    }

    /// Each chosen node has two chosen edges, less one for each time that it is an end of the path.
    fn degrees(&self, nodes: &[Constraint], path_ends: &[usize]) -> Vec<Constraint> {
        let edges = self.chosen_edges();
        let edges_at = self.at_each_node(&edges);

        let mut degrees = Vec::with_capacity(nodes.len());
        for (node, (own_edges, is_chosen)) in edges_at.into_iter().zip(nodes).enumerate() {
            let times_an_end = path_ends.iter().filter(|&&end| end == node).count() as i64;
            degrees.push((sum(own_edges) + times_an_end).equals(2 * is_chosen));
        }
        degrees
    }

    fn chosen_edges(&self) -> Vec<Constraint> {
        match self.given {
            Given::Nodes => self
                .ends
                .iter()
                .map(|&[one, other]| &self.nodes[one] & &self.nodes[other])
                .collect(),
            Given::Edges | Given::Both => self.edges.clone(),
        }
    }

    /// For each node, the constraints of the edges that end at it.
    fn at_each_node<'a>(&self, edges: &'a [Constraint]) -> Vec<Vec<&'a Constraint>> {
        let mut lists = vec![Vec::new(); self.nodes.len().max(self.numbers.len())];
        for (edge, ends) in edges.iter().zip(&self.ends) {
            for &node in ends {
                lists[node].push(edge);
            }
        }
        lists
    }
}

impl<T: Clone + Truth> Grid<T> {
    /// The graph of the cells, with an edge for each two that share a side. The chosen ones are those
    /// that are true.
    ///
    /// ```
    /// use csp_core::{Model, sum};
    ///
    /// let mut model = Model::new();
    /// let shaded = model.bool_grid("shaded", 2, 3);
    /// model.require(sum(&shaded).equals(3));
    /// model.require(shaded.graph().is_connected());
    ///
    /// assert_eq!(model.solver()?.count().exact(), Some(10));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn graph(&self) -> Graph<(usize, usize)> {
        let nodes = self.indexed().map(|(position, cell)| (position, cell.clone()));
        Graph::of_nodes(nodes, self.adjacent_pairs())
    }
}
