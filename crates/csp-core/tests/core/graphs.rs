//! The constraints on graphs, against their plain meanings.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

type Edges = Vec<(usize, usize)>;

/// The chosen nodes, and the chosen edges.
#[derive(Clone, Debug)]
struct Part(Vec<usize>, Edges);

impl Part {
    fn is_connected(&self) -> bool {
        let mut reached = Vec::from_iter(self.0.first().copied());
        for _ in &self.0 {
            for &(a, b) in &self.1 {
                if reached.contains(&a) != reached.contains(&b) {
                    reached.extend([a, b]);
                }
            }
        }
        let has_ends = self.1.iter().all(|(a, b)| self.0.contains(a) && self.0.contains(b));
        has_ends && self.0.iter().all(|it| reached.contains(it))
    }

    fn is(&self, shape: usize, ends: [usize; 2]) -> bool {
        let degree = |node: usize| {
            self.1.iter().flat_map(|it| [it.0, it.1]).filter(|&it| it == node).count()
        };
        let is_tree = self.0.len() == self.1.len() + 1;
        self.is_connected()
            && match shape {
                0 => true,
                4 => self.0.len() == 2 + ends[0] % 3,
                1 => is_tree,
                2 => !self.0.is_empty() && self.0.iter().all(|&it| degree(it) == 2),
                _ if ends[0] == ends[1] => is_tree && self.0 == [ends[0]],
                _ => {
                    is_tree
                        && ends.map(degree) == [1, 1]
                        && self.0.iter().all(|&it| degree(it) <= 2)
                }
            }
    }
}

fn shaped(graph: Graph<usize>, shape: usize, [from, to]: [usize; 2]) -> Constraint {
    [
        graph.is_connected(),
        graph.is_tree(),
        graph.is_loop(),
        graph.is_path(from, to),
        graph.is_region(2 + from % 3),
    ][shape]
        .clone()
}

/// Random graphs, with self-loops and parallel edges, and two nodes that have an edge.
fn cases(nodes: usize, edges: usize) -> impl Iterator<Item = (Edges, usize, [usize; 2], u64)> {
    (0..25).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let edges = Edges::from_iter((0..edges).map(|_| (rng.usize(..nodes), rng.usize(..nodes))));
        let ends = [edges[0].0, edges[1].1];
        (edges, seed as usize % 5, ends, 100 * seed)
    })
}

fn ones(values: &[i64]) -> impl Iterator<Item = usize> {
    (0..values.len()).filter(|&it| values[it] == 1)
}

fn check(
    arity: usize,
    seed: u64,
    holds: impl Fn(&[i64]) -> bool,
    post: impl Fn(Vec<Constraint>) -> Constraint,
) {
    let post = |vars: &[IntVar]| post(vars.iter().map(|it| it.equals(1)).collect());
    Harness::new(arity..=arity, holds, post).values(0..=1).seeds(seed..seed + 12).run();
}

#[test]
fn graphs_of_chosen_nodes() {
    for (edges, shape, ends, seed) in cases(6, 8) {
        let holds = |values: &[i64]| {
            let between = edges.iter().copied().filter(|&(a, b)| [values[a], values[b]] == [1, 1]);
            Part(ones(values).collect(), between.collect()).is(shape, ends)
        };
        check(6, seed, holds, |it| {
            shaped(Graph::of_nodes((0..).zip(it), edges.clone()), shape, ends)
        });
    }
}

#[test]
fn graphs_of_chosen_edges() {
    for (edges, shape, ends, seed) in cases(5, 7) {
        let holds = |values: &[i64]| {
            let chosen = Edges::from_iter(ones(values).map(|it| edges[it]));
            let is_in = |it: &usize| {
                chosen.iter().any(|(a, b)| a == it || b == it) || (shape == 3 && ends.contains(it))
            };
            Part((0..5).filter(is_in).collect(), chosen.clone()).is(shape, ends)
        };
        let given =
            |chosen: Vec<Constraint>| edges.iter().zip(chosen).map(|(&(a, b), it)| (a, b, it));
        check(7, seed, holds, |it| shaped(Graph::of_edges(given(it)), shape, ends));
    }
}

#[test]
fn graphs_of_both() {
    for (edges, shape, ends, seed) in cases(3, 4) {
        let holds = |values: &[i64]| {
            Part(ones(&values[..3]).collect(), ones(&values[3..]).map(|it| edges[it]).collect())
                .is(shape, ends)
        };
        check(7, seed, holds, |all| {
            let given = edges.iter().zip(&all[3..]).map(|(&(a, b), it)| (a, b, it));
            shaped(Graph::new((0..3).zip(&all), given), shape, ends)
        });
    }
}

#[test]
fn both_engines_count_the_shapes_of_a_grid() {
    let mut model = Model::new();
    let cell = model.bool_grid("cell", 4, 4);
    let mut on_edges = Model::new();
    let pairs = cell.adjacent_pairs().filter(|it| it.1.0 < 3);
    let edges = Graph::of_edges(pairs.map(|(a, b)| (a, b, on_edges.bool("edge"))));
    let spans = Graph::new(
        cell.positions().into_iter().take(12).map(|at| (at, Constraint::constant(true))),
        cell.adjacent_pairs()
            .filter(|it| it.1.0 < 3)
            .zip(on_edges.variables())
            .map(|((a, b), it)| (a, b, it.equals(1))),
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
    let values = Vec::from_iter(cell.iter().map(|it| left.value(it.into())));
    assert_eq!(values, [Some(1), Some(1), Some(1), None, Some(0), Some(0)]);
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
        let moving = Vec::from_iter((0..next.len()).filter(|&it| next[it] != it as i64));
        let step = |at: &usize| usize::try_from(next[*at]).ok().filter(|&it| it < next.len());
        let walk = std::iter::successors(moving.first().copied(), step).skip(1).take(next.len());
        walk.into_iter().position(|it| it == moving[0]) == moving.len().checked_sub(1)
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
    let sides =
        grid.edges_of((0, 2)).map(|it| (it.ends, it.cells.map(|cell| cell.map(|at| grid[at]))));
    assert_eq!(sides[0], ([(0, 2), (0, 3)], [None, Some(3)]));
    assert_eq!(sides[1], ([(0, 2), (1, 2)], [Some(2), Some(3)]));
    assert_eq!(sides[2], ([(0, 3), (1, 3)], [Some(3), None]));
    assert_eq!(sides[3], ([(1, 2), (1, 3)], [Some(3), Some(6)]));
    assert!(grid.windows(2, 2).eq([[1, 2, 4, 5], [2, 3, 5, 6]]) && grid.windows(3, 1).count() == 0);
    assert_eq!(Grid::from_fn(0, 3, |_, _| 0).diagonals().count(), 0);
}
