//! Hands the tree below the root to [Algorithm X](crate::search::cover), if the model is an exact cover
//! and the search is left to us.

use super::{DepthFirst, Pause};
use crate::propagation::limits::Clock;
use crate::search::Solution;
use crate::search::cover::{self, Cover, Node};

impl DepthFirst {
    /// After the root has been propagated.
    pub(super) fn find_cover(&self) -> Option<Box<dyn Cover>> {
        let (plan, root) = (&self.plan, &self.at.domains);
        let items = self.items.as_ref().filter(|_| plan.may_cover())?;
        let is_shown = |index: usize| {
            root.is_fixed_at(index) || plan.projection.as_ref().is_none_or(|it| it[index])
        };
        (0..root.first_auxiliary).all(is_shown).then(|| cover::of(items, root, self.share))?
    }

    /// As [`advance`](Self::advance).
    #[inline(never)]
    pub(super) fn advance_cover(&mut self, most_decisions: u64) -> Option<Pause> {
        let (cover, statistics) = (self.cover.as_mut()?, &mut self.statistics);
        while cover.has_more() {
            if statistics.decisions >= most_decisions {
                return Some(Pause::OutOfDecisions);
            }
            let (node, words) = cover.step();
            statistics.decisions += 1;
            statistics.peak_depth = statistics.peak_depth.max(cover.taken().len());
            match node {
                Node::Open => {}
                Node::Failure(share) => {
                    statistics.failures += 1;
                    self.progress.finish(share);
                }
                Node::Solution(share) => {
                    statistics.solutions += 1;
                    self.progress.finish(share);
                    return Some(Pause::Solution);
                }
            }
            if let Err(reason) = self.inference.engine.clock.spend(Clock::STEP + words) {
                return self.end(Some(reason));
            }
        }
        self.end(None)
    }

    /// The options that are not taken keep their least value, 0.
    pub(super) fn solution_of(&self, cover: &dyn Cover) -> Solution {
        let mut solution = Solution::of(&self.problem.model, &self.at.domains);
        cover.taken().iter().for_each(|&index| solution.values[index] = 1);
        solution
    }
}
