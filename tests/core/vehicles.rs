//! Quantities along routes, optional stops, and vehicles that differ.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use csp_core::*;
use fastrand::Rng;

use crate::proved;

/// Each vehicle's stops.
type Plan = Vec<Vec<usize>>;

/// Every plan in which each stop is visited at most once.
fn every_plan(vehicles: usize, stops: usize) -> Vec<Plan> {
    let mut plans = vec![vec![Vec::new(); vehicles]];
    for stop in 1..=stops {
        for plan in plans.clone() {
            for (vehicle, route) in plan.iter().enumerate() {
                for position in 0..=route.len() {
                    let mut longer = plan.clone();
                    longer[vehicle].insert(position, stop);
                    plans.push(longer);
                }
            }
        }
    }
    plans
}

/// Travel times need not be symmetric, and a detour may be quicker.
struct Town {
    travel: Grid<i64>,
    open: Vec<RangeInclusive<i64>>,
}

impl Town {
    fn random(stops: usize, rng: &mut Rng) -> Self {
        let travel = Grid::from_fn(stops + 1, stops + 1, |_, _| rng.i64(0..9));
        let mut open = vec![2..=28];
        for _ in 0..stops {
            let opens = rng.i64(0..18);
            open.push(opens..=opens + rng.i64(3..12));
        }
        Self { travel, open }
    }

    fn length(&self, route: &[usize]) -> i64 {
        if route.is_empty() {
            return 0;
        }
        [&[0], route, &[0]].concat().windows(2).map(|leg| self.travel[(leg[0], leg[1])]).sum()
    }

    /// The soonest return to the depot, if the route can keep to the windows.
    fn return_time(&self, route: &[usize]) -> Option<i64> {
        let mut time = *self.open[0].start();
        if route.is_empty() {
            return Some(time);
        }
        for leg in [&[0], route, &[0]].concat().windows(2) {
            time = (time + self.travel[(leg[0], leg[1])]).max(*self.open[leg[1]].start());
            if !self.open[leg[1]].contains(&time) {
                return None;
            }
        }
        Some(time)
    }
}

#[test]
fn each_plan_is_one_solution_and_reads_back() {
    for (vehicles, stops) in [(0, 0), (0, 2), (2, 0), (1, 4), (2, 3), (3, 3)] {
        let mut model = Model::new();
        let vans = model.vehicles("van", vehicles, stops);
        let mut found = Vec::new();
        for solution in model.solver().unwrap().solutions() {
            let plan = solution.value(&vans);
            for (van, route) in plan.iter().enumerate() {
                assert_eq!(solution.value(vans.is_used(van)), !route.is_empty());
            }
            for stop in 1..=stops {
                let van = plan.iter().position(|route| route.contains(&stop));
                let after = van.map_or(stop, |van| {
                    let mut rest = plan[van].iter().skip_while(|&&other| other != stop);
                    rest.nth(1).copied().unwrap_or(0)
                });
                assert_eq!(solution.value(vans.vehicle(stop)), van);
                assert_eq!(solution.value(vans.is_served(stop)), van.is_some());
                assert_eq!(solution.value(vans.next(stop)), after as i64);
            }
            found.push(plan);
        }

        let mut expected = every_plan(vehicles, stops);
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn routes_with_windows_are_just_those_that_can_keep_to_them() {
    let mut kept = 0;
    let mut refused = 0;
    for seed in 0..15 {
        let town = Town::random(4, &mut Rng::with_seed(seed));
        let mut expected = BTreeSet::new();
        for mut plan in every_plan(2, 4).into_iter().filter(|plan| plan.concat().len() == 4) {
            plan.retain(|route| !route.is_empty());
            plan.sort();
            if plan.iter().all(|route| town.return_time(route).is_some()) {
                expected.insert(plan);
            } else {
                refused += 1;
            }
        }

        let mut model = Model::new();
        let routes = model.routes("route", 4);
        model.require(routes.are_served(2, 0, [0; 4]));
        let successors = Vec::from_iter(model.variables());
        let window = |place: usize| town.open[place].clone();
        routes.accumulate(&mut model, "time", window, |from, to| town.travel[(from, to)]);

        let solver = model.solver().unwrap().projected_on(successors);
        let found = BTreeSet::from_iter(solver.solutions().map(|plan| plan.value(&routes)));
        assert_eq!(found, expected, "seed {seed}");
        kept += found.len();
    }
    assert!(kept > 30 && refused > 30, "{kept} {refused}");
}

#[test]
fn the_cheapest_plan_for_vans_that_differ_agrees_with_brute_force() {
    let mut times_skipped = 0;
    let mut times_both_drive = 0;
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let town = Town::random(5, &mut rng);
        let weight = [0; 6].map(|_| rng.i64(1..5));
        let prize = [0; 6].map(|_| rng.i64(3..20));
        let capacity = [5, 9];
        let end_of_shift = [28, 22];
        let hire = [rng.i64(0..4), rng.i64(0..9)];

        let cost_of = |plan: &Plan| -> Option<i64> {
            let skipped = (1..=5).filter(|stop| !plan.concat().contains(stop));
            let mut cost: i64 = skipped.map(|stop| prize[stop]).sum();
            for (van, route) in plan.iter().enumerate() {
                let load: i64 = route.iter().map(|&stop| weight[stop]).sum();
                if load > capacity[van] || town.return_time(route)? > end_of_shift[van] {
                    return None;
                }
                cost += town.length(route) + if route.is_empty() { 0 } else { hire[van] };
            }
            (!plan[1].contains(&2)).then_some(cost)
        };

        let mut model = Model::new();
        let vans = model.vehicles("van", 2, 5);
        let travel = |from, to| town.travel[(from, to)];
        let time = vans.accumulate(&mut model, "time", |place| town.open[place].clone(), travel);
        let load =
            vans.accumulate(&mut model, "load", |_| 0..=9, |_, to| weight[to] * to.min(1) as i64);
        model.require(!vans.vehicle(2).is(Some(1)));
        for (stop, &prize) in prize.iter().enumerate().skip(1) {
            model.prefer(vans.is_served(stop), prize);
        }
        let mut cost = vans.length(travel) + model.penalty();
        for van in 0..2 {
            model.require(load.at_end(van).at_most(capacity[van]));
            model.require(time.at_end(van).at_most(end_of_shift[van]));
            cost += hire[van] * vans.is_used(van);
        }

        let best = proved(model.solver().unwrap().minimize(&cost).unwrap());
        let plan = best.value(&vans);
        let least = every_plan(2, 5).iter().filter_map(cost_of).min();
        assert_eq!(Some(best.value(&cost)), least, "seed {seed}");
        assert_eq!(cost_of(&plan), least, "seed {seed}");
        times_skipped += usize::from(plan.concat().len() < 5);
        times_both_drive += usize::from(plan.iter().all(|route| !route.is_empty()));
    }
    assert!(times_skipped > 3 && times_both_drive > 3, "{times_skipped} {times_both_drive}");
}

#[test]
fn a_skipped_stop_has_the_least_value_of_its_window() {
    let mut model = Model::new();
    let vans = model.vehicles("van", 1, 1);
    let time = vans.accumulate(&mut model, "time", |place| [0..=0, 5..=9][place].clone(), |_, _| 1);
    let Uniqueness::Unique(only) = model.solver().unwrap().uniqueness() else { panic!() };
    assert_eq!(only.values([time.at_start(0), time.at(1), time.at_end(0)]), [0, 5, 0]);
}

#[test]
fn an_empty_window_is_an_error_that_names_its_quantity() {
    for empty_place in [0, 2] {
        let window = |place| if place == empty_place { 0..0 } else { 0..9 };
        let mut alike = Model::new();
        alike.routes("route", 2).accumulate(&mut alike, "time", window, |_, _| 1);
        let mut differing = Model::new();
        differing.vehicles("van", 1, 2).accumulate(&mut differing, "time", window, |_, _| 1);

        for model in [alike, differing] {
            let message = model.solver().unwrap_err().to_string();
            assert!(message.contains("`time") && message.contains("empty"), "{message}");
        }
    }
}
