//! Large plans have a solution at once, bounds are those of hand arithmetic, and a side rule or a spelling costs little.
//! Effort is limited by counted work, so no test depends on the clock.

use csp_core::*;
use fastrand::Rng;

/// About a third of a second, in a release build.
const WORK: u64 = 60_000_000;

#[derive(Debug)]
struct Reached {
    best: Option<Solution>,
    cost: Option<i64>,
    bound: Option<i64>,
}

fn minimize_within(work: u64, solver: &Solver, cost: &Expr) -> Reached {
    /// A call that ends at a solution has used less than it was given, so the calls are short.
    const CALLS: u64 = 1000;

    let mut search = solver.minimize(cost).unwrap();
    let mut best = None;
    let mut pauses = 0;
    while pauses < CALLS {
        match search.advance(work / CALLS) {
            Advance::Solution(solution) => best = Some(solution),
            Advance::Paused => pauses += 1,
            _ => break,
        }
    }
    Reached { cost: best.as_ref().map(|best| best.value(cost)), best, bound: search.bound() }
}

/// The cost of the first solution, which no engine has had a part in.
#[track_caller]
fn first_cost(model: &Model, cost: &Expr) -> i64 {
    let mut search = model.solver().unwrap().decision_limit(1).minimize(cost).unwrap();
    search.next().expect("the greedy start is a solution").value(cost)
}

struct Shop {
    model: Model,
    queues: Vec<Vec<Task>>,
    finish: Expr,
}

impl Shop {
    /// The model has the precedences, but not yet the machines.
    fn random(jobs: usize, machines: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        let mut model = Model::new();
        let mut queues = vec![Vec::new(); machines];
        let mut ends = Vec::new();
        for _ in 0..jobs {
            let starts = model.ints("start", machines, 0..=20_000);
            let steps =
                Vec::from_iter(starts.iter().map(|start| Task::new(start, rng.i64(1..100))));
            for pair in steps.windows(2) {
                model.require(pair[0].end().at_most(pair[1].start()));
            }
            ends.push(steps[machines - 1].end());

            let mut order = Vec::from_iter(0..machines);
            rng.shuffle(&mut order);
            for (machine, step) in order.into_iter().zip(steps) {
                queues[machine].push(step);
            }
        }
        Self { model, queues, finish: max(ends) }
    }

    fn solver(&self) -> Solver {
        let mut model = self.model.clone();
        for queue in &self.queues {
            model.require(disjunctive(queue));
        }
        model.solver().unwrap()
    }
}

/// A shop so large that local search starts, and its makespan.
pub(crate) fn large_shop() -> (Model, Expr) {
    let shop = Shop::random(60, 6);
    (shop.solver().model().clone(), shop.finish)
}

#[test]
fn an_hour_of_maintenance_costs_a_shop_at_most_that_hour() {
    let mut shop = Shop::random(60, 6);
    let plain = minimize_within(WORK, &shop.solver(), &shop.finish);
    assert_eq!(plain.cost, plain.bound);

    shop.queues[0].push(Task::new(500, 60));
    for solver in [shop.solver(), shop.solver().hint_from(&plain.best.unwrap())] {
        let stopped = minimize_within(WORK, &solver, &shop.finish);
        assert_eq!(stopped.cost, stopped.bound);
        assert!((0..=60).contains(&(stopped.cost.unwrap() - plain.cost.unwrap())), "{stopped:?}");
    }
}

#[test]
fn a_calendar_may_be_spelled_by_a_remainder() {
    const DAY: i64 = 540;
    const LAST_START: i64 = 380;
    let spellings: [fn(Expr) -> Constraint; 2] = [
        |start| {
            start.is_in(Domain::from_iter((0..40).map(|day| day * DAY..=day * DAY + LAST_START)))
        },
        |start| (start % DAY).at_most(LAST_START),
    ];
    let [by_domain, by_remainder] = spellings.map(|is_in_working_hours| {
        let mut shop = Shop::random(70, 6);
        for task in shop.queues.iter().flatten() {
            shop.model.require(is_in_working_hours(task.start()));
        }
        first_cost(shop.solver().model(), &shop.finish)
    });
    assert_eq!(by_remainder, by_domain);
}

#[test]
fn bins_start_from_first_fit_and_are_bounded_by_their_total() {
    const CAPACITY: i64 = 150;
    let rng = &mut Rng::with_seed(1);
    let sizes = Vec::from_iter((0..120).map(|_| rng.i64(20..100)));
    let fewest = (sizes.iter().sum::<i64>() + CAPACITY - 1) / CAPACITY;

    let mut model = Model::new();
    let bin = model.ints("bin", 120, 0..60);
    let load = model.ints("load", 60, 0..=CAPACITY);
    model.require(bin_packing(bin.iter().zip(sizes), &load));
    model.require(value_precedence(&bin, 0..60));
    let used = max(&bin) + 1;

    assert!(first_cost(&model, &used) <= fewest + 2);
    let outcome = minimize_within(WORK, &model.solver().unwrap(), &used);
    assert_eq!([outcome.cost, outcome.bound], [Some(fewest); 2]);
}

#[test]
fn large_routes_projects_and_strips_need_no_engine_for_a_solution() {
    let rng = &mut Rng::with_seed(1);

    let mut model = Model::new();
    let routes = model.routes("route", 200);
    model.require(routes.are_served(200, 100, (0..200).map(|_| rng.i64(1..20))));
    let length = routes.length(|from, to| from.abs_diff(to) as i64);
    let one_by_one = 200 * 201;
    assert!(first_cost(&model, &length) < one_by_one / 3);

    let mut model = Model::new();
    let starts = model.ints("start", 500, 0..=10_000);
    let tasks = Vec::from_iter(starts.iter().map(|start| Task::new(start, 4)));
    model.require(cumulative(tasks.iter().map(|task| (task, 2)), 10));
    assert_eq!(first_cost(&model, &max(tasks.iter().map(Task::end))), 400);

    let mut model = Model::new();
    let left = model.ints("left", 300, 0..=27);
    let bottom = model.ints("bottom", 300, 0..1000);
    model.require(no_overlap(left.iter().zip(&bottom).map(|(x, y)| Rectangle::new(x, y, 3, 2))));
    assert_eq!(first_cost(&model, &(max(&bottom) + 2)), 60);
}

#[track_caller]
fn assert_refuted_with_little_search(model: &Model) {
    let outcome = model.solver().unwrap().decision_limit(200_000).solve();
    assert!(matches!(outcome, Outcome::NoSolution), "{outcome:?}");
}

#[test]
fn six_loads_of_over_half_a_van_do_not_fit_five_vans() {
    let demands = [11, 12, 11, 13, 12, 11, 2, 3, 1, 2, 3, 2];
    let mut model = Model::new();
    let routes = model.routes("route", demands.len());
    model.require(routes.are_served(5, 20, demands));
    assert_refuted_with_little_search(&model);
}

#[test]
fn eighteen_unit_tasks_do_not_fit_seventeen_slots() {
    let mut model = Model::new();
    let starts = model.ints("start", 18, Vec::from_iter((0..17).map(|slot| 2 * slot)));
    model.require(disjunctive(starts.iter().map(|start| Task::new(start, 1))));
    assert_refuted_with_little_search(&model);
}

#[test]
fn orders_of_tasks_with_variable_durations_are_listed_without_creeping() {
    const TASKS: usize = 4;
    const HORIZON: i64 = 1_000_000;
    let mut model = Model::new();
    let start = model.ints("start", TASKS, 0..HORIZON);
    let duration = model.ints("duration", TASKS, 0..HORIZON / 10);
    let mut choices = Vec::new();
    for later in 0..TASKS {
        for earlier in 0..later {
            let is_first = model.bool("is first");
            model.require(
                is_first.implies((start[earlier] + duration[earlier]).at_most(start[later])),
            );
            model.require(
                (!is_first).implies((start[later] + duration[later]).at_most(start[earlier])),
            );
            choices.push(is_first);
        }
    }
    // A cycle of tasks is possible only if they take no time, so a refutation must name their durations.
    let take_time = model.bool("take time");
    model.require(take_time.implies(all(duration.iter().map(|duration| duration.at_least(1)))));
    choices.push(take_time);

    let solver = model.solver().unwrap().learning(Learning::Always).projected_on(&choices);
    let mut solutions = solver.solutions();
    let orders = 24;
    let tournaments = 64;
    assert_eq!(solutions.by_ref().count(), orders + tournaments);
    let statistics = solutions.statistics();
    assert!(statistics.conflicts >= 4 && statistics.propagations < 100_000, "{statistics:?}");
}

#[test]
fn a_pickup_and_its_delivery_share_a_vehicle_from_the_start() {
    const STOPS: usize = 100;
    let minutes = |from: usize, to: usize| from.abs_diff(to) as i64 + 1;
    let mut model = Model::new();
    let fleet = model.vehicles("fleet", 10, STOPS);
    fleet.accumulate(&mut model, "stops", |_| 0..=14, |_, to| i64::from(to > 0));
    let time = fleet.accumulate(&mut model, "time", |_| 0..=1000, minutes);
    for delivery in 1..=STOPS / 2 {
        let pickup = delivery + STOPS / 2;
        model.require(
            fleet.is_served(pickup) & fleet.vehicle(pickup).equals(fleet.vehicle(delivery)),
        );
        model.require(time.at(pickup).at_most(time.at(delivery)));
    }
    let one_pair_at_a_time = (51..=100).map(|pickup| 2 * pickup).sum();
    assert!(3 * first_cost(&model, &fleet.length(minutes)) < one_pair_at_a_time);
}

#[test]
fn a_limit_on_a_shift_is_kept_from_the_start() {
    const STOPS: usize = 100;
    const VEHICLES: usize = 20;
    let minutes = |from: usize, to: usize| if from == 0 || to == 0 { 30 } else { 5 };
    let window =
        |place: usize| if place == 0 { 0..=2000 } else { 100 + 10 * place..=150 + 10 * place };
    let mut model = Model::new();
    let fleet = model.vehicles("fleet", VEHICLES, STOPS);
    let time = fleet.accumulate(&mut model, "time", window, minutes);
    model.require(all((1..=STOPS).map(|stop| fleet.is_served(stop))));
    for vehicle in 0..VEHICLES {
        model.require((time.at_end(vehicle) - time.at_start(vehicle)).at_most(200));
    }
    let one_by_one = 60 * STOPS as i64;
    assert!(3 * first_cost(&model, &fleet.length(minutes)) < one_by_one);
}

#[test]
fn the_learners_first_solution_does_not_wait_for_the_least_cost() {
    const TANKS: usize = 12;
    let mut rng = Rng::with_seed(1);
    let mut model = Model::new();
    let place = model.ints("place", TANKS, 0..100_000);
    let mut pipes = Vec::new();
    for tank in 1..TANKS {
        model.require((place[tank] - place[tank - 1]).at_least(rng.i64(500..1500)));
        for other in 0..tank {
            let metres = model.int(format!("pipe {other} to {tank}"), 0..1000);
            model.require((100 * metres).at_least(place[tank] - place[other]));
            model.require((100 * metres).at_least(place[other] - place[tank]));
            pipes.push(rng.i64(1..20) * metres);
        }
    }

    let solver = model.solver().unwrap().learning(Learning::Always);
    let mut search = solver.minimize(sum(pipes)).unwrap();
    assert!(search.next().is_some());
    assert_eq!(search.statistics().conflicts, 0);
}

/// Stops along one road from the depot, a minute apart. A van has room for ten.
struct Road {
    model: Model,
    routes: Routes,
    time: Vec<Expr>,
    length: Expr,
}

impl Road {
    /// Each of twelve vans goes to the last of ten neighbours, and back.
    const LEAST_LENGTH: i64 = 2 * 10 * (12 * 13 / 2);

    fn new() -> Self {
        const STOPS: usize = 120;
        let minutes = |from: usize, to: usize| from.abs_diff(to) as i64;
        let mut model = Model::new();
        let routes = model.routes("route", STOPS);
        model.require(routes.are_served(STOPS, 10, [1; STOPS]));
        let time = routes.accumulate(&mut model, "time", |_| 0..=1000, minutes);
        let time = (1..=STOPS).map(|stop| time.at(stop).into()).collect();
        Self { model, time, length: routes.length(minutes), routes }
    }

    fn reaches(&self, cost: &Expr) -> i64 {
        minimize_within(WORK, &self.model.solver().unwrap(), cost).cost.unwrap()
    }
}

#[test]
fn stops_that_must_follow_one_another_move_together() {
    let mut road = Road::new();
    for stop in (1..road.time.len()).step_by(5) {
        for link in [stop, stop + 1] {
            road.model.require(road.routes.next(link).equals(link + 1));
        }
    }
    assert!(first_cost(&road.model, &road.length) < 2 * Road::LEAST_LENGTH);
    assert!(road.reaches(&road.length) <= Road::LEAST_LENGTH * 102 / 100);
}

#[test]
fn a_break_is_a_gap_in_the_windows_however_it_is_spelled() {
    let spellings: [fn(&Expr) -> Constraint; 4] = [
        |time| !time.is_in(5..100),
        |time| time.less_than(5) | time.at_least(100),
        |time| time.at_least(5).implies(time.at_least(100)),
        |time| !(time.at_least(5) & time.less_than(100)),
    ];
    let first_costs = spellings.map(|is_outside_the_break| {
        let mut road = Road::new();
        road.model.require(all(road.time.iter().map(is_outside_the_break)));
        first_cost(&road.model, &road.length)
    });
    assert_eq!(first_costs, [first_costs[0]; 4]);
}

#[test]
fn a_vehicle_waits_for_another() {
    let mut road = Road::new();
    for near in (0..30).step_by(5) {
        road.model.require(road.time[near].equals(&road.time[near + 30]));
    }
    assert!(road.reaches(&road.length) <= Road::LEAST_LENGTH * 102 / 100);
}

#[test]
fn a_vehicle_waits_where_it_would_pay_for_being_early() {
    let road = Road::new();
    let earliness = road.time.iter().zip(1..).map(|(time, stop)| (5 * stop - time).max(0));
    assert!(road.reaches(&(&road.length + sum(earliness))) <= Road::LEAST_LENGTH * 102 / 100);
}
