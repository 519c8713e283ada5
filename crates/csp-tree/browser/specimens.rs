//! Writes the trees that the browser tests look at: `specimens KIND FILE [NAME...]`.

use std::error::Error;
use std::fs::File;

use csp_core::heuristics::{InputOrder, SplitLow};
use csp_core::{Learning, Model, Propagation, Restarts, all_different, sum, weighted_sum};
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
        _ => Err("KIND is named, learning, wide, deep, restarting, knapsack or stopped".into()),
    }?;
    Ok(tree.write(Format::from_path(file)?, File::create(file)?)?)
}
