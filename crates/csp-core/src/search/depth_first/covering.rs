//! Hands the tree below the root to [Algorithm X](crate::search::cover), if the model is an exact
//! cover and the search is left to us.

use super::{DepthFirst, NextMove, WORK_TO_DECIDE};
use crate::propagation::limits::StopReason;
use crate::search::cover::{self, Cover, CoverNode};
use crate::search::{Solution, Verdict};

/// The masks are read in a tight loop, so this many words make a unit of work.
const WORDS_IN_A_UNIT: usize = 2;

impl DepthFirst {
    /// The search for an exact cover, if it applies. The root must have been propagated.
    pub(super) fn find_cover(&self) -> Option<Box<dyn Cover>> {
        let items = self.items.as_ref()?;
        if self.plan.obstacle_to_covering().is_some() {
            return None;
        }
        let root = &self.at.domains;
        let is_shown = |index: usize| root.is_fixed_at(index) || self.plan.shows(index);
        if !(0..root.first_auxiliary).all(is_shown) {
            return None;
        }
        cover::of(items, root, self.share)
    }

    /// Does for an exact cover what [`advance`](Self::advance) does for any other search.
    #[inline(never)]
    pub(super) fn advance_cover(&mut self) -> Result<Verdict, StopReason> {
        let cover = self.cover.as_mut().expect("the search is that of a cover");
        let budget = &mut self.inference.engine.budget;
        while cover.has_more() {
            if budget.work() >= self.pause_at {
                return Ok(Verdict::Paused);
            }
            budget.tick()?;
            budget.take_decision()?;
            let step = cover.step();
            budget.charge(WORK_TO_DECIDE + step.words_read / WORDS_IN_A_UNIT);
            self.statistics.decisions += 1;
            self.statistics.peak_depth = self.statistics.peak_depth.max(cover.taken().len());
            match step.node {
                CoverNode::Open => {}
                CoverNode::Failure(share) => {
                    self.statistics.failures += 1;
                    self.progress.finish(share);
                }
                CoverNode::Solution(share) => {
                    self.statistics.solutions += 1;
                    self.progress.finish(share);
                    return Ok(Verdict::Solution);
                }
            }
        }
        self.next_move = NextMove::End;
        Ok(Verdict::Refuted)
    }

    /// The options that are not taken keep their least value, 0.
    pub(super) fn solution_of(&self, cover: &dyn Cover) -> Solution {
        let mut solution = Solution::of(&self.problem.model, &self.at.domains);
        for &index in cover.taken() {
            solution.values[index] = 1;
        }
        solution
    }
}
