//! How a learner gives its [outbox](super::outbox) to learners on other threads, and takes in theirs.

use super::Learner;
use super::outbox::{Nogood, Outbox};

const WORK_TO_IMPORT_A_FACT: usize = 16;

impl Learner {
    /// From now on the learner keeps its best nogoods for [`export`](Self::export). It must not
    /// have searched yet.
    pub(crate) fn start_sharing(&mut self) {
        self.outbox = Some(Outbox::new(&self.engine));
    }

    pub(crate) fn stop_sharing(&mut self) {
        self.outbox = None;
    }

    /// The nogoods that are new since the last call, with the facts that are new at the root.
    pub(crate) fn export(&mut self) -> Vec<Nogood> {
        let Some(outbox) = &mut self.outbox else { return Vec::new() };
        outbox.add_root_facts(&self.engine);
        let nogoods = std::mem::take(&mut outbox.nogoods);
        #[cfg(test)]
        let nogoods = self.with_planted_fault(nogoods);
        nogoods
    }

    /// The nogoods wait until the search is next at its root, so that they cost no restart.
    pub(crate) fn import(&mut self, nogoods: Vec<Nogood>) {
        self.inbox.extend(nogoods);
    }

    #[inline]
    pub(super) fn empty_inbox(&mut self) {
        while let Some(nogood) = self.inbox.pop() {
            self.engine.budget.charge(WORK_TO_IMPORT_A_FACT * nogood.len());
            self.analysis.import(&mut self.engine, &nogood);
        }
    }
}
