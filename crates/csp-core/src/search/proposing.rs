//! A search that needs no engine. It knows only a view of the model, so what it finds is a
//! *proposal*, which is checked on the model before it counts.

use std::fmt::Debug;

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

pub(crate) trait ProposingSearch: Debug + Send + Sync {
    /// About the work of building the engines, which this search can do without.
    fn head_start(&self) -> u64;

    fn step(&mut self, budget: &mut Budget) -> Result<(), StopReason>;

    /// The best values for some variables, by index, if they are better than the last proposal.
    fn propose(&mut self) -> Option<Vec<(usize, i64)>>;

    /// Takes up the values of a better solution.
    fn go_on_from(&mut self, values: &[i64], budget: &mut Budget) -> Result<(), StopReason>;

    /// The cost that no solution can beat.
    fn bound(&self) -> Option<i64> {
        None
    }
}
