//! Limited discrepancy search (Harvey and Ginsberg, 1995). A *discrepancy* is an alternative that
//! is taken: a right branch, or at the textbook strengths each value after the first.
//!
//! 1. Search depth first, along the paths that have no more discrepancies than the round allows.
//! 2. If that has left a branch out, start another round from the root, and allow one more.
//!
//! An order that learns or draws lots grows another tree in each round. So no round relies on those
//! before it, and the last is one that leaves nothing out.

use super::detour::{Detour, Rounds};
use super::{Arrival, ChoicePoint, DepthFirst, NextMove};
use crate::heuristics::Cause;
use crate::propagation::engine::Propagated;

impl DepthFirst {
    /// Undoes choices up to the latest whose alternative this round allows.
    pub(super) fn next_allowed(&mut self, rounds: &mut Rounds) -> Option<ChoicePoint> {
        loop {
            let choice = self.next_choice()?;
            let depth = self.choices.len();
            rounds.taken.truncate(rounds.taken.partition_point(|&taken| taken <= depth));
            if rounds.taken.len() < rounds.most {
                rounds.taken.push(depth);
                return Some(choice);
            }
            rounds.has_left_out = true;
        }
    }

    /// Each round has a level of its own, since alternatives at the root narrow the domains there.
    pub(super) fn next_round(&mut self, rounds: &mut Rounds) -> Propagated<NextMove> {
        rounds.most += 1;
        rounds.has_left_out = false;
        rounds.taken.clear();
        self.inference.engine.undo_level(&mut self.at.domains);
        self.at.domains.open_level();
        self.note_restart();
        let propagated = match self.demand_better() {
            Ok(()) => self.propagate(),
            Err(wipeout) => Err(wipeout.into()),
        };
        self.arrive(Arrival::Round, propagated)
    }

    /// Whether the solution is one of an earlier round. It is then left as a dead end.
    #[cold]
    pub(super) fn passes_over_repeat(&mut self) -> bool {
        let Some(Detour::Discrepancies(rounds)) = self.detour.as_deref_mut() else { return false };
        let values = self.at.domains.minima().enumerate();
        let shown = values.filter(|&(index, _)| self.plan.shows(index)).map(|(_, value)| value);
        if self.plan.objective.is_some() {
            return false;
        }
        let is_new = rounds.found.insert(shown.collect());
        if is_new {
            return false;
        }
        self.unmet = Cause::AlreadyFound;
        self.note_failure();
        true
    }
}
