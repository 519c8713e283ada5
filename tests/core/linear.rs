//! Problems that only a linear relaxation proves soon. Each optimum comes from dynamic programming.

use csp_core::*;
use fastrand::Rng;

use crate::proved;

/// Too few for a search without a good bound.
const FEW_DECISIONS: u64 = 100_000;

fn least(model: &Model, cost: &Expr) -> i64 {
    let solver = model.solver().unwrap().decision_limit(FEW_DECISIONS);
    proved(solver.minimize(cost).unwrap()).value(cost)
}

/// By the set of nodes, with a bit for each, the shortest tour of those from node 0. Sets that lack it have `i64::MAX`.
fn shortest_tours(distance: &[Vec<i64>]) -> Vec<i64> {
    let nodes = distance.len();
    let mut shortest_path = vec![vec![i64::MAX; nodes]; 1 << nodes];
    shortest_path[1][0] = 0;
    let mut tours = vec![i64::MAX; 1 << nodes];
    for set in 1..1 << nodes {
        for last in 0..nodes {
            let length = shortest_path[set][last];
            tours[set] = tours[set].min(length.saturating_add(distance[last][0]));
            for next in (0..nodes).filter(|next| set & 1 << next == 0) {
                let known = &mut shortest_path[set | 1 << next][next];
                *known = length.saturating_add(distance[last][next]).min(*known);
            }
        }
    }
    tours
}

fn random_distances(nodes: usize, rng: &mut Rng) -> Vec<Vec<i64>> {
    let places = Vec::from_iter((0..nodes).map(|_| (rng.i64(0..100), rng.i64(0..100))));
    let from = |&(x, y): &(i64, i64)| {
        places.iter().map(|(u, v)| ((x - u).pow(2) + (y - v).pow(2)).isqrt()).collect()
    };
    places.iter().map(from).collect()
}

#[test]
fn a_budget_in_billions_has_a_relaxation() {
    let mut rng = Rng::with_seed(0);
    let mut model = Model::new();
    let is_chosen = model.bool_grid("is_chosen", 30, 4);
    let mut uses = Vec::new();
    let mut prices = Vec::new();
    for options in is_chosen.rows() {
        model.require(sum(options).equals(1));
        for _ in 0..4 {
            let used = rng.i64(0..9_000_000_000);
            uses.push(used);
            prices.push(1000 - used / 10_000_000 + rng.i64(0..200));
        }
    }
    let budget = 130_000_000_000;
    model.require(weighted_sum(&uses, &is_chosen).at_most(budget));

    let mut least_use_at_price = vec![0];
    for (uses, prices) in uses.chunks(4).zip(prices.chunks(4)) {
        let mut after = vec![i64::MAX; least_use_at_price.len() + 1200];
        for (before, &used_before) in least_use_at_price.iter().enumerate() {
            for (&used, &price) in uses.iter().zip(prices) {
                let known = &mut after[before + price as usize];
                *known = used.saturating_add(used_before).min(*known);
            }
        }
        least_use_at_price = after;
    }
    let cheapest = least_use_at_price.iter().position(|&used| used <= budget).unwrap();
    assert_eq!(least(&model, &weighted_sum(&prices, &is_chosen)), cheapest as i64);
}

#[test]
fn a_tour_that_may_skip_stops_has_cuts() {
    let mut rng = Rng::with_seed(0);
    let mut distance = random_distances(17, &mut rng);
    let prizes = Vec::from_iter((0..17).map(|_| rng.i64(1..50)));
    let tours = shortest_tours(&distance);
    let cost_of = |set: usize| {
        let missed = (0..17).filter(|stop| set & 1 << stop == 0).map(|stop| prizes[stop]);
        tours[set].saturating_add(missed.sum())
    };
    let cheapest = (2..tours.len()).map(cost_of).min().unwrap();

    let mut model = Model::new();
    let next = model.ints("next", 17, 0..17);
    model.require(subcircuit(&next) & next[0].not_equals(0));
    for (stop, &prize) in prizes.iter().enumerate() {
        distance[stop][stop] = prize;
    }
    let cost = sum(distance.iter().zip(&next).map(|(row, &next)| element(row, next)));
    assert_eq!(least(&model, &cost), cheapest);
}

#[test]
fn tasks_on_a_circuit_last_as_long_as_its_tour() {
    let mut rng = Rng::with_seed(0);
    let mut setup = random_distances(15, &mut rng);
    let durations = Vec::from_iter((0..15).map(|task| if task == 0 { 0 } else { rng.i64(5..40) }));
    for row in &mut setup {
        row[0] = 0;
    }

    let mut model = Model::new();
    let next = model.ints("next", 15, 0..15);
    let start = model.ints("start", 15, 0..3000);
    let end =
        Vec::from_iter(start.iter().zip(&durations).map(|(&start, &duration)| start + duration));
    model.require(circuit(&next) & start[0].equals(0));
    for before in 0..15 {
        for after in (1..15).filter(|&after| after != before) {
            let is_ready = start[after].at_least(end[before] + setup[before][after]);
            model.require(next[before].equals(after as i64).implies(is_ready));
        }
    }
    let shortest = durations.iter().sum::<i64>() + shortest_tours(&setup).last().unwrap();
    assert_eq!(least(&model, &max(&end)), shortest);
}

#[test]
fn a_tour_may_be_costed_by_the_stop_before() {
    let distance = random_distances(17, &mut Rng::with_seed(1));
    let mut model = Model::new();
    let next = model.ints("next", 17, 0..17);
    let previous = model.ints("previous", 17, 0..17);
    model.require(circuit(&next));
    for (stop, &before) in (0..).zip(&previous) {
        model.require(element(&next, before).equals(stop));
    }
    let length = sum(distance.iter().zip(&previous).map(|(row, &before)| element(row, before)));
    assert_eq!(least(&model, &length), *shortest_tours(&distance).last().unwrap());
}
