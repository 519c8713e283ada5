//! How soon an optimisation of a large model ends after its time limit. It prints a table, and an
//! argument keeps the rows that contain it.

use std::time::{Duration, Instant};

use csp_core::*;
use fastrand::Rng;

/// Limits that fall into different stages: compiling, the first search, and the later workers.
const LIMITS: [f64; 4] = [0.2, 0.5, 1.0, 3.0];

struct Case {
    name: &'static str,
    size: usize,
    /// States a model of some size, and returns its cost.
    build: fn(&mut Model, usize, &mut Rng) -> Expr,
}

const CASES: &[Case] = &[
    Case { name: "Tasks on one machine", size: 40_000, build: one_machine },
    Case { name: "Tasks on one machine", size: 2_000, build: one_machine },
    Case { name: "Tasks on either of two machines", size: 20_000, build: either_machine },
    Case { name: "Jobs on 20 machines", size: 1_000, build: job_shop },
    Case { name: "Tasks that share a resource", size: 20_000, build: shared_resource },
    Case { name: "Tasks that share a resource", size: 1_000, build: shared_resource },
    Case { name: "Places of a tour", size: 1_000, build: tour },
    Case { name: "Places of a tour", size: 140, build: tour },
    Case { name: "Stops of routes", size: 700, build: routes },
    Case { name: "Items in bins", size: 600, build: bins },
    Case { name: "Rectangles in a strip", size: 500, build: rectangles },
    Case { name: "Items of a knapsack with 20 limits", size: 20_000, build: knapsack },
    Case { name: "Sets of a cover", size: 20_000, build: set_cover },
    Case { name: "Days of a roster for 100 people", size: 365, build: roster },
];

fn last_end(tasks: &[Task]) -> Expr {
    max(tasks.iter().map(Task::end))
}

fn released_tasks(model: &mut Model, count: usize, rng: &mut Rng) -> Vec<Task> {
    let mut tasks = Vec::new();
    for _ in 0..count {
        let release = rng.i64(0..100);
        let duration = rng.i64(1..99);
        tasks.push(Task::new(model.int("start", release..100_000_000), duration));
    }
    tasks
}

fn one_machine(model: &mut Model, count: usize, rng: &mut Rng) -> Expr {
    let tasks = released_tasks(model, count, rng);
    model.require(disjunctive(&tasks));
    last_end(&tasks)
}

fn either_machine(model: &mut Model, count: usize, rng: &mut Rng) -> Expr {
    let mut queues = [Vec::new(), Vec::new()];
    let mut ends = Vec::new();
    for start in model.ints("start", count, 0..100 * count) {
        let durations = [(0, rng.i64(1..99)), (1, rng.i64(1..99))];
        let task = model.flexible_task("machine", start, durations);
        for (machine, queue) in queues.iter_mut().enumerate() {
            queue.push(task.on(&machine).expect("a task may use either machine").clone());
        }
        ends.push(task.task().end());
    }
    for queue in queues {
        model.require(disjunctive(queue));
    }
    max(ends)
}

fn job_shop(model: &mut Model, jobs: usize, rng: &mut Rng) -> Expr {
    let mut queues = vec![Vec::new(); 20];
    for _ in 0..jobs {
        let steps = released_tasks(model, queues.len(), rng);
        for pair in steps.windows(2) {
            model.require(pair[0].end().at_most(pair[1].start()));
        }
        rng.shuffle(&mut queues);
        for (queue, step) in queues.iter_mut().zip(steps) {
            queue.push(step);
        }
    }
    for queue in &queues {
        model.require(disjunctive(queue));
    }
    last_end(&queues.concat())
}

fn shared_resource(model: &mut Model, count: usize, rng: &mut Rng) -> Expr {
    let tasks = released_tasks(model, count, rng);
    model.require(cumulative(tasks.iter().map(|task| (task.clone(), rng.i64(1..9))), 12));
    last_end(&tasks)
}

/// The Manhattan distances between random places.
fn distances(places: usize, rng: &mut Rng) -> impl Fn(usize, usize) -> i64 + use<> {
    let points = Vec::from_iter((0..places).map(|_| [rng.i64(0..1000), rng.i64(0..1000)]));
    move |from, to| (0..2).map(|axis| (points[from][axis] - points[to][axis]).abs()).sum()
}

fn tour(model: &mut Model, places: usize, rng: &mut Rng) -> Expr {
    let next = model.ints("next", places, 0..places);
    model.require(circuit(&next));
    let distance = distances(places, rng);
    let leg_from = |from: usize| element((0..places).map(|to| distance(from, to)), next[from]);
    sum((0..places).map(leg_from))
}

fn routes(model: &mut Model, stops: usize, rng: &mut Rng) -> Expr {
    let routes = model.routes("route", stops);
    model.require(routes.are_served(stops, 100, (0..stops).map(|_| rng.i64(1..20))));
    routes.length(distances(stops + 1, rng))
}

fn bins(model: &mut Model, items: usize, rng: &mut Rng) -> Expr {
    let bin = model.ints("bin", items, 0..items / 2);
    let load = model.ints("load", items / 2, 0..=150);
    model.require(bin_packing(bin.iter().map(|bin| (bin, rng.i64(20..100))), &load));
    sum(load.iter().map(|load| load.at_least(1)))
}

fn rectangles(model: &mut Model, count: usize, rng: &mut Rng) -> Expr {
    let left = model.ints("left", count, 0..200);
    let bottom = model.ints("bottom", count, 0..40 * count);
    let mut placed = Vec::new();
    let mut tops = Vec::new();
    for (left, bottom) in left.into_iter().zip(bottom) {
        let width = rng.i64(1..40);
        let height = rng.i64(1..40);
        placed.push(Rectangle::new(left, bottom, width, height));
        tops.push(bottom + height);
    }
    model.require(no_overlap(placed));
    max(tops)
}

fn knapsack(model: &mut Model, items: usize, rng: &mut Rng) -> Expr {
    let taken = model.bools("taken", items);
    let mut total = || weighted_sum((0..items).map(|_| rng.i64(1..1000)), &taken);
    for _ in 0..20 {
        model.require(total().at_most(200 * items));
    }
    -total()
}

fn set_cover(model: &mut Model, sets: usize, rng: &mut Rng) -> Expr {
    let taken = model.bools("taken", sets);
    for _ in 0..sets {
        model.require(sum((0..10).map(|_| taken[rng.usize(..sets)])).at_least(2));
    }
    weighted_sum((0..sets).map(|_| rng.i64(1..100)), &taken)
}

fn roster(model: &mut Model, days: usize, rng: &mut Rng) -> Expr {
    let shift = model.int_grid("shift", 100, days, 0..4);
    for person in shift.rows() {
        model.require(count(&person, 0).at_least(days / 4));
        for pair in person.windows(2) {
            model.require(pair[0].equals(3).implies(pair[1].not_equals(1)));
            model.prefer(pair[0].not_equals(rng.i64(0..4)), rng.i64(1..9));
        }
    }
    for day in shift.columns() {
        for duty in 1..4 {
            model.prefer(count(&day, duty).at_least(24), 100);
        }
    }
    model.penalty()
}

struct Run {
    /// The time from the limit to the end of the search.
    seconds_late: f64,
    has_solution: bool,
}

fn run(solver: Solver, cost: &Expr, limit: f64) -> Run {
    let mut search = solver.time_limit(Duration::from_secs_f64(limit)).minimize(cost).unwrap();
    let start = Instant::now();
    let has_solution = search.by_ref().last().is_some();
    let seconds_late = (start.elapsed().as_secs_f64() - limit).max(0.0);
    Run { seconds_late, has_solution }
}

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| Model | Size | Seconds past limits of {LIMITS:?} s | With a solution |");
    println!("|---|---|---|---|");
    for &Case { name, size, build } in CASES.iter().filter(|case| case.name.contains(&filter)) {
        let mut model = Model::new();
        let cost = build(&mut model, size, &mut Rng::with_seed(1));
        let runs = LIMITS.map(|limit| run(model.solver().unwrap(), &cost, limit));

        let solved = runs.iter().filter(|run| run.has_solution).count();
        let overruns = runs.map(|run| format!("{:.2}", run.seconds_late)).join(", ");
        println!("| {name} | {size} | {overruns} | {solved} of {} |", LIMITS.len());
    }
}
