//! A clause that is all about one variable, such as "before noon or after one", leaves a gap in its domain. Routes and
//! schedules then wait for the end of that gap, as they do for a window to open.

use super::premises::Premises;
use crate::domain::Domain;
use crate::flat::{Flat, FlatModel, Literals, Reification, Statement, raw_values};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// A view has one of some values, or with `is_denied` none of them.
#[derive(Clone, Copy)]
struct Alternative<'a> {
    view: IntVar,
    values: &'a Domain,
    is_denied: bool,
}

/// The clause stays, and is then true of all that is left.
pub(super) fn narrow(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    // By Boolean, the first membership that depends on it, which is its definition if it has one.
    let mut memberships = vec![None; model.variables.len()];
    for flat in model.constraints.iter() {
        if let (Statement::Member(..), Some(literal)) =
            (&flat.statement, flat.reification.literal())
            && !literal.is_constant()
        {
            memberships[literal.index()].get_or_insert(flat);
        }
    }

    for flat in model.constraints.iter() {
        budget.spend(2)?;
        if let Some(alternatives) = alternatives_on_one_variable(flat, &memberships) {
            budget.spend(16 * alternatives.len())?;
            let variable = alternatives[0].view.underlying();
            model.is_infeasible |= !model.variables.narrow(variable, &allowed_by(&alternatives));
        }
    }
    Ok(())
}

/// `None` unless the constraint says that one of them holds. The list is not empty.
fn alternatives_on_one_variable<'a>(
    flat: &'a Flat,
    memberships: &[Option<&'a Flat>],
) -> Option<Vec<Alternative<'a>>> {
    let mut alternatives = Vec::new();
    let literals = match (&flat.statement, flat.reification) {
        (Statement::Clause(literals), Reification::Required) => literals,
        (Statement::Member(view, values), Reification::Implied(condition)) => {
            alternatives.push(Alternative { view: *view, values, is_denied: false });
            &Literals::from_slice(&[1 - condition])
        }
        _ => return None,
    };
    for &literal in literals {
        let alternative = consequence_of(literal, memberships[literal.index()]?)?;
        let first = alternatives.first().unwrap_or(&alternative);
        if alternative.view.index() != first.view.index() {
            return None;
        }
        alternatives.push(alternative);
    }
    let is_variable = !alternatives.first()?.view.is_constant();
    is_variable.then_some(alternatives)
}

/// What a membership says if the literal is true.
fn consequence_of(literal: IntVar, membership: &Flat) -> Option<Alternative<'_>> {
    let Statement::Member(view, values) = &membership.statement else { return None };
    let is_denied = match membership.reification {
        Reification::Implied(truth) | Reification::Reified(truth) if truth == literal => false,
        Reification::Reified(truth) if truth == 1 - literal => true,
        _ => return None,
    };
    Some(Alternative { view: *view, values, is_denied })
}

/// The values of the variable itself.
fn allowed_by(alternatives: &[Alternative<'_>]) -> Domain {
    let mut ranges = Vec::new();
    for &Alternative { view, values, is_denied } in alternatives {
        let members = raw_values(view, values);
        let allowed = if is_denied { members.complement() } else { members };
        ranges.extend(allowed.runs().iter().map(|run| (run.first.into(), run.last.into())));
    }
    Domain::from_ranges(ranges, false)
}
