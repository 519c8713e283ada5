//! Ruin and recreate for [tours](crate::structure::tours), after "slack induction by string removals" (Christiaens
//! and Vanden Berghe, 2020).
//!
//! 1. *Ruin*: pick a stop, and remove a few *strings* of consecutive stops from the paths near it.
//! 2. *Recreate*: put each removed stop back where it costs least and all quantities fit, but now and then overlook a
//!    place. One that fits nowhere is left out, which is an excess unless it is optional.

mod chains;
mod paths;
mod recreate;
mod ruin;
mod start;
mod waits;

use std::sync::Arc;

use super::{Cooling, MoveSource, Trial};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::graph::Culprit;
use crate::search::local::random::Pool;
use crate::search::local::state::{Hint, WalkState};
use crate::structure::tours::Tours;
use chains::StopChains;
use paths::{NOWHERE, Paths};
use rustc_hash::FxHashMap;
use waits::Wait;

/// Strings are sought among this many of the nearest stops, which bounds the memory for each.
const NEIGHBOURS: usize = 100;
/// One move in so many takes just one stop to a place that need not be the cheapest. Only so can it reach the routes that
/// a rule or a cost wants, if the prices of the arcs know nothing of that.
const MOVES_PER_RELOCATION: u32 = 4;
/// One move in so many drops the [waits] of the stops that it removes, since they may no longer be needed.
const MOVES_PER_DROP: u32 = 3;

#[derive(Debug)]
pub(crate) struct TourMoves {
    paths: Paths,
    excess_variable: usize,
    stops: Vec<usize>,
    chains: Arc<StopChains>,
    /// By stop, the stops nearest first. A stop is the first of its own.
    nearest: Vec<Vec<usize>>,
    /// By variable, the node that it belongs to.
    node_of: FxHashMap<usize, usize>,
    /// By stop, the price of leaving it out, if that is allowed.
    skip_prices: Vec<Option<i64>>,
    has_optional_stops: bool,
    /// The stops that are on no path, and must be.
    unserved: Pool,
    /// The paths that the move has changed, each with the nodes that it had.
    changed: Vec<(usize, Vec<usize>)>,
    spare_lists: Vec<Vec<usize>>,
    /// The stops that the move has to place.
    removed: Vec<usize>,
    may_wait: bool,
    /// The waits that the move has replaced.
    earlier_waits: Vec<Wait>,
}

impl TourMoves {
    pub(crate) fn new(
        tours: Tours,
        excess_variable: usize,
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let nodes = tours.nodes();
        let stops = Vec::from_iter((0..nodes).filter(|&node| !tours.is_anchor[node]));
        let mut nearest = vec![Vec::new(); nodes];
        let mut node_of = FxHashMap::default();
        for &stop in &stops {
            budget.spend(4 * nodes)?;
            nearest[stop] = nearest_stops(stop, &stops, &tours);
            for view in tours.views_of(stop) {
                node_of.insert(view.index(), stop);
            }
        }

        let chains = Arc::new(StopChains::new(&tours, &stops));
        let mut paths = Paths::new(Arc::new(tours));
        let mut skip_prices = vec![None; nodes];
        for &stop in &stops {
            if paths.may_skip(stop) && chains.with(stop).len() == 1 {
                skip_prices[stop] = paths.tours.skip_prices[stop];
            }
        }
        Ok(Self {
            paths,
            excess_variable,
            stops,
            chains,
            nearest,
            node_of,
            has_optional_stops: skip_prices.iter().any(Option::is_some),
            skip_prices,
            unserved: Pool::new(nodes),
            changed: Vec::new(),
            spare_lists: Vec::new(),
            removed: Vec::new(),
            may_wait: false,
            earlier_waits: Vec::new(),
        })
    }

    /// The nodes of a path, for the move to change. The path must be refreshed afterwards.
    fn nodes_to_change(&mut self, number: usize) -> &mut Vec<usize> {
        let nodes = &mut self.paths.paths[number].nodes;
        if !self.changed.iter().any(|&(changed, _)| changed == number) {
            let mut copy = self.spare_lists.pop().unwrap_or_default();
            copy.clone_from(nodes);
            self.changed.push((number, copy));
        }
        nodes
    }

    fn note_whether_served(&mut self) {
        for &stop in &self.removed {
            let is_absent = self.paths.path_of[stop] == NOWHERE;
            self.unserved.put(stop, is_absent && self.skip_prices[stop].is_none());
        }
    }

    /// Sets the variables of all that the move has changed.
    fn write(&mut self, state: &mut WalkState) {
        self.note_whether_served();
        self.drop_waits();
        for &(number, _) in &self.changed {
            let nodes = std::mem::take(&mut self.paths.paths[number].nodes);
            self.paths.write(&nodes, state);
            self.paths.paths[number].nodes = nodes;
        }
        for &stop in &self.removed {
            if self.paths.path_of[stop] == NOWHERE {
                self.paths.write_absent(stop, state);
            }
        }
        self.paths.write_home(state);
        let of_paths: i64 = self.paths.paths.iter().map(|path| path.excess).sum();
        state.graph.set(self.excess_variable, of_paths + self.unserved.len() as i64);
    }

    fn ruin_and_recreate(
        &mut self,
        centre: usize,
        has_culprit: bool,
        state: &mut WalkState,
    ) -> Result<(), StopReason> {
        let is_relocation =
            self.paths.path_of[centre] != NOWHERE && state.rng.one_in(MOVES_PER_RELOCATION);
        if is_relocation {
            state.budget.charge(self.remove_string(centre, 1, &mut state.rng));
        } else {
            self.ruin(centre, state);
        }
        if self.may_wait && state.rng.one_in(MOVES_PER_DROP) {
            self.drop_waits();
        }
        let is_blamed = is_relocation || has_culprit;
        self.recreate(is_blamed.then(|| self.chains.with(centre)[0]), state)
    }

    /// The stop around which to ruin.
    fn centre(&self, culprit: Option<Culprit>, state: &mut WalkState) -> Option<usize> {
        let rng = &mut state.rng;
        let blamed = match culprit {
            Some(culprit) if culprit.variable == self.excess_variable => {
                let broken = self.paths.paths.iter().filter(|path| path.excess > 0);
                let on_broken = Vec::from_iter(broken.flat_map(|path| &path.nodes).copied());
                self.unserved.pick(rng).or_else(|| rng.one_of(&on_broken))
            }
            Some(culprit) => self.node_of.get(&culprit.variable).copied(),
            None => None,
        };
        blamed.filter(|&node| !self.paths.tours.is_anchor[node]).or_else(|| rng.one_of(&self.stops))
    }
}

impl MoveSource for TourMoves {
    fn name(&self) -> &'static str {
        "routes"
    }

    fn cooling(&self) -> Cooling {
        let first_work = 60_000 * self.stops.len() as u64;
        Cooling { hot: 0.6, cold: 0.005, first_work, growth: 2.0 }
    }

    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        self.may_wait = self.has_use_for_waits(state);
        self.follow(hint);
        self.recreate(None, state)?;
        if self.may_wait && hint.keeps_times {
            self.wait_as_hinted(hint, state)?;
        }
        self.changed = (0..self.paths.paths.len()).map(|number| (number, Vec::new())).collect();
        self.removed.clone_from(&self.stops);
        self.write(state);
        self.keep();
        Ok(())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        _tolerance: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        if let Some(wait) = self.draw_wait(culprit, state)? {
            state.budget.charge(self.begin_wait(wait));
        } else if let Some(centre) = self.centre(culprit, state) {
            self.ruin_and_recreate(centre, culprit.is_some(), state)?;
        } else {
            return Ok(Trial::NoMove);
        }
        self.write(state);
        if self.may_wait {
            self.mend_by_waiting(state)?;
        }
        Ok(Trial::Made)
    }

    fn keep(&mut self) {
        self.spare_lists.extend(self.changed.drain(..).map(|(_, nodes)| nodes));
        self.removed.clear();
        self.earlier_waits.clear();
    }

    fn undo(&mut self, budget: &mut Budget) {
        for &stop in &self.removed {
            self.paths.path_of[stop] = NOWHERE;
        }
        for &wait in self.earlier_waits.iter().rev() {
            self.paths.replace_wait(wait);
        }
        for (number, nodes) in &mut self.changed {
            std::mem::swap(&mut self.paths.paths[*number].nodes, nodes);
            budget.charge(self.paths.refresh(*number));
        }
        self.note_whether_served();
        self.keep();
    }
}

/// Two stops are as near as the cheaper of the two arcs between them.
fn nearest_stops(stop: usize, stops: &[usize], tours: &Tours) -> Vec<usize> {
    let distance = |other: usize| tours.prices.at(stop, other).min(tours.prices.at(other, stop));
    let key = |other: usize| if other == stop { i64::MIN } else { distance(other) };
    let mut keyed = Vec::from_iter(stops.iter().map(|&other| (key(other), other)));
    if keyed.len() > NEIGHBOURS {
        keyed.select_nth_unstable(NEIGHBOURS);
        keyed.truncate(NEIGHBOURS);
    }
    keyed.sort_unstable();
    // A new list, since the old one has room for every stop.
    keyed.iter().map(|&(_, other)| other).collect()
}
