//! Models that are spelled as for a mixed-integer solver get the methods of their structure.

use csp_core::*;
use fastrand::Rng;

use crate::proved;

/// Place 0 is the depot.
struct Deliveries {
    capacity: i64,
    vehicles: usize,
    demand: Vec<i64>,
    distances: Vec<i64>,
}

impl Deliveries {
    fn random(stops: usize, capacity: i64, rng: &mut Rng) -> Self {
        let places = stops + 1;
        Self {
            capacity,
            vehicles: 1 + 2 * stops / capacity as usize,
            demand: (0..places).map(|_| rng.i64(1..4)).collect(),
            distances: (0..places * places).map(|_| rng.i64(1..100)).collect(),
        }
    }

    /// With a Boolean for each arc and a load at each stop, and the routes' length.
    fn by_arcs(&self, has_big_m: bool, uses_every_vehicle: bool) -> (Model, Expr) {
        let Self { capacity, demand, .. } = self;
        let places = demand.len();
        let mut model = Model::new();
        let is_taken = model.bool_grid("is_taken", places, places);
        let load = Vec::from_iter(demand.iter().map(|&own| model.int("load", own..=*capacity)));
        model.require(!is_taken[(0, 0)] & load[0].equals(demand[0]));

        for stop in 1..places {
            model.require(!is_taken[(stop, stop)]);
            model.require(sum(is_taken.row(stop)).equals(1));
            model.require(sum(is_taken.column(stop)).equals(1));
            for before in (1..places).filter(|&before| before != stop) {
                let arc = is_taken[(before, stop)];
                let after_loading = load[before] + demand[stop];
                model.require(if has_big_m {
                    after_loading.at_most(load[stop] + capacity * (1 - Expr::from(arc)))
                } else {
                    arc.implies(after_loading.at_most(load[stop]))
                });
            }
        }
        let departures = sum(is_taken.row(0));
        let vehicles = self.vehicles as i64;
        model.require(if uses_every_vehicle {
            departures.equals(vehicles)
        } else {
            departures.at_most(vehicles)
        });
        (model, weighted_sum(&self.distances, &is_taken))
    }

    fn as_routes(&self) -> (Model, Expr) {
        let places = self.demand.len();
        let mut model = Model::new();
        let routes = model.routes("route", places - 1);
        model.require(routes.are_served(self.vehicles, self.capacity, self.demand[1..].to_vec()));
        (model, routes.length(|from, to| self.distances[from * places + to]))
    }
}

#[test]
fn routes_by_arcs_keep_their_solutions() {
    let mut with_moves = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (model, length) =
            Deliveries::random(4, rng.i64(5..9), rng).by_arcs(rng.bool(), rng.bool());
        let plain = model.solver().unwrap().learning(Learning::Never);
        let learning = model.solver().unwrap().learning(Learning::Always);
        assert_eq!(learning.count().exact(), plain.count().exact(), "seed {seed}");

        let least = |solver: Solver| {
            solver.minimize(&length).unwrap().last().map(|best| best.value(&length))
        };
        assert_eq!(least(learning), least(plain), "seed {seed}");
        let workers = model.solver().unwrap().minimize(&length).unwrap().workers();
        with_moves += usize::from(workers.running().any(|name| name == "routes"));
    }
    assert!(with_moves > 20, "{with_moves}");
}

#[test]
fn routes_by_arcs_are_proved() {
    let deliveries = Deliveries::random(25, 30, &mut Rng::with_seed(0));
    let shortest = |(model, length): (Model, Expr)| {
        let solver = model.solver().unwrap().decision_limit(500_000);
        proved(solver.minimize(&length).unwrap()).value(&length)
    };
    for has_big_m in [false, true] {
        assert_eq!(
            shortest(deliveries.by_arcs(has_big_m, false)),
            shortest(deliveries.as_routes())
        );
    }
}

#[test]
fn big_ms_make_a_machine() {
    let mut model = Model::new();
    let start = model.ints("start", 4, 0..100);
    for (later, &one) in start.iter().enumerate() {
        for &other in &start[..later] {
            let is_before = model.int("is_before", 0..=1);
            model.require((one + 5).at_most(other + 1000 * (1 - is_before)));
            model.require((other + 5).at_most(one + 1000 * is_before));
        }
    }
    let finish = max(start.iter().map(|start| start + 5));
    let search = model.solver().unwrap().minimize(&finish).unwrap();
    assert!(search.workers().running().any(|name| name == "tabu search"));
    assert_eq!(proved(search).value(&finish), 20);
}
