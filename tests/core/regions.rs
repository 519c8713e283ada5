//! Divisions into regions, and regions of a variable size, against their plain meanings.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

type Ends = (usize, usize);

/// With self-loops and parallel edges.
fn random_edges(nodes: usize, edges: usize, seed: u64) -> Vec<Ends> {
    let mut rng = Rng::with_seed(seed);
    (0..edges).map(|_| (rng.usize(..nodes), rng.usize(..nodes))).collect()
}

/// For each node, the least node that the joins connect it with.
fn regions(nodes: usize, joins: &[Ends]) -> Vec<usize> {
    let mut region = Vec::from_iter(0..nodes);
    for _ in 0..nodes {
        for &(one, other) in joins {
            let least = region[one].min(region[other]);
            region[one] = least;
            region[other] = least;
        }
    }
    region
}

fn size_of(node: usize, region: &[usize]) -> i64 {
    region.iter().filter(|&&other| other == region[node]).count() as i64
}

fn is_a_division(edges: &[Ends], is_join: &[bool], sizes: &[i64]) -> bool {
    let joins = Vec::from_iter((0..edges.len()).filter(|&at| is_join[at]).map(|at| edges[at]));
    let region = regions(sizes.len(), &joins);
    let parts_two = |at: usize| is_join[at] || region[edges[at].0] != region[edges[at].1];
    (0..edges.len()).all(parts_two)
        && (0..sizes.len()).all(|node| sizes[node] == size_of(node, &region))
}

#[test]
fn divisions_by_edges() {
    for seed in 0..30 {
        let edges = random_edges(3, 3 + seed as usize % 2, seed);
        let holds = |values: &[i64]| {
            let (sizes, joins) = values.split_at(3);
            is_a_division(&edges, &Vec::from_iter(joins.iter().map(|&join| join >= 2)), sizes)
        };
        let post = |vars: &[IntVar]| {
            let joins = edges.iter().zip(&vars[3..]).map(|(&(a, b), var)| (a, b, var.at_least(2)));
            Graph::new((0..3).map(|node| (node, true)), joins).is_divided(|&node| vars[node])
        };
        let arity = 3 + edges.len();
        Harness::new(arity..=arity, holds, post)
            .values(1..=3)
            .seeds(100 * seed..100 * seed + 12)
            .run();
    }
}

#[test]
fn divisions_of_chosen_nodes() {
    for seed in 0..30 {
        let edges = random_edges(5, 6, seed);
        let holds = |sizes: &[i64]| {
            let joins = edges.iter().copied().filter(|&(a, b)| sizes[a] != 0 && sizes[b] != 0);
            let region = regions(5, &Vec::from_iter(joins));
            (0..5).all(|node| sizes[node] == 0 || sizes[node] == size_of(node, &region))
        };
        let post = |sizes: &[IntVar]| {
            let nodes = (0..5).map(|node| (node, sizes[node].not_equals(0)));
            Graph::of_nodes(nodes, edges.clone()).is_divided(|&node| sizes[node])
        };
        Harness::new(5..=5, holds, post).values(0..=4).seeds(100 * seed..100 * seed + 12).run();
    }
}

/// Only the walls and two sizes vary, so the harness can afford a graph on which every rule has work.
#[test]
fn divisions_of_a_grid_with_clues() {
    let grid = Grid::from_fn(2, 3, |row, column| 3 * row + column);
    let edges = Vec::from_iter(grid.adjacent_pairs().map(|(one, other)| (grid[one], grid[other])));
    let holds = |sizes: &[i64]| {
        let is_join = Vec::from_iter(edges.iter().map(|&(one, other)| sizes[one] == sizes[other]));
        is_a_division(&edges, &is_join, sizes)
    };
    let post = |sizes: &[IntVar]| {
        let joins = edges.iter().map(|&(one, other)| (one, other, sizes[one].equals(sizes[other])));
        Graph::of_edges(joins).is_divided(|&node| sizes[node])
    };
    Harness::new(6..=6, holds, post).values(1..=5).seeds(0..200).run();
}

#[test]
fn sizes_may_be_anything() {
    let holds = |values: &[i64]| is_a_division(&[(0, 1)], &[values[2] > 0], &values[..2]);
    let post = |vars: &[IntVar]| {
        Graph::of_edges([(0, 1, vars[2].greater_than(0))]).is_divided(|&node| vars[node])
    };
    Harness::new(3..=3, holds, post).extreme_values().seeds(0..300).run();

    let holds = |values: &[i64]| values[2] == i64::from(values[0] > 0) + i64::from(values[1] > 0);
    let post = |vars: &[IntVar]| {
        let nodes = (0..2).map(|node| (node, vars[node].greater_than(0)));
        Graph::of_nodes(nodes, [(0, 1)]).is_region(vars[2])
    };
    Harness::new(3..=3, holds, post).extreme_values().seeds(0..300).run();
}

#[test]
fn regions_of_a_variable_size() {
    for seed in 0..30 {
        let edges = random_edges(5, 6, seed);
        let holds = |values: &[i64]| {
            let chosen = Vec::from_iter((0..5).filter(|&node| values[node] >= 2));
            let joins =
                edges.iter().copied().filter(|(a, b)| chosen.contains(a) && chosen.contains(b));
            let region = regions(5, &Vec::from_iter(joins));
            chosen.len() as i64 == values[5] && chosen.iter().all(|&node| region[node] == chosen[0])
        };
        let post = |vars: &[IntVar]| {
            let nodes = (0..5).map(|node| (node, vars[node].at_least(2)));
            Graph::of_nodes(nodes, edges.clone()).is_region(vars[5])
        };
        Harness::new(6..=6, holds, post).values(0..=3).seeds(100 * seed..100 * seed + 12).run();
    }
}

#[test]
fn both_engines_count_the_divisions_of_a_grid() {
    // A145835, A004003 and A172477 in the OEIS: all divisions, those into dominoes, and those into tetrominoes.
    for (side, sizes, count) in [(3, 1..=9, 1434), (6, 2..=2, 6728), (4, 4..=4, 117)] {
        let mut model = Model::new();
        let wall = model.borders("wall", side, side);
        let size = model.int_grid("size", side, side, sizes);
        model.require(wall.divide(&size));
        for learning in [Learning::Never, Learning::Always] {
            assert_eq!(model.solver().unwrap().learning(learning).count().exact(), Some(count));
        }
    }
}

/// A wrong reason would lose the planted division, on grids too large for the harness.
#[test]
fn the_engines_agree_around_planted_divisions() {
    let mut conflicts = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let colours = Grid::from_fn(5, 5, |_, _| rng.u8(..3));
        let mut model = Model::new();
        let wall = model.borders("wall", 5, 5);
        let size = model.int_grid("size", 5, 5, 1..=25);
        model.require(wall.divide(&size));
        for room in colours.rooms() {
            for &at in &room {
                let slack = [0, 0, 0, 1, 25][rng.usize(..5)];
                model.require((size[at] - room.len() as i64).is_in(-slack..=slack));
            }
        }

        let solver = model.solver().unwrap();
        let expected = solver.count().exact().unwrap();
        let mut search =
            solver.learning(Learning::Always).value_order(heuristics::Random).solutions();
        let found = Vec::from_iter(search.by_ref().map(|solution| solution.value(&wall)));
        assert_eq!(found.len() as u64, expected, "seed {seed}");
        assert!(found.contains(&colours.borders()), "seed {seed}");
        conflicts += search.statistics().conflicts;
    }
    assert!(conflicts > 3000, "{conflicts}");
}

#[test]
fn propagation_alone_applies_each_rule() {
    let left_of = |clues: &[(usize, i64)], walls: &[(usize, bool)]| {
        let mut model = Model::new();
        let wall = model.borders("wall", 1, 6);
        let size = model.int_grid("size", 1, 6, 1..=6);
        model.require(wall.divide(&size));
        for &(column, number) in clues {
            model.require(size[(0, column)].equals(number));
        }
        for &(column, is_wall) in walls {
            model.require(wall.toward((0, column), Direction::Right).iff(is_wall));
        }
        let Deduction::Remaining(left) = model.solver().unwrap().deduce() else { panic!() };
        Vec::from_iter(size.iter().map(|&size| (left.min(size), left.max(size))))
    };
    // A region takes its only exit until it is whole, and what it leaves is a smaller basin.
    assert_eq!(left_of(&[(0, 3)], &[]), [(3, 3), (3, 3), (3, 3), (1, 3), (1, 3), (1, 3)]);
    assert_eq!(left_of(&[], &[(0, false), (2, true)])[..3], [(2, 3), (2, 3), (1, 3)]);
    // Islands that are too large together are walled apart, as are those of other sizes.
    assert_eq!(
        left_of(&[(2, 3)], &[(2, false), (4, false)])[1..],
        [(3, 3), (3, 3), (3, 3), (2, 2), (2, 2)]
    );
    assert_eq!(left_of(&[(2, 2), (3, 3)], &[]), [(1, 1), (2, 2), (2, 2), (3, 3), (3, 3), (3, 3)]);
}

#[test]
fn a_region_reaches_no_further_than_its_greatest_size() {
    let mut model = Model::new();
    let cell = model.bool_grid("cell", 1, 5);
    let size = model.int("size", 0..=3);
    model.require(cell.graph().is_region(size) & cell[(0, 0)]);
    let Deduction::Remaining(left) = model.solver().unwrap().deduce() else { panic!() };
    assert!(cell.iter().map(|cell| left.max(cell.into())).eq([1, 1, 1, 0, 0]));
}

#[test]
fn sizes_for_another_grid_are_an_error() {
    let mut model = Model::new();
    let wall = model.borders("wall", 2, 3);
    let size = model.int_grid("size", 3, 2, 1..=6);
    model.require(wall.divide(&size));
    assert!(model.solver().unwrap_err().to_string().contains("another height or width"));
}
