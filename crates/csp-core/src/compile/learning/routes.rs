//! Routes, in the formulation of Miller, Tucker and Zemlin (1960). Each stop has one way in, and its
//! load is more than that of the stop before, which also rules out cycles.

use super::encoder::Encoder;
use crate::domain::interval::Interval;
use crate::flat::Fleet;
use crate::learning::Lit;
use crate::propagation::limits::StopReason;
use crate::relaxation::RouteArcs;
use crate::store::IntVar;
use crate::structure::routes::{LARGEST, RouteGraph};

impl Encoder {
    /// Returns whether there was room for it.
    pub(super) fn routes(
        &mut self,
        on: Lit,
        next: &[IntVar],
        is_first: &[IntVar],
        fleet: &Fleet,
    ) -> bool {
        let stops = next.len();
        for &var in next {
            self.member(on, var, &(0..=stops).into());
        }
        for &var in is_first {
            self.member(on, var, &(0..=1).into());
        }
        let total = fleet.total_demand();
        if total > LARGEST || !self.affords(stops * stops) || !self.affords_values(next, 3) {
            return false;
        }

        for &var in next {
            self.encode(var);
        }
        let arcs = self.arcs(stops + 1, |from, to| match (from, to) {
            // No arc leads from the depot to itself, and the constant 0 is never 1.
            (0, 0) => (0.into(), 1),
            (0, _) => (is_first[to - 1], 1),
            _ => (next[from - 1], to as i64),
        });
        let least = fleet.fewest_vehicles() as i64;
        self.count(on, &arcs[0], least.into(), (fleet.vehicles as i64).into());
        self.visit_stops(on, &arcs, fleet);
        true
    }

    /// Each stop has one way in, and a load that grows along its route.
    fn visit_stops(&mut self, on: Lit, arcs: &[Vec<Lit>], fleet: &Fleet) {
        // Each stop counts for a little, so that a cycle without demand is too heavy too.
        let stops = arcs.len() - 1;
        let scale = if fleet.demands[1..].contains(&0) { stops as i64 + 1 } else { 1 };
        let weight = |stop: usize| fleet.demands[stop] * scale + i64::from(scale > 1);
        let most = fleet.capacity.clamp(-1, fleet.total_demand()) * scale + scale - 1;
        if (1..=stops).any(|stop| weight(stop) > most) {
            return self.clause(on, []);
        }

        let mut loads = Vec::with_capacity(stops);
        for stop in 1..=stops {
            loads.push(self.add_variable(Interval::new(weight(stop), most)));
        }
        for (to, &load) in (1..).zip(&loads) {
            let ways_in = Vec::from_iter(arcs.iter().map(|ways_out| ways_out[to]));
            self.count(on, &ways_in, 1.into(), 1.into());
            self.clause(on, [!ways_in[to]]);
            for (from, &load_before) in (1..).zip(&loads) {
                if from != to {
                    let on_both = self.both(on, ways_in[from]);
                    self.in_order(on_both, load_before, weight(to), load);
                }
            }
        }
    }

    /// The literal of the arc from each place to each. `arc` gives the variable and the value that say that it is taken.
    fn arcs(
        &mut self,
        places: usize,
        arc: impl Fn(usize, usize) -> (IntVar, i64),
    ) -> Vec<Vec<Lit>> {
        let mut arcs = Vec::with_capacity(places);
        for from in 0..places {
            let mut row = Vec::with_capacity(places);
            for to in 0..places {
                let (var, value) = arc(from, to);
                row.push(self.equals(var, value));
            }
            arcs.push(row);
        }
        arcs
    }

    /// Tells the cuts of a graph's literals, if its constraint had room to make them.
    pub(super) fn add_route_arcs(&mut self, graph: &RouteGraph) -> Result<(), StopReason> {
        let has_literals = (1..graph.places()).all(|stop| {
            let (next, _) = graph.arc(stop, 0);
            self.unencoded(next) == 0
        });
        if has_literals {
            let arcs = self.arcs(graph.places(), |from, to| graph.arc(from, to));
            let routes =
                RouteArcs { fleet: graph.fleet.clone(), is_one_cycle: graph.is_one_cycle(), arcs };
            self.linear_model.routes.push(routes);
        }
        self.spend(0)
    }
}
