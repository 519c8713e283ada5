//! Which values propagation alone leaves.

use super::Solver;
use crate::propagation::engine::Halt;
use crate::propagation::limits::StopReason;
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::store::Domains;

/// The answer of [`Solver::deduce`] and [`Solver::possible_values`].
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Deduction {
    /// These values are left.
    Remaining(Domains),
    /// There is no solution.
    NoSolution,
    /// The work ended before it could tell.
    Stopped(StopReason),
}

impl Deduction {
    pub(super) fn of(search: Result<DepthFirst, StopReason>) -> Self {
        match search.map_err(Halt::from).and_then(DepthFirst::into_root) {
            Ok(domains) => Self::Remaining(domains),
            Err(Halt::Failed) => Self::NoSolution,
            Err(Halt::Stopped(reason)) => Self::Stopped(reason),
        }
    }
}

impl Solver {
    /// What full propagation deduces without any search. No value of a solution is missing, but a
    /// value that is left may be in none.
    ///
    /// ```
    /// use csp_core::{Deduction, Model};
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..10);
    /// let y = model.int("y", 0..10);
    /// model.require((x + y).equals(15));
    ///
    /// let Deduction::Remaining(left) = model.solver()?.deduce() else { unreachable!() };
    /// assert!(left.values(x).eq(6..=9));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn deduce(&self) -> Deduction {
        let plan = Plan { textbook: None, ..self.plan.clone() };
        Deduction::of(self.search_with(plan, self.start_budget()))
    }
}
