//! The best solution.

use std::iter::FusedIterator;
use std::sync::Arc;

use super::{Solutions, Solver};
use crate::model::{Expr, ModelError};
use crate::propagation::limits::StopReason;
use crate::search::objective::Objective;
use crate::search::{Solution, Statistics};

/// The answer of [`Improvements::best`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Optimum {
    /// No solution is better than this one: the search was complete.
    Proved(Solution),
    /// This is the best that was found before the search ended. There may be a better one.
    Unproved(Solution, StopReason),
    /// There is no solution at all.
    NoSolution,
    /// The search ended before it found any solution.
    Stopped(StopReason),
}

/// Solutions as they are found, each better than the one before.
///
/// If the iterator ends and [`stopped`](Self::stopped) is `None`, the last is the best there is.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..100);
/// let height = x * (100 - x);
///
/// let mut improvements = model.solver()?.maximize(&height)?;
/// let heights: Vec<i64> = improvements.by_ref().map(|it| it.value(&height)).collect();
/// assert!(heights.is_sorted());
/// assert_eq!((heights.last(), improvements.stopped()), (Some(&2500), None));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is searched until it is iterated, or `best` is called"]
pub struct Improvements {
    solutions: Solutions,
    last: Option<Solution>,
}

impl Improvements {
    /// Runs the rest of the search.
    pub fn best(&mut self) -> Optimum {
        self.by_ref().for_each(drop);
        match (self.last.clone(), self.stopped()) {
            (Some(best), None) => Optimum::Proved(best),
            (Some(best), Some(reason)) => Optimum::Unproved(best, reason),
            (None, None) => Optimum::NoSolution,
            (None, Some(reason)) => Optimum::Stopped(reason),
        }
    }

    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        self.solutions.stopped()
    }

    /// The work done so far.
    pub fn statistics(&self) -> Statistics {
        self.solutions.statistics()
    }
}

impl Iterator for Improvements {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        Some(self.last.insert(self.solutions.next()?).clone())
    }
}

impl FusedIterator for Improvements {}

impl Solver {
    /// Looks for the solution in which an expression is least, by branch and bound.
    ///
    /// Solutions in which it is [undefined](Expr#undefined-values) do not count. A projection only
    /// has its variables decided first.
    ///
    /// ```
    /// use csp_core::{Model, Optimum};
    ///
    /// let mut model = Model::new();
    /// let (twos, fives) = (model.int("twos", 0..20), model.int("fives", 0..20));
    /// model.require((2 * twos + 5 * fives).equals(33));
    ///
    /// let Optimum::Proved(best) = model.solver()?.minimize(twos + fives)?.best() else { panic!() };
    /// assert_eq!(best.values([twos, fives]), [4, 5]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake in the expression, such as a value that does not fit 64 bits.
    pub fn minimize(&self, objective: impl Into<Expr>) -> Result<Improvements, ModelError> {
        self.optimize(&objective.into(), false)
    }

    /// Looks for the solution in which an expression is greatest, as [`minimize`](Self::minimize)
    /// does for the least.
    ///
    /// # Errors
    ///
    /// A mistake in the expression.
    pub fn maximize(&self, objective: impl Into<Expr>) -> Result<Improvements, ModelError> {
        self.optimize(&objective.into(), true)
    }

    fn optimize(&self, objective: &Expr, is_maximized: bool) -> Result<Improvements, ModelError> {
        let mut solver = self.clone();
        let view = self.model().view_of(objective)?;
        if view.is_none() {
            solver.problem = Arc::new(self.problem.with_objective(objective.clone()));
        }
        solver.plan.objective = Some(Objective::new(view.unwrap_or(0.into()), is_maximized));
        Ok(Improvements { solutions: solver.solutions(), last: None })
    }
}
