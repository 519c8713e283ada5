//! A quantity takes the least values that its path allows, unless a rule that the paths know nothing of wants a vehicle to
//! *wait*: to meet another, say, or to be on time. A wait opens a stop's window later, and stays with the stop as it moves.

use super::TourMoves;
use super::paths::NOWHERE;
use crate::propagation::limits::StopReason;
use crate::search::local::graph::Culprit;
use crate::search::local::state::{Hint, WalkState};

/// A move adds up to so many waits, for the rules that it has broken.
const MOST_NEW_WAITS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wait {
    pub(super) quantity: usize,
    pub(super) stop: usize,
    pub(super) until: i64,
}

impl TourMoves {
    /// Whether some other rule or the cost reads a value that could wait.
    pub(super) fn has_use_for_waits(&self, state: &WalkState) -> bool {
        let quantities = self.paths.tours.quantities.iter();
        quantities.filter(|quantity| quantity.is_exact.is_none()).any(|quantity| {
            let mut views = self.stops.iter().filter_map(|&stop| quantity.views[stop]);
            views.any(|view| state.graph.reads(view.index()))
        })
    }

    /// Now and then, a wait that suits the culprit, or with none the cost.
    pub(super) fn draw_wait(
        &self,
        culprit: Option<Culprit>,
        state: &mut WalkState,
    ) -> Result<Option<Wait>, StopReason> {
        let culprit = match culprit {
            _ if !self.may_wait || state.rng.bool() => None,
            Some(culprit) => Some(culprit),
            None => state.culprit_of_cost()?,
        };
        Ok(culprit.and_then(|culprit| self.wait_to_suit(culprit.variable, culprit.target)))
    }

    /// The longer or shorter wait that gives a variable this value, if the rest of the path has time for that.
    pub(super) fn wait_to_suit(&self, variable: usize, target: i64) -> Option<Wait> {
        let stop = *self.node_of.get(&variable)?;
        for (number, quantity) in self.paths.tours.quantities.iter().enumerate() {
            if let Some(view) = quantity.views[stop]
                && view.index() == variable
                && quantity.is_exact.is_none()
                && self.paths.path_of[stop] != NOWHERE
            {
                let wait = Wait { quantity: number, stop, until: view.try_show(target)? };
                return self.paths.is_worth_trying(wait).then_some(wait);
            }
        }
        None
    }

    /// Returns the work that it took.
    pub(super) fn begin_wait(&mut self, wait: Wait) -> usize {
        let number = self.paths.path_of[wait.stop];
        self.nodes_to_change(number);
        self.earlier_waits.push(self.paths.replace_wait(wait));
        self.paths.refresh(number)
    }

    /// For those of the removed stops that are on no path.
    pub(super) fn drop_waits(&mut self) {
        for &stop in &self.removed {
            if self.may_wait && self.paths.path_of[stop] == NOWHERE {
                for quantity in 0..self.paths.tours.quantities.len() {
                    let no_wait = Wait { quantity, stop, until: i64::MIN };
                    self.earlier_waits.push(self.paths.replace_wait(no_wait));
                }
            }
        }
    }

    /// After a move has been written. It would seldom be kept if its waits came only with later moves.
    pub(super) fn mend_by_waiting(&mut self, state: &mut WalkState) -> Result<(), StopReason> {
        for _ in 0..MOST_NEW_WAITS {
            state.settle()?;
            let broken = Vec::from_iter(state.graph.broken_by_move());
            let Some(requirement) = state.rng.one_of(&broken) else { break };
            if let Some(culprit) = state.culprit(requirement)?
                && let Some(wait) = self.wait_to_suit(culprit.variable, culprit.target)
            {
                state.budget.spend(self.begin_wait(wait))?;
                self.write(state);
            }
        }
        Ok(())
    }

    /// Each stop waits for its hinted value, if that is read and the paths allow it.
    pub(super) fn wait_as_hinted(
        &mut self,
        hint: Hint<'_>,
        state: &mut WalkState,
    ) -> Result<(), StopReason> {
        for number in 0..self.paths.paths.len() {
            for stop in self.paths.paths[number].nodes.clone() {
                for view in Vec::from_iter(self.paths.tours.views_of(stop)) {
                    let variable = view.index();
                    if let Some(target) = hint.value(variable)
                        && state.graph.reads(variable)
                        && let Some(wait) = self.wait_to_suit(variable, target)
                    {
                        state.budget.spend(self.begin_wait(wait))?;
                    }
                }
            }
        }
        Ok(())
    }
}
