//! The degree heuristic as the textbook has it.

use std::cmp::Reverse;

use super::state::sealed::Keyed;
use super::{SearchState, VariableOrder};
use crate::store::IntVar;

/// The variable in the most constraints that have another undecided variable: the *degree
/// heuristic* of Russell and Norvig. [`Degree`](super::Degree) counts decided neighbours too.
///
/// It looks at every undecided variable at every choice. `FirstFail.then(DynamicDegree)` is the
/// textbook's MRV, with its ties broken by degree.
#[derive(Clone, Copy, Debug, Default)]
pub struct DynamicDegree;

impl Keyed for DynamicDegree {
    type Key = Reverse<usize>;
    const IS_LOCAL: bool = false;

    fn key(&self, state: &SearchState<'_>, var: IntVar) -> Reverse<usize> {
        let is_open =
            |&other: &u32| other as usize != var.index() && !state.is_decided(other as usize);
        let scopes = state.scopes().around(var.index());
        // Later variables tend to be decided last, so this direction ends soonest.
        Reverse(scopes.filter(|scope| scope.iter().rev().any(is_open)).count())
    }
}

impl VariableOrder for DynamicDegree {
    const IGNORES_FAILURES: bool = true;

    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        state.least(self)
    }
}
