//! Limited discrepancy search. A *discrepancy* is an alternative that is taken: a right branch, or at the
//! textbook strengths each value after the first.
//!
//! An order that learns or draws lots grows another tree in each round. So no round relies on those before
//! it, and the last is one that leaves nothing out.

use super::detour::{Detour, Rounds};
use super::{ChoicePoint, DepthFirst, Move};
use crate::heuristics::Cause;
use crate::propagation::engine::Halt;

impl DepthFirst {
    /// Undoes choices up to the latest whose alternative this round allows.
    pub(super) fn next_allowed(&mut self, rounds: &mut Rounds) -> Option<ChoicePoint> {
        loop {
            let choice = self.next_choice()?;
            let depth = self.choices.len();
            rounds.taken.truncate(rounds.taken.partition_point(|&it| it <= depth));
            if rounds.taken.len() < rounds.most {
                rounds.taken.push(depth);
                return Some(choice);
            }
            rounds.has_left_out = true;
        }
    }

    /// The round has a level of its own, since alternatives at the root narrow that.
    pub(super) fn next_round(&mut self, rounds: &mut Rounds) -> Result<(), Halt> {
        (rounds.most, rounds.has_left_out) = (rounds.most + 1, false);
        rounds.taken.clear();
        self.inference.engine.undo_level(&mut self.at.domains);
        self.at.domains.open_level();
        self.note_restart();
        let followed = self.demand_better().map_err(Halt::from);
        let followed = followed.and_then(|()| self.inference.follow_changes(&mut self.at.domains));
        self.report_prunings();
        followed
    }

    /// Whether the solution is one of an earlier round. It is then left as a dead end.
    #[cold]
    pub(super) fn passes_over_repeat(&mut self) -> bool {
        let Some(Detour::Discrepancies(rounds)) = self.detour.as_deref_mut() else { return false };
        let is_shown = |index: usize| self.plan.projection.as_ref().is_none_or(|it| it[index]);
        let shown = self.at.domains.minima().enumerate().filter(|it| is_shown(it.0)).map(|it| it.1);
        if self.plan.objective.is_some() || rounds.found.insert(shown.collect()) {
            return false;
        }
        self.unmet = Cause::AlreadyFound;
        self.note_failure();
        self.next_move = Move::LeaveSolution;
        true
    }
}
