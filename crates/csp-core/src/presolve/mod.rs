//! Passes that make a flat model easier, and leave its solutions as they are.
//!
//! No pass removes or renumbers a variable, so a solution of the result needs no postsolve: the user's
//! variables have their values at their own indices.

mod narrowing;
mod parities;
mod premises;

pub(crate) use premises::Premises;

use crate::flat::FlatModel;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

type Pass = fn(&mut FlatModel, &Premises<'_>, &mut Budget) -> Result<(), StopReason>;

/// In the order in which they run.
const PASSES: [Pass; 4] = [
    narrowing::by_premises,
    // A clause on a variable that is fixed is no part of a parity, so this comes before the rest.
    parities::add_implied,
    narrowing::by_memberships,
    narrowing::by_definitions,
];

pub(crate) fn presolve(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for pass in PASSES {
        pass(model, premises, budget)?;
    }
    Ok(())
}
