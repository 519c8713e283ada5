//! Large random models that plainly have a solution.

use csp_core::*;
use fastrand::Rng;

#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) size: usize,
    /// States a model of some size, and returns its cost.
    pub(crate) build: fn(&mut Model, usize, &mut Rng) -> Expr,
}

const CASES: &[Case] = &[
    Case { name: "Tasks on one machine", size: 40_000, build: one_machine },
    Case { name: "Tasks on either of two machines", size: 20_000, build: either_machine },
    Case { name: "Jobs on 20 machines", size: 1_000, build: narrow_shop },
    Case { name: "Jobs on 100 machines, with maintenance", size: 100, build: wide_shop },
    Case { name: "Tasks that share a resource", size: 20_000, build: shared_resource },
    Case { name: "Places of a tour", size: 2_000, build: tour },
    Case { name: "Stops of routes", size: 2_000, build: routes },
    Case { name: "Stops with time windows", size: 1_000, build: timed_routes },
    Case { name: "Optional stops for vehicles that differ", size: 1_000, build: mixed_fleet },
    Case { name: "Items in bins", size: 1_200, build: bins },
    Case { name: "Rectangles in a strip", size: 1_000, build: rectangles },
    Case { name: "Items of a knapsack with 20 limits", size: 20_000, build: knapsack },
    Case { name: "Sets of a cover", size: 20_000, build: set_cover },
    Case { name: "Days of a roster for 100 people", size: 365, build: roster },
];

/// Those whose names contain the bench's argument, if it has one.
pub(crate) fn chosen_cases() -> impl Iterator<Item = Case> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    CASES.iter().copied().filter(move |case| case.name.contains(&filter))
}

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

fn narrow_shop(model: &mut Model, jobs: usize, rng: &mut Rng) -> Expr {
    job_shop(model, jobs, vec![Vec::new(); 20], rng)
}

fn wide_shop(model: &mut Model, jobs: usize, rng: &mut Rng) -> Expr {
    let mut queues = vec![Vec::new(); 100];
    queues[0].push(Task::new(500, 60));
    job_shop(model, jobs, queues, rng)
}

/// `queues` has the tasks that each machine has already.
fn job_shop(model: &mut Model, jobs: usize, mut queues: Vec<Vec<Task>>, rng: &mut Rng) -> Expr {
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

/// Each stop can be served by a vehicle of its own.
fn timed_routes(model: &mut Model, stops: usize, rng: &mut Rng) -> Expr {
    let routes = model.routes("route", stops);
    model.require(routes.are_served(stops, 100, (0..stops).map(|_| rng.i64(1..20))));
    let distance = distances(stops + 1, rng);
    let opens = Vec::from_iter((0..=stops).map(|_| rng.i64(2000..7000)));
    let window =
        |place: usize| if place == 0 { 0..=10_000 } else { opens[place]..=opens[place] + 600 };
    routes.accumulate(model, "time", window, |from, to| 30 + distance(from, to));
    routes.length(distance)
}

fn mixed_fleet(model: &mut Model, stops: usize, rng: &mut Rng) -> Expr {
    let vehicles = stops / 20;
    let fleet = model.vehicles("fleet", vehicles, stops);
    let weights = Vec::from_iter([0].into_iter().chain((0..stops).map(|_| rng.i64(1..20))));
    let load = fleet.accumulate(model, "load", |_| 0..=300, |_, to| weights[to]);
    for vehicle in 0..vehicles {
        model.require(load.at_end(vehicle).at_most(rng.i64(100..=300)));
    }
    for stop in 1..=stops {
        model.prefer(fleet.is_served(stop), rng.i64(100..500));
    }
    fleet.length(distances(stops + 1, rng)) + model.penalty()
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
