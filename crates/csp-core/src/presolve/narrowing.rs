//! Narrows the domains before anything is compiled for them, so that no literal stands for a value that is gone.

use super::premises::Premises;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::{Flat, FlatModel, Function, Global, Reification, Statement, Sum, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The work of comparing a domain with a root's.
const WORK_FOR_A_VARIABLE: usize = 16;
/// A domain with more runs costs an engine more than the constraint that it stands for.
const MOST_RUNS: i128 = 2048;

/// Keeps the user's variables to the root and to the restrictions.
pub(super) fn by_premises(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if let Some(root) = premises.root {
        for index in 0..model.variables.first_auxiliary() {
            budget.spend(WORK_FOR_A_VARIABLE)?;
            let var = root.layouts.handle(index);
            if root.size(var) < model.variables.declared(index).size() {
                model.is_infeasible |= !model.variables.narrow(var, &root.domain(var));
            }
        }
    }
    for (var, values) in premises.restrictions {
        model.is_infeasible |= !model.variables.narrow(*var, values);
    }
    Ok(())
}

/// Applies each required membership to its variable's domain. The constraint stays, and is then true of all that is left.
pub(super) fn by_memberships(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for flat in model.constraints.iter() {
        budget.spend(1)?;
        if let Statement::Member(var, values) = &flat.statement
            && flat.reification == Reification::Required
        {
            budget.tick()?;
            model.is_infeasible |= !model.variables.narrow(*var, values);
        }
    }
    Ok(())
}

/// No node of a circuit, and no stop of a route, comes after itself.
pub(super) fn by_routes(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        let (successors, first_node) = match &flat.statement {
            Statement::Global(Global::Circuit { next }) if next.len() > 1 => (next, 0_i64),
            Statement::Global(Global::Routes { next, .. }) => (next, 1),
            _ => continue,
        };
        for (node, &successor) in (first_node..).zip(successors) {
            budget.tick()?;
            model.is_infeasible |=
                !model.variables.narrow(successor, &Domain::from([node]).complement());
        }
    }
    Ok(())
}

/// No operand of a maximum is above its greatest result, and none of a minimum below its least.
pub(super) fn by_extremes(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for flat in model.constraints.iter().rev() {
        budget.spend(1)?;
        let Statement::Function { function, operands, result } = &flat.statement else { continue };
        let Interval { low, high } = model.variables.bounds(*result);
        let allowed = match function {
            Function::Maximum => Interval::new(i128::from(i64::MIN), high),
            Function::Minimum => Interval::new(low, i128::from(i64::MAX)),
            _ => continue,
        };
        for &operand in operands {
            budget.spend(2)?;
            let bounds = model.variables.bounds(operand);
            if bounds.meet(allowed) != bounds {
                let values = Domain::from_ranges([(allowed.low, allowed.high)], false);
                model.is_infeasible |= !model.variables.narrow(operand, &values);
            }
        }
    }
    Ok(())
}

/// Keeps a dividend to the values that leave an allowed remainder, such as the working hours of each day.
pub(super) fn by_remainders(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for flat in model.constraints.iter() {
        budget.spend(1)?;
        if let Statement::Function { function: Function::Remainder, operands, result } =
            &flat.statement
            && let Some(values) = dividends(operands, *result, &model.variables)
        {
            budget.spend(8 * values.runs().len())?;
            model.is_infeasible |= !model.variables.narrow(operands[0], &values);
        }
    }
    Ok(())
}

/// `None` unless the dividend is never negative, the divisor is fixed, and there are few runs of such values.
fn dividends(operands: &[IntVar], result: IntVar, variables: &Variables) -> Option<Domain> {
    let Interval { low, high } = variables.bounds(operands[0]);
    let period = i128::from(variables.only_value(operands[1])?).abs();
    if low < 0 || period == 0 {
        return None;
    }
    let remainders = variables.values_of(result).without(&(i64::MIN..0).into());
    let periods = low / period..=high / period;
    let run_count = (periods.end() - periods.start() + 1) * remainders.runs().len() as i128;
    if run_count > MOST_RUNS || remainders.is_empty() {
        return None;
    }
    let mut runs = Vec::new();
    for start in periods.map(|number| number * period) {
        for run in remainders.runs() {
            runs.push((start + i128::from(run.first), start + i128::from(run.last)));
        }
    }
    Some(Domain::from_ranges(runs, false))
}

/// Keeps the result of each function, and each auxiliary for a sum, to what its operands can still give.
pub(super) fn by_definitions(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for flat in model.constraints.iter() {
        budget.spend(flat.size())?;
        if let Some((result, values)) = possible_results(flat, &model.variables) {
            budget.tick()?;
            model.is_infeasible |= !model.variables.narrow(result, &values);
        }
    }
    Ok(())
}

fn possible_results(flat: &Flat, variables: &Variables) -> Option<(IntVar, Domain)> {
    match (&flat.statement, flat.reification, flat.defines) {
        (Statement::Function { function, operands, result }, ..) => {
            Some((*result, function.results(operands, variables).ok()?))
        }
        (Statement::Linear(sum, _), Reification::Required, Some(total)) => {
            let (_, terms) = sum.terms.split_last()?;
            let range = variables.range(&Sum { terms: terms.into(), constant: sum.constant });
            let bounds = range.meet(variables.bounds(total));
            Some((total, Domain::from_ranges([(bounds.low, bounds.high)], false)))
        }
        _ => None,
    }
}
