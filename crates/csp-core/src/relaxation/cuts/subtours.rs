//! Cuts against short cycles (Dantzig, Fulkerson and Johnson, 1954), and rounded capacity cuts (Laporte and Nobert, 1983).
//!
//! If a set of n stops needs k vehicles, the routes cross it in at least k pieces, so at most n - k arcs within it are
//! taken. A stop that is left out takes its *loop*, the arc to itself. The set may then be a whole cycle, but only if
//! the depot is left out, or a chosen stop of the set is. An arc's value is called its *flow*.
//!
//! 1. From each stop, grow a set, always by the stop that has the most flow to and from it.
//! 2. Of the sets on the way, keep the one whose inner flow is furthest above its limit.
//! 3. Of the different sets that were kept, make rows of the most violated.

use super::Separation;
use crate::propagation::engine::Propagated;
use crate::relaxation::RouteArcs;
use crate::relaxation::columns::Amount;
use crate::relaxation::row::Draft;
use crate::sorting::sort_by;

/// The most cuts of one network at once. Each has a term for each pair of its stops.
const MOST_AT_ONCE: usize = 20;
/// A cut that is violated by no more than this would move the bound too little to earn its row.
const LEAST_VIOLATION: f64 = 0.05;
/// A flow of no more than this is taken for rounding error.
const NEGLIGIBLE_FLOW: f64 = 1e-6;

/// A stop, and the flow in both directions between it and some place or set.
#[derive(Clone, Copy, Debug)]
struct StopFlow {
    stop: usize,
    flow: f64,
}

/// The flows of one network.
struct Flows {
    /// By place, the others with which it has some flow.
    neighbours: Vec<Vec<StopFlow>>,
    loops: Vec<f64>,
    /// The place that is least left out. No set has it.
    depot: usize,
}

/// A set of stops whose inner flow is above its limit, by the `violation`.
#[derive(Debug)]
struct ViolatedSet {
    seed: usize,
    /// Ascending.
    stops: Vec<usize>,
    vehicles: i64,
    violation: f64,
}

impl Separation<'_> {
    pub(super) fn separate_subtours(&mut self, network: &RouteArcs) -> Propagated {
        let places = network.arcs.len();
        self.engine.budget.spend(2 * places * places)?;
        let flows = self.flows_of(network);

        let mut violated = Vec::new();
        for seed in (0..places).filter(|&seed| seed != flows.depot) {
            if self.affords(0)? {
                violated.extend(self.grow_violated_set(seed, &flows, network));
            }
        }

        sort_by(&mut violated, |one, other| {
            other.violation.total_cmp(&one.violation).then_with(|| one.stops.cmp(&other.stops))
        });
        violated.dedup_by(|one, other| one.stops == other.stops);
        for set in violated.iter().take(MOST_AT_ONCE) {
            if let Some(cut) = self.cut_of(set, flows.depot, network) {
                self.offer(cut);
            }
        }
        Ok(())
    }

    fn flows_of(&self, network: &RouteArcs) -> Flows {
        let flow_along = |from: usize, to: usize| {
            let arc = Amount::Literal(network.arcs[from][to]);
            self.columns.value(arc, |column| self.values[column], &self.engine.trail).unwrap_or(0.0)
        };
        let places = network.arcs.len();
        let mut neighbours = vec![Vec::new(); places];
        for one in 0..places {
            for other in 0..one {
                let flow = flow_along(one, other) + flow_along(other, one);
                if flow > NEGLIGIBLE_FLOW {
                    neighbours[one].push(StopFlow { stop: other, flow });
                    neighbours[other].push(StopFlow { stop: one, flow });
                }
            }
        }
        let loops = Vec::from_iter((0..places).map(|place| flow_along(place, place)));
        // Any place of one cycle can stand for the depot, and the one that is likeliest to be on it gives the deepest cuts.
        let likeliest = (0..places).min_by(|&one, &other| loops[one].total_cmp(&loops[other]));
        let depot = likeliest.filter(|_| network.is_one_cycle).unwrap_or(0);
        Flows { neighbours, loops, depot }
    }

    /// Steps 1 and 2, from one stop. `None` if no set on the way is violated enough.
    fn grow_violated_set(
        &mut self,
        seed: usize,
        flows: &Flows,
        network: &RouteArcs,
    ) -> Option<ViolatedSet> {
        let mut stops = Vec::new();
        let mut is_barred = vec![false; flows.loops.len()];
        is_barred[flows.depot] = true;
        let mut inner_flow = -flows.loops[seed] - flows.loops[flows.depot];
        let mut demand = 0;
        // The stops outside the set that have some flow with it.
        let mut frontier = vec![StopFlow { stop: seed, flow: 0.0 }];

        // The most violated set so far is the first `worst_size` of the stops.
        let mut worst =
            ViolatedSet { seed, stops: Vec::new(), vehicles: 0, violation: LEAST_VIOLATION };
        let mut worst_size = 0;

        while let Some(place) = place_of_most_flow(&frontier, &flows.loops) {
            let StopFlow { stop, flow } = frontier.swap_remove(place);
            stops.push(stop);
            is_barred[stop] = true;
            inner_flow += flow + flows.loops[stop];
            demand += network.fleet.demands[stop];

            for &neighbour in
                flows.neighbours[stop].iter().filter(|neighbour| !is_barred[neighbour.stop])
            {
                match frontier.iter_mut().find(|known| known.stop == neighbour.stop) {
                    Some(known) => known.flow += neighbour.flow,
                    None => frontier.push(neighbour),
                }
            }
            self.engine.budget.charge(8 + 4 * frontier.len());

            let vehicles = network.fleet.needed_for(demand);
            let violation = inner_flow - (stops.len() as i64 - vehicles) as f64;
            if violation > worst.violation {
                worst.violation = violation;
                worst.vehicles = vehicles;
                worst_size = stops.len();
            }
        }

        stops.truncate(worst_size);
        stops.sort_unstable();
        (worst_size > 0).then_some(ViolatedSet { stops, ..worst })
    }

    /// `None` if a loop that it needs has no column.
    fn cut_of(&self, set: &ViolatedSet, depot: usize, network: &RouteArcs) -> Option<Draft> {
        // As many arcs of a circuit leave a set as leave the other places, so the smaller of the two will do.
        let places = network.arcs.len();
        let mut stops = set.stops.clone();
        if network.is_one_cycle && 2 * stops.len() > places {
            stops = (0..places).filter(|place| set.stops.binary_search(place).is_err()).collect();
        }

        let trail = &self.engine.trail;
        let mut cut = Draft::at_most(i128::from(stops.len() as i64 - set.vehicles));
        for &from in &stops {
            for &to in &stops {
                // An arc with no column is left out, which only weakens the cut.
                let _ = cut.add(1, Amount::Literal(network.arcs[from][to]), self.columns, trail);
            }
        }
        for place in [set.seed, depot] {
            let has_column =
                cut.add(-1, Amount::Literal(network.arcs[place][place]), self.columns, trail);
            if !has_column {
                return None;
            }
        }
        Some(cut)
    }
}

fn place_of_most_flow(frontier: &[StopFlow], loops: &[f64]) -> Option<usize> {
    let gain = |place: usize| frontier[place].flow + loops[frontier[place].stop];
    (0..frontier.len()).max_by(|&one, &other| gain(one).total_cmp(&gain(other)))
}
