//! Writes the trees that the browser tests look at: `specimens KIND FILE [NAME...]`.

use std::error::Error;
use std::fs::File;

use csp_core::heuristics::{InputOrder, SplitLow};
use csp_core::{Learning, Model, Propagation, Restarts, all_different, sum, weighted_sum};
use csp_tree::{DEFAULT_NODE_LIMIT, Format, Recorder, Tree};

type Made = Result<Tree, Box<dyn Error>>;

/// Each name is that of a variable, of a constraint that fails, and part of the title.
fn named(names: &[String]) -> Made {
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
fn learning(names: &[String]) -> Made {
    let mut model = Model::new();
    let causes = Vec::from_iter(names.iter().map(|name| model.int(name, 0..2)));
    model.bool("idle");
    let hole = model.ints("hole", 3, 0..2);
    for (one, other) in [(0, 1), (1, 2), (2, 0)] {
        model.require(sum(&causes).at_least(1) | hole[one].not_equals(hole[other])).named("apart");
    }
    let solver = model.solver()?.variable_order(InputOrder).learning(Learning::Always);
    Ok(Tree::record(&solver.solution_limit(1), DEFAULT_NODE_LIMIT))
}

/// Values that JavaScript's numbers cannot tell apart.
fn wide() -> Made {
    let mut model = Model::new();
    model.int("high", i64::MAX - 1..=i64::MAX);
    model.int("any", i64::MIN..=i64::MAX);
    Ok(Tree::record(&model.solver()?.variable_order(InputOrder).value_order(SplitLow), 200))
}

/// Many variables, and so a long path.
fn deep() -> Made {
    let mut model = Model::new();
    model.bools("bit", 3000);
    Ok(Tree::record(
        &model.solver()?.variable_order(InputOrder).solution_limit(5),
        DEFAULT_NODE_LIMIT,
    ))
}

fn restarting() -> Made {
    let mut model = Model::new();
    let job = model.ints("job", 5, 0..5);
    model.require(all_different(&job)).named("one job each");
    let (solver, recorder) = Recorder::attach(model.solver()?.restarts(Restarts::constant(2)), 999);
    let mut improvements = solver.minimize(weighted_sum([1, 2, 3, 4, 5], &job))?;
    improvements.by_ref().for_each(drop);
    Ok(recorder.finish(improvements.stopped()))
}

/// An optimisation with names as MiniZinc makes them, whose failures are long sums.
fn knapsack(limit: u64) -> Made {
    let mut model = Model::new();
    let take =
        Vec::from_iter((1016..1028).map(|it| model.int(format!("X_INTRODUCED_{it}_"), 0..=1)));
    let profit = model.int("profit", 0..=999);
    let [weights, gains] = [7, 11].map(|step| (1..=12).map(move |it| 10 + it * step % 23));
    model.require(weighted_sum(weights, &take).equals(101));
    model.require(profit.equals(weighted_sum(gains, &take))).named("the takings");
    let solver = model.solver()?.variable_order(InputOrder).solution_limit(limit);
    let (solver, recorder) = Recorder::attach(solver, DEFAULT_NODE_LIMIT);
    solver.maximize(profit)?.for_each(drop);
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
