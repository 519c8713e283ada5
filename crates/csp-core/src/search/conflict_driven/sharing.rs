//! How a learner gives its [outbox](super::outbox) to learners on other threads, and takes in theirs.

use super::Learner;
use super::outbox::{Nogood, Outbox};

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

    pub(crate) fn import(&mut self, nogoods: &[Nogood]) {
        for nogood in nogoods {
            self.backjump(0);
            self.analysis.import(&mut self.engine, nogood);
        }
    }
}
