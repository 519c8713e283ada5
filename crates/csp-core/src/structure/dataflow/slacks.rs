//! Defines each [slack](super::pushes) as the furthest value that its holders allow. This is dual fixing, with the bound as a
//! function of other variables.

use super::pushes::{Holder, Holding, PushSurvey, Slack, is_boolean, split};
use crate::flat::{Flat, FlatModel, Function, Literals, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;
use crate::structure::definitions::Definitions;

/// Returns whether it has changed the model.
pub(super) fn define(
    model: &mut FlatModel,
    definitions: &Definitions,
    pinned: &[IntVar],
    verifier: &Verifier,
    budget: &mut Budget,
) -> Result<bool, StopReason> {
    let mut survey = PushSurvey::new(model, definitions, Holding::Solvable);
    for &var in pinned {
        survey.resist_both(var);
    }
    survey.read_all(verifier, budget)?;
    let slacks = survey.slacks();
    let holders = survey.holders;

    let mut replaced = Vec::new();
    for Slack { rising, held_by } in &slacks {
        budget.spend(held_by.len())?;
        let held_by = Vec::from_iter(held_by.iter().map(|&number| &holders[number]));
        if is_boolean(model, *rising) {
            define_literal(model, *rising, &held_by, &mut replaced);
        } else {
            define_integer(model, *rising, &held_by, &mut replaced);
        }
    }
    model.remove(&replaced);
    Ok(!slacks.is_empty())
}

/// The literal is true if all that it implies is.
fn define_literal(
    model: &mut FlatModel,
    rising: IntVar,
    holders: &[&Holder],
    replaced: &mut Vec<usize>,
) {
    let literal = rising - model.variables.bounds(rising).low as i64;
    let mut failures = Literals::new();
    for &holder in holders {
        match *holder {
            Holder::Implication(position) => {
                let Flat { statement, origin, .. } = model.constraints[position].clone();
                failures.push(1 - model.add_truth(statement, origin));
                replaced.push(position);
            }
            Holder::Pair(position) => {
                let Statement::Clause(literals) = &model.constraints[position].statement else {
                    unreachable!("a pair is a clause")
                };
                let other = literals.iter().copied().find(|&other| other != 1 - literal);
                failures.push(other.map_or(1.into(), |other| 1 - other));
                replaced.push(position);
            }
            // The inequality stays, since it may fail even if the literal is false.
            Holder::Inequality(ref sum, _) => {
                let (weight, mut rest) = split(sum, literal);
                rest.constant += weight * literal.raw(1);
                let statement = Statement::Linear(rest, Relation::AtMost);
                failures.push(1 - model.add_truth(statement, Flat::NO_ORIGIN));
            }
        }
    }
    model.add(Statement::Clause(failures), Reification::Reified(1 - literal), Flat::NO_ORIGIN);
}

/// The negation of `rising` is the greatest of its lower bounds.
fn define_integer(
    model: &mut FlatModel,
    rising: IntVar,
    holders: &[&Holder],
    replaced: &mut Vec<usize>,
) {
    let falling = -rising;
    let mut operands = Vec::new();
    let own_least = model.variables.bounds(falling).low as i64;
    let mut needs_own_least = true;
    for &holder in holders {
        let Holder::Inequality(sum, position) = holder else {
            unreachable!("only a literal has other holders")
        };
        let (_, rest) = split(sum, rising);
        let bound = model.add_total(rest, Flat::NO_ORIGIN);
        needs_own_least &= model.variables.bounds(bound).low < own_least.into();
        operands.push(bound);
        replaced.extend(position);
    }
    if needs_own_least {
        operands.push(own_least.into());
    }
    let statement = Statement::Function { function: Function::Maximum, operands, result: falling };
    model.add(statement, Reification::Required, Flat::NO_ORIGIN);
}
