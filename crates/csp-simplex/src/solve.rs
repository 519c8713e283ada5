//! The loop of the dual simplex method (Lemke, 1954), with steepest edges (Forrest and Goldfarb, 1992).
//!
//! 1. Move the basic variables so that the active rows hold. The cost of these values is a lower bound.
//! 2. Stop if that is above the cutoff.
//! 3. Find the basic variable that is furthest beyond a bound, for the length of its edge.
//! 4. Pivot, so that it is at that bound, and go back to step 2.
//! 5. If there is none, activate some violated rows, or wake some columns. With none of those either, the values are optimal.

use crate::pivot::Pivoted;
use crate::program::Program;

/// How [`Program::solve`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The values break no row, and the multipliers prove that none are cheaper.
    Optimal,
    /// The multipliers add up to a row that no values within the bounds satisfy.
    Infeasible,
    /// The multipliers prove a cost above the cutoff.
    Cutoff,
    /// The run has done all the work that it was given. Another call goes on from there.
    Unfinished,
}

impl Program {
    /// Pivots until it has a [`Status`], or has done about so much more work.
    pub fn solve(&mut self, cutoff: f64, work: u64) -> Status {
        let work_limit = self.work().saturating_add(work);
        self.ray = None;
        // The objective is that of the perturbed costs, so it may be above the bound by some margin.
        let mut margin = 0.0;
        loop {
            if self.is_stale || self.factors.is_worn() {
                self.refresh();
            }
            self.follow_moves();

            if self.objective() > cutoff + margin {
                self.price_sleepers();
                self.operations += 2 * self.stated.len();
                let bound = self.bound();
                if bound > cutoff {
                    return Status::Cutoff;
                }
                margin = 2.0 * (self.objective() - bound).max(0.0);
            }

            let Some(leaving) = self.most_infeasible() else {
                if self.activate_violated_rows() || self.price_sleepers() {
                    continue;
                }
                return Status::Optimal;
            };
            if self.pivot(leaving) == Pivoted::Infeasible {
                return Status::Infeasible;
            }
            if self.work() >= work_limit {
                return Status::Unfinished;
            }
        }
    }

    /// Step 3: a rank.
    fn most_infeasible(&mut self) -> Option<usize> {
        let mut best = None;
        let mut best_merit = 0.0;
        let mut count = 0;
        for (rank, merit) in self.merits.nonzeros() {
            if merit > best_merit {
                best = Some(rank);
                best_merit = merit;
            }
            count += 1;
        }
        self.operations += count + self.merits.work_to_scan();
        best
    }
}
