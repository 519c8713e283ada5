//! Writes the trees that the browser tests look at: `specimens KIND FILE [NAME...]`.

use std::error::Error;
use std::fs::File;

use csp_core::heuristics::{InputOrder, Random, SplitLow};
use csp_core::{Grid, IntVar, Learning, Model, Propagation, Restarts, Solver};
use csp_core::{all_different, sum, weighted_sum};
use csp_tree::{DEFAULT_NODE_LIMIT, Format, Recorder, Tree};

type Specimen = Result<Tree, Box<dyn Error>>;

/// Each name is that of a variable, of a constraint that fails, and part of the title.
fn named(names: &[String]) -> Specimen {
    let mut model = Model::new();
    let pick = model.int("pick", 0..=names.len());
    for (name, position) in names.iter().zip(0..) {
        let var = model.int(name, [0]);
        model.require(pick.not_equals(var + position)).named(name);
    }
    model.choice("option", names.iter().map(String::as_str));
    let solver = model.solver()?.propagation(Propagation::ForwardChecking);
    let solver = solver.phase([pick], InputOrder, SplitLow);
    Ok(Tree::record(&solver, DEFAULT_NODE_LIMIT).titled(names.concat()))
}

/// Each name is that of a variable that has a part in a failure, after a decision that has none.
fn learning(names: &[String]) -> Specimen {
    let mut model = Model::new();
    let mut causes = Vec::new();
    for name in names {
        causes.push(model.int(name, 0..2));
    }
    model.bool("idle");
    let hole = model.ints("hole", 3, 0..2);
    for (one, other) in [(0, 1), (1, 2), (2, 0)] {
        model.require(sum(&causes).at_least(1) | hole[one].not_equals(hole[other])).named("apart");
    }
    let solver = model.solver()?.variable_order(InputOrder).learning(Learning::Always);
    Ok(Tree::record(&solver.solution_limit(1), DEFAULT_NODE_LIMIT))
}

/// Values that JavaScript's numbers cannot tell apart.
fn wide() -> Specimen {
    let mut model = Model::new();
    model.int("high", i64::MAX - 1..=i64::MAX);
    model.int("any", i64::MIN..=i64::MAX);
    Ok(Tree::record(&model.solver()?.variable_order(InputOrder).value_order(SplitLow), 200))
}

/// Many variables, and so a long path.
fn deep() -> Specimen {
    let mut model = Model::new();
    model.bools("bit", 3000);
    let solver = model.solver()?.variable_order(InputOrder).solution_limit(5);
    Ok(Tree::record(&solver, DEFAULT_NODE_LIMIT))
}

fn restarting() -> Specimen {
    let mut model = Model::new();
    let job = model.ints("job", 5, 0..5);
    model.require(all_different(&job)).named("one job each");
    let (solver, recorder) = Recorder::attach(model.solver()?.restarts(Restarts::constant(2)), 999);
    let mut improvements = solver.minimize(weighted_sum([1, 2, 3, 4, 5], &job))?;
    while improvements.next().is_some() {}
    Ok(recorder.finish(improvements.stopped()))
}

/// An optimisation with names as MiniZinc makes them, whose failures are long sums.
fn knapsack(limit: u64) -> Specimen {
    let mut model = Model::new();
    let mut take = Vec::new();
    for number in 1016..1028 {
        take.push(model.int(format!("X_INTRODUCED_{number}_"), 0..=1));
    }
    let profit = model.int("profit", 0..=999);
    let [weights, gains] = [7, 11].map(|step| (1..=12).map(move |item| 10 + item * step % 23));
    model.require(weighted_sum(weights, &take).equals(101));
    model.require(profit.equals(weighted_sum(gains, &take))).named("the takings");

    let solver = model.solver()?.variable_order(InputOrder).solution_limit(limit);
    let (solver, recorder) = Recorder::attach(solver, DEFAULT_NODE_LIMIT);
    let mut improvements = solver.maximize(profit)?;
    while improvements.next().is_some() {}
    Ok(recorder.finish(None).titled("Knapsack"))
}

fn first_nodes(solver: Solver) -> Specimen {
    Ok(Tree::record(&solver.solution_limit(1), 400))
}

/// A Sudoku whose boxes have this side. About two cells in five have a clue.
fn sudoku(side: usize, strength: Propagation) -> Specimen {
    let size = side * side;
    let mut model = Model::new();
    let cell = model.int_grid("cell", size, size, 1..=size);
    for group in cell.rows().chain(cell.columns()).chain(cell.blocks(side, side)) {
        model.require(all_different(group)).named("each number once");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for ((row, column), cell) in cell.indexed() {
        if rng.u8(..5) < 2 {
            model.require(cell.equals(1 + (row * side + row / side + column) % size));
        }
    }
    first_nodes(model.solver()?.propagation(strength).variable_order(InputOrder))
}

/// A grid in which no two true cells share a side.
fn sparse_grid(model: &mut Model, name: &str, height: usize, width: usize) {
    let is_set = model.bool_grid(name, height, width);
    for ((row, column), &cell) in is_set.indexed() {
        if let Some(&right) = is_set.get((row, column + 1)) {
            model.require(!(cell & right));
        }
        if let Some(&below) = is_set.get((row + 1, column)) {
            model.require(!(cell & below));
        }
    }
}

fn booleans(side: usize) -> Specimen {
    let mut model = Model::new();
    sparse_grid(&mut model, "shaded", side, side);
    first_nodes(model.solver()?.variable_order(InputOrder).value_order(Random))
}

/// A grid of each kind, and a variable in none. The names are the options, and the first is a grid's too.
fn grids(names: &[String]) -> Specimen {
    let mut model = Model::new();
    let total = model.int("total", 0..3);
    let shift = model.choice_grid(&names[0], 2, 3, names.to_vec());
    for day in shift.columns() {
        model.require(all_different(&day));
    }
    sparse_grid(&mut model, "border", 4, 5);
    let amount = model.int_grid("amount", 2, 2, 0..=5000);
    model.require(sum(&amount).equals(total + 9000));
    model.int_grid("any", 1, 2, i64::MIN..=i64::MAX);
    first_nodes(model.solver()?.variable_order(InputOrder).value_order(SplitLow))
}

fn many_grids() -> Specimen {
    let mut model = Model::new();
    for turn in 0..60 {
        sparse_grid(&mut model, &format!("turn {turn}"), 3, 4);
    }
    first_nodes(model.solver()?.variable_order(InputOrder))
}

/// Latin squares of side 6, with and without regions.
fn regions() -> Specimen {
    fn latin(model: &mut Model, name: &str) -> Grid<IntVar> {
        let cell = model.int_grid(name, 6, 6, 1..=6);
        for line in cell.rows().chain(cell.columns()) {
            model.require(all_different(line));
        }
        cell
    }
    let mut model = Model::new();
    latin(&mut model, "latin");

    let cell = latin(&mut model, "diagonal");
    model.require(all_different((0..6).map(|row| cell[(row, row)])));
    model.require(all_different([cell[(1, 2)], cell[(1, 3)], cell[(2, 3)]]));
    for block in cell.blocks(2, 3) {
        model.require(all_different(block));
    }

    for block in latin(&mut model, "pairs").blocks(3, 2) {
        for (position, one) in block.iter().enumerate() {
            for other in &block[..position] {
                model.require(one.not_equals(other));
            }
        }
    }

    let cell = model.int_grid("jigsaw", 2, 3, 1..=3);
    model.require(all_different([cell[(0, 0)], cell[(0, 1)], cell[(1, 0)]]));
    model.require(all_different([cell[(0, 2)], cell[(1, 1)], cell[(1, 2)]]));
    first_nodes(model.solver()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [kind, file, names @ ..] = &arguments[..] else { return Err("give KIND and FILE".into()) };
    let tree = match kind.as_str() {
        "named" => named(names),
        "learning" => learning(names),
        "wide" => wide(),
        "deep" => deep(),
        "restarting" => restarting(),
        "knapsack" => knapsack(u64::MAX),
        "stopped" => knapsack(2),
        "sudoku" => sudoku(3, Propagation::ForwardChecking),
        "sudoku-backtracking" => sudoku(3, Propagation::Backtracking),
        "sudoku-16" => sudoku(4, Propagation::Full),
        "booleans" => booleans(10),
        "large" => booleans(200),
        "grids" => grids(names),
        "many-grids" => many_grids(),
        "regions" => regions(),
        _ => Err(format!("no specimen is of the kind {kind}").into()),
    }?;
    Ok(tree.write(Format::from_path(file)?, File::create(file)?)?)
}
