//! Small random plans of each kind that has moves of its own, with random side rules in random spellings.

use super::families::{Instance, distances};
use crate::random::Rng;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PlanKind {
    Shop,
    Project,
    Routes,
    Tour,
    Vehicles,
    Timetable,
    Bins,
    Rectangles,
}

impl PlanKind {
    pub(super) const ALL: [Self; 8] = [
        Self::Shop,
        Self::Project,
        Self::Routes,
        Self::Tour,
        Self::Vehicles,
        Self::Timetable,
        Self::Bins,
        Self::Rectangles,
    ];

    /// It may have no solution.
    pub(super) fn instance(self, rng: &mut Rng) -> Instance {
        let mut model = Model::new();
        let build = match self {
            Self::Shop => shop,
            Self::Project => project,
            Self::Routes => routes,
            Self::Tour => tour,
            Self::Vehicles => vehicles,
            Self::Timetable => timetable,
            Self::Bins => bins,
            Self::Rectangles => rectangles,
        };
        let cost = build(&mut model, rng);
        Instance { model, cost }
    }
}

fn two_of<T: Clone>(items: &[T], rng: &mut Rng) -> [T; 2] {
    let one = rng.usize(..items.len());
    let other = (one + rng.usize(1..items.len())) % items.len();
    [items[one].clone(), items[other].clone()]
}

/// A rule on the times of two tasks.
fn rule_on_tasks(tasks: &[Task], rng: &mut Rng) -> Constraint {
    let [one, other] = two_of(tasks, rng);
    let gap = rng.i64(-1..3);
    match rng.u8(..8) {
        0 => one.start().not_equals(other.start()),
        1 => other.start().at_most(one.end() + gap),
        2 => other.start().equals(one.end()),
        3 => (one.end() + gap).at_most(other.start()) | other.end().at_most(one.start()),
        4 => (one.start() + other.start()).at_least(8),
        5 => one.end().at_most(rng.i64(3..9)),
        6 => one.lies_within([0..5, 6..11, 13..30]),
        _ => max([one.end(), other.end()]).at_least(7),
    }
}

/// The last end in one of two spellings, or lateness, or that and earliness.
fn cost_of_tasks(model: &mut Model, tasks: &[Task], rng: &mut Rng) -> Expr {
    let ends = Vec::from_iter(tasks.iter().map(Task::end));
    match rng.u8(..5) {
        0 | 1 => max(ends),
        2 => {
            let finish = model.int("finish", 0..40);
            model.require(all(ends.iter().map(|end| end.at_most(finish))));
            finish.into()
        }
        3 => sum(ends.iter().map(|end| rng.i64(1..4) * (end - rng.i64(2..8)).max(0))),
        _ => 2 * max(&ends) + (&ends[0] - 6).abs(),
    }
}

fn shop(model: &mut Model, rng: &mut Rng) -> Expr {
    const MACHINES: usize = 2;
    let mut queues = vec![Vec::new(); MACHINES];
    let mut tasks = Vec::<Task>::new();
    for job in 0..4 {
        for step in 0..MACHINES {
            let start = model.int("start", 0..=18) + rng.i64(0..2);
            let machine = (job + step) % MACHINES;
            let task = match rng.u8(..12) {
                0 => {
                    let flexible = model.flexible_task(
                        "machine",
                        start,
                        [(0, rng.i64(1..4)), (1, rng.i64(1..4))],
                    );
                    for (machine, queue) in queues.iter_mut().enumerate() {
                        queue.extend(flexible.on(&machine).cloned());
                    }
                    flexible.task().clone()
                }
                kind => {
                    let mut task = Task::new(start, rng.i64(1..4));
                    if kind == 1 {
                        let is_done = model.bool("is done");
                        model.prefer(is_done, 2);
                        task = task.only_if(is_done);
                    }
                    queues[machine].push(task.clone());
                    task
                }
            };
            if let Some(before) = tasks.last().filter(|_| step > 0) {
                model.require(before.end().at_most(start));
            }
            tasks.push(task);
        }
    }

    for mut queue in queues {
        if rng.one_in(4) {
            queue.push(Task::new(rng.i64(0..6), 2));
        }
        let setups = [[0, rng.i64(0..4)], [rng.i64(0..2), rng.i64(0..2)]];
        let with_families = queue.iter().cloned().zip([0, 1].into_iter().cycle());
        model.require(match rng.u8(..5) {
            0 => disjunctive_with_setups(with_families, |from: usize, to: usize| setups[from][to]),
            1 => all((0..queue.len()).flat_map(|later| {
                let later_task = &queue[later];
                queue[..later].iter().map(move |task| {
                    task.end().at_most(later_task.start()) | later_task.end().at_most(task.start())
                })
            })),
            _ => disjunctive(&queue),
        });
    }
    if rng.one_in(3) {
        let crew = rng.i64(1..3);
        model.require(cumulative(tasks.iter().step_by(3).map(|task| (task, 1)), crew));
    }
    for _ in 0..rng.u8(..3) {
        model.require(rule_on_tasks(&tasks, rng));
    }
    cost_of_tasks(model, &tasks, rng) + model.penalty()
}

fn project(model: &mut Model, rng: &mut Rng) -> Expr {
    let mut tasks = Vec::<Task>::new();
    let mut resources = [Vec::new(), Vec::new()];
    for start in model.ints("start", 5, 0..=12) {
        let mut demand = Expr::from(rng.i64(0..4));
        let mut duration = Expr::from(rng.i64(0..5));
        if rng.one_in(5) {
            let crew = model.int("crew", 1..=3);
            demand = crew.into();
            duration = element([0, 6, 3, 2], crew);
        }
        let task = Task::new(start, duration);
        if let Some(before) = tasks.first().filter(|_| rng.one_in(4)) {
            model.require(before.end().at_most(start));
        }
        resources[0].push((task.clone(), demand));
        resources[1].push((task.clone(), rng.i64(0..3).into()));
        tasks.push(task);
    }
    for mut users in resources {
        if rng.one_in(3) {
            users.push((Task::new(rng.i64(0..4), 3), 2.into()));
        }
        model.require(cumulative(users, rng.i64(3..5)));
    }
    if rng.bool() {
        model.require(rule_on_tasks(&tasks, rng));
    }
    cost_of_tasks(model, &tasks, rng)
}

/// A quantity with a variable for each node, on the arcs into all but node 0. It may fall, and may allow no slack.
fn accumulate(
    model: &mut Model,
    next: &[(usize, IntVar)],
    nodes: usize,
    rng: &mut Rng,
) -> Vec<IntVar> {
    let mut values = Vec::new();
    for _ in 0..nodes {
        let opens = rng.i64(0..3);
        let window = Domain::from(opens..=rng.i64(7..14)).difference([rng.i64(0..20)]);
        values.push(model.int("value", window));
    }
    let sign = if rng.one_in(4) { -1 } else { 1 };
    let is_exact = rng.one_in(4);
    let is_looked_up = rng.bool() && !is_exact;
    for &(from, next) in next {
        let steps = Vec::from_iter((0..nodes).map(|to| if to == from { 0 } else { rng.i64(0..4) }));
        let holds = |arrival: Expr, value: Expr| {
            if is_exact { arrival.equals(value) } else { arrival.at_most(value) }
        };
        if is_looked_up {
            let items =
                (0..nodes).map(|to| if to == 0 { Expr::from(20) } else { sign * values[to] });
            model.require(holds(sign * values[from] + element(&steps, next), element(items, next)));
            continue;
        }
        for to in (1..nodes).filter(|&to| to != from) {
            model.require(
                next.equals(to).implies(holds(sign * values[from] + steps[to], sign * values[to])),
            );
        }
    }
    values
}

/// A rule on the successors of two nodes.
fn rule_on_successors(next: &[(usize, IntVar)], rng: &mut Rng) -> Constraint {
    let [(one_node, one), (other_node, other)] = two_of(next, rng);
    match rng.u8(..4) {
        0 => one.not_equals(other_node),
        1 => one.equals(other_node) | other.equals(one_node),
        2 => one.equals(other_node),
        _ => (one + other).at_least(4),
    }
}

fn routes(model: &mut Model, rng: &mut Rng) -> Expr {
    const STOPS: usize = 5;
    let routes = model.routes("route", STOPS);
    let next = Vec::from_iter((1..=STOPS).map(|stop| (stop, routes.next(stop))));
    let distance = distances(STOPS + 1, rng);
    let mut cost =
        routes.length(|from, to| distance[from][to]) + rng.i64(0..2) * 30 * routes.count();
    let demands = Vec::from_iter((0..STOPS).map(|_| rng.i64(0..6)));
    if rng.one_in(3) {
        model.require(routes.are_served(STOPS, 8, demands));
        let is_skipped = model.bools("is skipped", STOPS);
        for (stop, &is_skipped) in (1..).zip(&is_skipped) {
            model.require(is_skipped.implies(routes.is_first(stop) & routes.next(stop).equals(0)));
            cost += (rng.i64(10..90) - 2 * distance[0][stop]) * is_skipped;
        }
        model.require((routes.count() - sum(&is_skipped)).at_most(1));
    } else {
        model.require(routes.are_served(rng.usize(2..4), 9, demands));
    }

    match rng.u8(..4) {
        0 => cost += accumulate(model, &next, STOPS + 1, rng)[1],
        1 => {
            let time =
                routes.accumulate(model, "time", |_| 0..=9, |from, to| (from + 2 * to) as i64 % 4);
            model.require(match rng.u8(..4) {
                0 => time.at(1).at_most(time.at(2)),
                1 => time.at(1).equals(time.at(2)),
                2 => (time.at(1) + time.at(2)).at_least(11),
                _ => time.at(1).at_most(1) | time.at(1).at_least(6),
            });
            cost += rng.i64(0..3) * (time.at(3) - 5).abs();
        }
        2 => {
            model.require(routes.is_first(rng.usize(1..=STOPS)));
        }
        _ => {}
    }
    if rng.bool() {
        model.require(rule_on_successors(&next, rng));
    }
    cost
}

fn tour(model: &mut Model, rng: &mut Rng) -> Expr {
    const NODES: usize = 6;
    let successors = model.ints("next", NODES, 1..=NODES);
    let next = Vec::from_iter(successors.iter().map(|&next| next - 1).enumerate());
    let views = next.iter().map(|&(_, next)| next);
    model.require(if rng.bool() { circuit(views) } else { subcircuit(views) });
    let mut prices = distances(NODES, rng);
    for (node, row) in prices.iter_mut().enumerate() {
        row[node] = rng.i64(10..60);
    }
    let mut cost = sum(next.iter().map(|&(node, next)| element(&prices[node], next)));
    if rng.bool() {
        cost += accumulate(model, &next, NODES, rng)[2];
    }
    if rng.bool() {
        model.require(rule_on_successors(&next, rng));
    }
    cost
}

fn vehicles(model: &mut Model, rng: &mut Rng) -> Expr {
    const STOPS: usize = 4;
    let fleet = model.vehicles("fleet", 2, STOPS);
    let weights =
        Vec::from_iter((0..=STOPS).map(|place| if place == 0 { 0 } else { rng.i64(1..4) }));
    let load = fleet.accumulate(model, "load", |_| 0..=7, |_, to| weights[to]);
    let at_start = if rng.bool() { load.at_start(0) } else { 0.into() };
    model.require((load.at_end(0) - at_start).at_most(rng.i64(2..6)));
    for stop in 1..=STOPS {
        if rng.bool() {
            model.require(fleet.is_served(stop));
        } else {
            model.prefer(fleet.is_served(stop), rng.i64(10..80));
        }
    }
    model.require(match rng.u8(..4) {
        0 => !fleet.vehicle(1).is(Some(rng.usize(..2))),
        1 => fleet.vehicle(1).not_equals(fleet.vehicle(2)),
        2 => fleet.vehicle(3).equals(fleet.vehicle(4)),
        _ => Constraint::constant(true),
    });
    let distance = distances(STOPS + 1, rng);
    fleet.length(|from, to| distance[from][to])
        + rng.i64(0..30) * fleet.is_used(1)
        + model.penalty()
}

fn timetable(model: &mut Model, rng: &mut Rng) -> Expr {
    const COURSES: usize = 3;
    const PERIODS: usize = 4;
    const ROOMS: usize = 2;
    let is_boolean = rng.bool();
    let has_all_different = !is_boolean && rng.bool();
    let mut rooms = Vec::new();
    let mut rooms_of_a_period = |model: &mut Model| -> Vec<Constraint> {
        if !is_boolean {
            let room = model.int("room", 0..=ROOMS);
            rooms.push(room);
            return (0..=ROOMS).map(|number| room.equals(number)).collect();
        }
        let is_in = model.bools("is in", ROOMS + 1);
        model.require(sum(&is_in).equals(1));
        is_in.into_iter().map(Constraint::from).collect()
    };
    let is_in = Grid::from_fn(COURSES, PERIODS, |_, _| rooms_of_a_period(model));
    let meets = is_in.map(|rooms| !&rooms[0]);

    for course in 0..COURSES {
        model.require(sum(meets.row(course)).equals(rng.i64(1..=2)));
        model.require(!&meets[(course, rng.usize(..PERIODS))]);
        let rooms_used =
            (1..=ROOMS).map(|room| any(is_in.row(course).iter().map(|rooms| &rooms[room])));
        model.penalize(sum(rooms_used) - 1, 2);
        for period in 0..PERIODS {
            model.prefer(!&is_in[(course, period)][rng.usize(1..=ROOMS)], rng.i64(0..5));
        }
    }
    for period in 0..PERIODS {
        if has_all_different {
            model.require(all_different_except(rooms.iter().skip(period).step_by(PERIODS), 0));
        } else {
            for room in 1..=ROOMS {
                model
                    .require(sum(is_in.column(period).iter().map(|rooms| &rooms[room])).at_most(1));
            }
        }
        model.require(!&meets[(0, period)] | !&meets[(1, period)]);
    }
    if rng.bool() {
        model.require(meets[(2, 0)].implies(&meets[(0, 1)] | &meets[(1, 2)]));
    }
    model.penalty()
}

fn bins(model: &mut Model, rng: &mut Rng) -> Expr {
    const BINS: usize = 4;
    let bin = model.ints("bin", 6, 0..BINS);
    let load = model.ints("load", BINS, rng.i64(0..5) / 4..=10);
    model.require(bin_packing(bin.iter().map(|bin| (bin, rng.i64(1..8))), &load));
    model.require(match rng.u8(..4) {
        0 | 1 => value_precedence(&bin, 0..BINS as i64),
        2 => bin[0].not_equals(bin[1]) & bin[2].at_least(1),
        _ => Constraint::constant(true),
    });
    match rng.u8(..3) {
        0 => max(&bin),
        1 => sum(load.iter().map(|load| rng.i64(1..4) * load.at_least(1))),
        _ => max(&load),
    }
}

fn rectangles(model: &mut Model, rng: &mut Rng) -> Expr {
    let mut pieces = Vec::new();
    let mut tops = Vec::new();
    for _ in 0..4 {
        let [width, height] = [0; 2].map(|_| rng.i64(1..4));
        let x = model.int("x", Domain::from(0..=4 - width).difference([rng.i64(1..9)]));
        let y = model.int("y", 0..8);
        pieces.push(Rectangle::new(x, y, width, height));
        tops.push(y + height);
    }
    if rng.one_in(3) {
        pieces.push(Rectangle::new(1, rng.i64(0..3), 1, 1));
    }
    model.require(no_overlap(pieces));
    if rng.bool() {
        model.require(tops[0].less_than(tops[1]));
    }
    max(tops)
}
