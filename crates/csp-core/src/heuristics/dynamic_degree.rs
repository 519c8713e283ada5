//! The degree heuristic as the textbook has it.

use std::cmp::Reverse;

use super::state::sealed::Keyed;
use super::{SearchState, VariableOrder};
use crate::store::IntVar;

/// The variable in the most constraints that have another undecided variable: the *degree
/// heuristic* of Russell and Norvig. [`Degree`](super::Degree) counts decided neighbours too.
///
/// `FirstFail.then(DynamicDegree)` is the textbook's MRV, with its ties broken by degree.
#[derive(Clone, Copy, Debug, Default)]
pub struct DynamicDegree;

impl Keyed for DynamicDegree {
    type Key = Reverse<u32>;
    const READS_OPEN_DEGREES: bool = true;

    #[inline]
    fn key(&self, state: &SearchState<'_>, var: IntVar) -> Reverse<u32> {
        Reverse(state.at.history.open_degrees.of(var.index()))
    }
}

impl VariableOrder for DynamicDegree {
    const IGNORES_FAILURES: bool = true;

    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.least(self)
    }
}
