//! The constraints on graphs, against their plain meanings.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::globals::cycle_length;

type Edges = Vec<(usize, usize)>;

/// What the chosen part of a graph must be.
#[derive(Clone, Copy)]
enum Shape {
    Connected,
    Tree,
    Loop,
    Path { from: usize, to: usize },
    Region { size: usize },
}

impl Shape {
    fn of(self, graph: Graph<usize>) -> Constraint {
        match self {
            Self::Connected => graph.is_connected(),
            Self::Tree => graph.is_tree(),
            Self::Loop => graph.is_loop(),
            Self::Path { from, to } => graph.is_path(from, to),
            Self::Region { size } => graph.is_region(size),
        }
    }

    fn ends_at(self, node: usize) -> bool {
        matches!(self, Self::Path { from, to } if node == from || node == to)
    }
}

/// The chosen nodes, and the chosen edges.
struct Subgraph {
    nodes: Vec<usize>,
    edges: Edges,
}

impl Subgraph {
    fn is_connected(&self) -> bool {
        let mut reached = Vec::from_iter(self.nodes.first().copied());
        for _ in &self.nodes {
            for &(a, b) in &self.edges {
                if reached.contains(&a) != reached.contains(&b) {
                    reached.extend([a, b]);
                }
            }
        }
        let has_ends =
            self.edges.iter().all(|(a, b)| self.nodes.contains(a) && self.nodes.contains(b));
        has_ends && self.nodes.iter().all(|node| reached.contains(node))
    }

    fn degree(&self, node: usize) -> usize {
        self.edges.iter().map(|&(a, b)| usize::from(a == node) + usize::from(b == node)).sum()
    }

    fn is(&self, shape: Shape) -> bool {
        if !self.is_connected() {
            return false;
        }
        let is_tree = self.nodes.len() == self.edges.len() + 1;
        match shape {
            Shape::Connected => true,
            Shape::Tree => is_tree,
            Shape::Loop => {
                !self.nodes.is_empty() && self.nodes.iter().all(|&node| self.degree(node) == 2)
            }
            Shape::Path { from, to } if from == to => is_tree && self.nodes == [from],
            Shape::Path { from, to } => {
                let has_no_fork = self.nodes.iter().all(|&node| self.degree(node) <= 2);
                is_tree && has_no_fork && self.degree(from) == 1 && self.degree(to) == 1
            }
            Shape::Region { size } => self.nodes.len() == size,
        }
    }
}

/// Five graphs for each shape.
const GRAPHS: u64 = 25;

/// Random edges, with self-loops and parallel ones, and a shape. The ends of a path have an edge.
fn random_case(nodes: usize, edges: usize, seed: u64) -> (Edges, Shape) {
    let mut rng = Rng::with_seed(seed);
    let edges = Edges::from_iter((0..edges).map(|_| (rng.usize(..nodes), rng.usize(..nodes))));
    let (from, _) = edges[0];
    let (_, to) = edges[1];
    let shape = match seed % 5 {
        0 => Shape::Connected,
        1 => Shape::Tree,
        2 => Shape::Loop,
        3 => Shape::Path { from, to },
        _ => Shape::Region { size: 2 + from % 3 },
    };
    (edges, shape)
}

/// The positions at which the value is 1.
fn ones(values: &[i64]) -> impl Iterator<Item = usize> {
    (0..values.len()).filter(|&at| values[at] == 1)
}

/// Each edge with the condition on which it is chosen.
fn with_conditions(edges: &Edges, conditions: &[Constraint]) -> Vec<(usize, usize, Constraint)> {
    edges.iter().zip(conditions).map(|(&(a, b), condition)| (a, b, condition.clone())).collect()
}

/// Runs the harness on variables of 0 and 1, which `post` gets as conditions.
fn check(
    arity: usize,
    seed: u64,
    holds: impl Fn(&[i64]) -> bool,
    post: impl Fn(Vec<Constraint>) -> Constraint,
) {
    let post = |vars: &[IntVar]| post(vars.iter().map(|var| var.equals(1)).collect());
    let first = 100 * seed;
    Harness::new(arity..=arity, holds, post).values(0..=1).seeds(first..first + 12).run();
}

#[test]
fn graphs_of_chosen_nodes() {
    for seed in 0..GRAPHS {
        let (edges, shape) = random_case(6, 8, seed);
        let holds = |values: &[i64]| {
            let between = edges.iter().copied().filter(|&(a, b)| [values[a], values[b]] == [1, 1]);
            Subgraph { nodes: ones(values).collect(), edges: between.collect() }.is(shape)
        };
        check(6, seed, holds, |chosen| shape.of(Graph::of_nodes((0..).zip(chosen), edges.clone())));
    }
}

#[test]
fn graphs_of_chosen_edges() {
    for seed in 0..GRAPHS {
        let (edges, shape) = random_case(5, 7, seed);
        let holds = |values: &[i64]| {
            let chosen = Edges::from_iter(ones(values).map(|at| edges[at]));
            let has_edge = |node| chosen.iter().any(|&(a, b)| a == node || b == node);
            let nodes = (0..5).filter(|&node| has_edge(node) || shape.ends_at(node)).collect();
            Subgraph { nodes, edges: chosen }.is(shape)
        };
        check(7, seed, holds, |chosen| shape.of(Graph::of_edges(with_conditions(&edges, &chosen))));
    }
}

#[test]
fn graphs_of_both() {
    for seed in 0..GRAPHS {
        let (edges, shape) = random_case(3, 4, seed);
        let holds = |values: &[i64]| {
            let (of_nodes, of_edges) = values.split_at(3);
            let edges = ones(of_edges).map(|at| edges[at]).collect();
            Subgraph { nodes: ones(of_nodes).collect(), edges }.is(shape)
        };
        check(7, seed, holds, |chosen| {
            let (of_nodes, of_edges) = chosen.split_at(3);
            shape.of(Graph::new((0..3).zip(of_nodes), with_conditions(&edges, of_edges)))
        });
    }
}

#[test]
fn both_engines_count_the_shapes_of_a_grid() {
    let mut model = Model::new();
    let cell = model.bool_grid("cell", 4, 4);

    // The edges of the first three rows.
    let mut on_edges = Model::new();
    let pairs = Vec::from_iter(cell.adjacent_pairs().filter(|&(_, (row, _))| row < 3));
    let is_chosen = on_edges.bools("edge", pairs.len());
    let edges = Graph::of_edges(pairs.iter().zip(is_chosen).map(|(&(a, b), edge)| (a, b, edge)));
    let spans = Graph::new(
        cell.positions().into_iter().take(12).map(|at| (at, Constraint::constant(true))),
        pairs.iter().zip(on_edges.variables()).map(|(&(a, b), edge)| (a, b, edge.equals(1))),
    );

    // A059525, A006192 and A006238 in the OEIS. The empty set is connected too.
    for (solver, constraint, count) in [
        (model.solver().unwrap(), cell.graph().is_connected(), 11_506 + 1),
        (on_edges.solver().unwrap(), edges.is_path((0, 0), (2, 3)), 38),
        (on_edges.solver().unwrap(), spans.is_tree(), 2415),
        // The fixed tetrominoes, each in all its places.
        (model.solver().unwrap(), cell.graph().is_region(4), 8 + 9 + 16 * 6),
    ] {
        for learning in [Learning::Never, Learning::Always] {
            let solver = solver.assuming([&constraint]).unwrap().learning(learning);
            assert_eq!(solver.count().exact(), Some(count));
        }
    }
}

#[test]
fn cut_nodes_are_chosen_and_stranded_ones_are_not() {
    let mut model = Model::new();
    let cell = model.bool_grid("cell", 1, 6);
    model.require(cell.graph().is_connected() & cell[(0, 0)] & cell[(0, 2)] & !cell[(0, 4)]);
    let Deduction::Remaining(left) = model.solver().unwrap().deduce() else { panic!() };
    let values = Vec::from_iter(cell.iter().map(|cell| left.value(cell.into())));
    assert_eq!(values, [Some(1), Some(1), Some(1), None, Some(0), Some(0)]);
}

/// Large enough for floods to take turns and to meet holes. With few variables, settling one node settles others.
#[test]
fn the_engines_agree_on_grids_whose_cells_share_variables() {
    let mut conflicts = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let flags = model.bools("flag", 10);
        let side = rng.usize(3..12);
        let cell = Grid::from_fn(side, side, |_, _| match (rng.u8(..7), flags[rng.usize(..10)]) {
            (0, flag) => flag.into(),
            (1, flag) => (!flag).into(),
            (2, flag) => flag | flags[0],
            (kind, _) => Constraint::constant(kind > 3 || seed % 2 == 0),
        });
        model.require(cell.graph().is_connected());

        let solver = model.solver().unwrap();
        let learnt = solver.clone().learning(Learning::Always).count();
        assert_eq!(learnt.exact(), solver.count().exact(), "seed {seed}");
        conflicts += learnt.statistics().conflicts;
    }
    assert!(conflicts > 1000, "{conflicts}");
}

#[test]
fn a_cut_is_explained_after_its_own_side_has_lost_a_node() {
    let mut model = Model::new();
    let [a, c, d] = ["a", "c", "d"].map(|name| model.bool(name));
    let nodes = [!d, !d, !a, !d, !c, a, d]
        .map(Constraint::from)
        .into_iter()
        .chain([Constraint::constant(true)]);
    let pairs = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 5), (5, 6), (6, 7), (5, 2)];
    model.require(Graph::of_nodes(nodes.enumerate(), pairs).is_connected());
    assert_eq!(model.solver().unwrap().learning(Learning::Always).count().exact(), Some(1));
}

#[test]
fn a_node_that_is_missing_or_repeated_is_an_error() {
    let yes = Constraint::constant(true);
    for (constraint, cause) in [
        (Graph::of_nodes([("a", &yes)], [("a", "b")]).is_tree(), "an edge to a node"),
        (Graph::of_nodes([("a", &yes), ("a", &yes)], []).is_connected(), "twice"),
        (Graph::of_edges([("a", "b", &yes)]).is_path("a", "c"), "a path to a node"),
    ] {
        let error = Model::new().solver().unwrap().assuming([constraint]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn subcircuits() {
    let holds = |next: &[i64]| {
        let moving = Vec::from_iter((0..next.len()).filter(|&node| next[node] != node as i64));
        moving.is_empty() || cycle_length(next, moving[0]) == Some(moving.len())
    };
    for n in 0..=5 {
        Harness::new(n..=n, holds, |x| subcircuit(x)).values(-1..=n as i64).seeds(0..100).run();
        Harness::new(n + 1..=n + 1, holds, |x| subcircuit(x))
            .values(0..=n as i64)
            .seeds(0..200)
            .run();
    }

    let mut model = Model::new();
    let next = model.ints("next", 7, 0..7);
    model.require(subcircuit(&next));
    for learning in [Learning::Never, Learning::Always] {
        // None, and for each k from 2 the (k - 1)! rounds of each k nodes.
        let count = 1 + 21 + 35 * 2 + 35 * 6 + 21 * 24 + 7 * 120 + 720;
        assert_eq!(model.solver().unwrap().learning(learning).count().exact(), Some(count));
    }
}

#[test]
fn a_grid_knows_its_edges_and_windows() {
    let grid = Grid::from_rows([[1, 2, 3], [4, 5, 6]]).unwrap();
    assert_eq!((grid.edges().count(), grid.adjacent_pairs().count()), (17, 7));
    let sides = grid
        .edges_of((0, 2))
        .map(|edge| (edge.ends, edge.cells.map(|cell| cell.map(|at| grid[at]))));
    assert_eq!(sides[0], ([(0, 2), (0, 3)], [None, Some(3)]));
    assert_eq!(sides[1], ([(0, 2), (1, 2)], [Some(2), Some(3)]));
    assert_eq!(sides[2], ([(0, 3), (1, 3)], [Some(3), None]));
    assert_eq!(sides[3], ([(1, 2), (1, 3)], [Some(3), Some(6)]));
    assert!(grid.windows(2, 2).eq([[1, 2, 4, 5], [2, 3, 5, 6]]));
    assert_eq!(grid.windows(3, 1).count(), 0);
    assert_eq!(Grid::from_fn(0, 3, |_, _| 0).diagonals().count(), 0);
}
