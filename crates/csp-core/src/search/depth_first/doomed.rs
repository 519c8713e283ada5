//! Under backtracking most decisions fail at once, on a value that clashes with an earlier one. Where
//! nothing would hear of those nodes, they are counted and never entered. The tree stays the same, as it
//! does under Gaschnig's backmarking (1977).

use super::DepthFirst;
use crate::domain::bitmap;
use crate::propagation::textbook::Textbook;
use crate::search::Traversal;
use crate::store::IntVar;

impl DepthFirst {
    /// Has the domains note doomed values, if the settings let them be passed over.
    pub(super) fn track_doomed(&mut self) {
        let plan = &self.plan;
        let is_plain = plan.textbook == Some(Textbook::Backtracking)
            && plan.traversal == Traversal::DepthFirst
            && plan.restarts.is_none()
            && plan.objective.is_none()
            && plan.observer.is_none()
            && !self.inference.engine.budget.limits_decisions();
        if is_plain && plan.orders.iter().all(|orders| orders.are_plain()) {
            self.at.domains.track_doomed();
        }
    }

    /// Strikes out the doomed values that come next, each as a decision that has failed. Returns
    /// whether the variable has a value left.
    #[inline(always)]
    pub(super) fn pass_doomed(&mut self, var: IntVar) -> bool {
        let doomed = self.at.domains.doomed_at(var.index());
        if doomed == 0 || var.is_negated() || self.at.history.follows_nodes() {
            return true;
        }
        let values = self.at.domains.word_at(var.index());
        let viable = values & !doomed;
        let passed = values & !viable & viable.wrapping_sub(1);

        let count = bitmap::size(passed);
        self.statistics.decisions += count;
        self.statistics.failures += count;
        self.statistics.peak_depth = self.statistics.peak_depth.max(self.choices.len() + 1);
        self.at.domains.keep_bits(var.index(), !passed).is_ok()
    }
}
