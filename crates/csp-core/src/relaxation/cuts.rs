//! Rounded capacity cuts for routes (Laporte and Nobert, 1983), separated by a greedy search.
//!
//! If a set of n stops needs k vehicles, the routes cross it in at least k pieces, so at most n - k
//! arcs within it are taken. With k = 1, that rules out a short cycle. There are too many sets to
//! give each a row, so a *separator* looks for those that the relaxation's values violate. It calls
//! an arc's value its *flow*.
//!
//! 1. From each stop, grow a set, always by the stop that has the most flow to and from it.
//! 2. Of the sets on the way, keep the one whose inner flow is furthest above its limit.
//! 3. Of the different sets that were kept, make rows of the most violated.

use std::collections::{BTreeMap, BTreeSet};

use super::route_arcs::RouteArcs;
use super::rows::{ColumnKey, ColumnNumbers, LinearRow};
use crate::flat::Fleet;
use crate::propagation::budget::Budget;
use crate::sorting::sort_by;

/// A larger network gets no cuts, since separating takes time by the cube of the places.
const MOST_PLACES: usize = 150;
/// The most cuts in one round. More would save rounds, but add rows that the first few make idle.
const MOST_AT_ONCE: usize = 20;
/// A cut that is violated by no more than this would move the bound too little to earn its row.
const LEAST_VIOLATION: f64 = 0.05;
/// A flow of no more than this is taken for rounding error.
const NEGLIGIBLE_FLOW: f64 = 1e-6;

/// The column of an arc's literal.
#[derive(Clone, Copy, Debug)]
struct ArcColumn {
    column: usize,
    /// Whether the column is 1 if the arc is taken. Otherwise it is 0 then.
    is_positive: bool,
}

/// A stop, and the flow in both directions between it and some place or set.
#[derive(Clone, Copy, Debug)]
struct StopFlow {
    stop: usize,
    flow: f64,
}

/// A set of stops whose inner flow is above its limit, by the `violation`.
#[derive(Debug)]
struct ViolatedSet {
    stops: BTreeSet<usize>,
    limit: i64,
    violation: f64,
}

/// Finds the cuts of one network. The place 0 is its depot, and the others are its stops.
#[derive(Debug)]
pub(super) struct Separator {
    network: usize,
    /// From each place to each, the arc's column if it has one.
    columns: Vec<Vec<Option<ArcColumn>>>,
}

impl Separator {
    /// One for each network that is small enough.
    pub(super) fn all(networks: &[RouteArcs], numbers: &ColumnNumbers) -> Vec<Self> {
        let mut separators = Vec::new();
        for (network, RouteArcs { arcs, .. }) in networks.iter().enumerate() {
            if arcs.len() > MOST_PLACES {
                continue;
            }
            let mut columns = vec![Vec::new(); arcs.len()];
            for (from, leaving) in arcs.iter().enumerate() {
                for lit in leaving {
                    let column = numbers.get(&ColumnKey::Boolean(lit.boolean()));
                    let is_positive = lit.is_positive();
                    columns[from].push(column.map(|&column| ArcColumn { column, is_positive }));
                }
            }
            separators.push(Self { network, columns });
        }
        separators
    }

    /// Some cuts that the values of the columns violate.
    pub(super) fn cuts(
        &self,
        networks: &[RouteArcs],
        values: &[f64],
        budget: &mut Budget,
    ) -> Vec<LinearRow> {
        let fleet = &networks[self.network].fleet;
        let places = self.columns.len();
        let neighbours = self.neighbours(values);
        budget.charge(2 * places * places);

        let mut violated = Vec::new();
        for seed in 1..places {
            violated.extend(grow_violated_set(seed, &neighbours, fleet, budget));
        }

        // Step 3.
        sort_by(&mut violated, |one, other| other.violation.total_cmp(&one.violation));
        let mut seen = BTreeSet::new();
        let mut cuts = Vec::new();
        for set in &violated {
            let is_new = seen.insert(&set.stops);
            if is_new {
                cuts.push(self.row(set));
            }
            if cuts.len() == MOST_AT_ONCE {
                break;
            }
        }
        cuts
    }

    /// For each place, the stops with which it has some flow.
    fn neighbours(&self, values: &[f64]) -> Vec<Vec<StopFlow>> {
        let flow_along = |from: usize, to: usize| match self.columns[from][to] {
            Some(ArcColumn { column, is_positive: true }) => values[column],
            Some(ArcColumn { column, is_positive: false }) => 1.0 - values[column],
            None => 0.0,
        };
        let places = self.columns.len();
        let mut neighbours = vec![Vec::new(); places];
        for (place, own) in neighbours.iter_mut().enumerate() {
            for stop in 1..places {
                let flow = flow_along(place, stop) + flow_along(stop, place);
                if flow > NEGLIGIBLE_FLOW {
                    own.push(StopFlow { stop, flow });
                }
            }
        }
        neighbours
    }

    /// The cut of a set. An arc with no column is left out, which only weakens it.
    fn row(&self, set: &ViolatedSet) -> LinearRow {
        let mut limit = set.limit;
        let mut weights = BTreeMap::new();
        for &from in &set.stops {
            for &to in &set.stops {
                let Some(arc) = self.columns[from][to] else { continue };
                let weight = weights.entry(arc.column).or_insert(0);
                if arc.is_positive {
                    *weight += 1;
                } else {
                    // The arc is `1 - column`.
                    *weight -= 1;
                    limit -= 1;
                }
            }
        }
        let terms = weights.into_iter().map(|(column, weight)| (weight, column)).collect();
        LinearRow { terms, limit }
    }
}

/// Steps 1 and 2, from one stop. `None` if no set on the way is violated enough.
fn grow_violated_set(
    seed: usize,
    neighbours: &[Vec<StopFlow>],
    fleet: &Fleet,
    budget: &mut Budget,
) -> Option<ViolatedSet> {
    let mut stops = Vec::new();
    let mut is_inside = vec![false; neighbours.len()];
    let mut inner_flow = 0.0;
    let mut demand = 0;
    // The stops outside the set that have some flow with it.
    let mut frontier = vec![StopFlow { stop: seed, flow: 0.0 }];

    // The most violated set so far is the first `worst_size` of the stops.
    let mut worst_violation = LEAST_VIOLATION;
    let mut worst_size = 0;
    let mut worst_limit = 0;

    while let Some(place) = place_of_most_flow(&frontier) {
        let StopFlow { stop, flow } = frontier.swap_remove(place);
        stops.push(stop);
        is_inside[stop] = true;
        inner_flow += flow;
        demand += fleet.demands[stop];

        for &neighbour in &neighbours[stop] {
            if is_inside[neighbour.stop] {
                continue;
            }
            match frontier.iter_mut().find(|known| known.stop == neighbour.stop) {
                Some(known) => known.flow += neighbour.flow,
                None => frontier.push(neighbour),
            }
        }
        budget.charge(8 + 4 * frontier.len());

        let limit = stops.len() as i64 - fleet.needed_for(demand);
        let violation = inner_flow - limit as f64;
        if violation > worst_violation {
            worst_violation = violation;
            worst_size = stops.len();
            worst_limit = limit;
        }
    }

    if worst_size == 0 {
        return None;
    }
    let stops = stops[..worst_size].iter().copied().collect();
    Some(ViolatedSet { stops, limit: worst_limit, violation: worst_violation })
}

fn place_of_most_flow(frontier: &[StopFlow]) -> Option<usize> {
    (0..frontier.len()).max_by(|&one, &other| frontier[one].flow.total_cmp(&frontier[other].flow))
}
