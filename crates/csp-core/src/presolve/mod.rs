//! Passes that make a flat model easier, and leave its solutions as they are. So equal models get equal treatment.
//!
//! No pass removes or renumbers one of the user's variables, so a solution of the result needs no postsolve.
//! Probing is a strategy of the learner, which has the engine for it. [`bounds`] reads the result, and
//! [`representatives`] adds to it what only some questions may have.

mod alternatives;
pub(crate) mod bounds;
mod duplicates;
mod equalities;
mod exclusions;
mod insides;
mod inverses;
mod machines;
mod mixed_integer;
mod narrowing;
mod pairs;
mod parities;
mod premises;
pub(crate) mod representatives;
mod substitution;
mod sums;
#[cfg(test)]
mod tests;
mod tour_length;

pub(crate) use premises::Premises;

use crate::flat::FlatModel;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

type Pass = fn(&mut FlatModel, &Premises<'_>, &mut Budget) -> Result<(), StopReason>;

/// Whether a pass changes or adds constraints in a way that the reader of the result must [allow](Premises::may_rewrite).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PassKind {
    Keeps,
    Rewrites,
}

/// In the order in which they run.
const PASSES: [(Pass, PassKind); 20] = [
    (narrowing::by_premises, PassKind::Keeps),
    // A clause on a variable that is fixed is no part of a parity, so this comes before the rest.
    (parities::add_implied, PassKind::Keeps),
    // This knows a loop by its degrees as they were written.
    (insides::add, PassKind::Rewrites),
    (equalities::substitute, PassKind::Rewrites),
    (duplicates::merge, PassKind::Rewrites),
    (narrowing::by_memberships, PassKind::Keeps),
    (alternatives::narrow, PassKind::Rewrites),
    (narrowing::by_routes, PassKind::Keeps),
    (sums::simplify, PassKind::Rewrites),
    (narrowing::by_extremes, PassKind::Keeps),
    (narrowing::by_remainders, PassKind::Keeps),
    (narrowing::by_definitions, PassKind::Keeps),
    (mixed_integer::read_big_ms, PassKind::Rewrites),
    (mixed_integer::add_routes, PassKind::Rewrites),
    (inverses::find, PassKind::Rewrites),
    (exclusions::find_all_different, PassKind::Rewrites),
    (exclusions::find_at_most_one, PassKind::Rewrites),
    (machines::find_in_pairs, PassKind::Rewrites),
    (machines::add_distinct_starts, PassKind::Rewrites),
    (tour_length::add_implied, PassKind::Rewrites),
];

pub(crate) fn presolve(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for (pass, kind) in PASSES {
        if kind == PassKind::Keeps || premises.may_rewrite {
            pass(model, premises, budget)?;
        }
    }
    Ok(())
}
