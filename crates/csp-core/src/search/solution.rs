//! Solutions, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use super::Statistics;
use super::depth_first::DepthFirst;
use crate::propagation::limits::StopReason;
use crate::store::{IntVar, Layouts};

/// A value for every variable, such that every constraint holds.
#[derive(Clone)]
pub struct Solution {
    values: Box<[i64]>,
    layouts: Layouts,
}

impl Solution {
    /// The value of a variable or a view.
    ///
    /// # Panics
    ///
    /// If the variable is of another model or newer than the solver, or the view overflows.
    pub fn value(&self, var: IntVar) -> i64 {
        var.show(self.values[self.layouts.index_of(var)])
    }

    /// The values of several.
    ///
    /// # Panics
    ///
    /// As [`value`](Self::value) does.
    pub fn values(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<i64> {
        vars.into_iter().map(|var| self.value(var.into())).collect()
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&&self.values[IntVar::ZERO_INDEX + 1..]).finish()
    }
}

/// The answer of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug)]
#[must_use]
pub enum Outcome {
    /// Here is a solution.
    Solved(Solution),
    /// There is none: the search was complete.
    NoSolution,
    /// The search ended before it could tell.
    Stopped(StopReason),
}

/// The solutions of a model, each found when it is asked for.
///
/// A limit ends the iterator too. If you set one, ask [`stopped`](Self::stopped) before you take
/// the solutions to be all there are.
#[derive(Debug)]
#[must_use = "iterators are lazy, so nothing is searched until one is used"]
pub struct Solutions(pub(super) DepthFirst);

impl Solutions {
    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        self.0.stopped()
    }

    /// The work done so far.
    pub fn statistics(&self) -> Statistics {
        self.0.statistics()
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0.next_solution().then(|| {
            let domains = self.0.domains();
            Solution { values: domains.minima().collect(), layouts: domains.layouts.clone() }
        })
    }
}

impl FusedIterator for Solutions {}
