//! Simplifies the required comparisons of sums, in one pass over them.
//!
//! 1. A Boolean that would break the comparison by itself is fixed, and fixed variables leave the sum.
//! 2. A Boolean that weighs more than the sum can exceed its limit by is just as much a condition if it weighs that.
//! 3. The weights are divided by their common divisor.

use std::sync::Arc;

use super::premises::Premises;
use super::substitution::comparison;
use crate::domain::interval::{ceiling_quotient, common_divisor};
use crate::flat::{FlatModel, Reification, Relation, Statement, Sum, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

pub(super) fn simplify(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut entailed = Vec::new();
    for position in 0..model.constraints.len() {
        let flat = &model.constraints[position];
        let (Statement::Linear(old, relation), Reification::Required, None) =
            (&flat.statement, flat.reification, flat.defines)
        else {
            continue;
        };
        let relation = *relation;
        budget.spend(16 * old.terms.len())?;
        if relation == Relation::NotEqual || !model.variables.fits_64_bits(old) {
            continue;
        }

        fix_heavy_booleans(old, relation, &mut model.variables);
        let mut sum = without_fixed(old, &model.variables);
        let range = model.variables.range(&sum);
        if range.high <= 0 && (relation == Relation::AtMost || range.low == 0) {
            entailed.push(position);
            continue;
        }
        if relation == Relation::AtMost {
            lighten(&mut sum, range.high, &model.variables);
        }
        model.is_infeasible |=
            range.low > 0 || range.high < 0 || divide(&mut sum, relation).is_none();
        if sum.terms == old.terms {
            continue;
        }
        match comparison(sum, relation) {
            Statement::Member(var, values) => {
                model.is_infeasible |= !model.variables.narrow(var, &values);
                Arc::make_mut(&mut model.constraints)[position].statement =
                    Statement::Member(var, values);
            }
            statement => Arc::make_mut(&mut model.constraints)[position].statement = statement,
        }
    }
    model.remove(&entailed);
    Ok(())
}

fn fix_heavy_booleans(sum: &Sum, relation: Relation, variables: &mut Variables) {
    let range = variables.range(sum);
    for &(weight, var) in &sum.terms {
        if variables.width(var) != 1 {
            continue;
        }
        let bounds = variables.bounds(var);
        let [lighter, heavier] =
            if weight > 0 { [bounds.low, bounds.high] } else { [bounds.high, bounds.low] };
        if range.low + weight.abs() > 0 {
            variables.narrow(var, &[lighter as i64].into());
        } else if relation == Relation::Equal && range.high - weight.abs() < 0 {
            variables.narrow(var, &[heavier as i64].into());
        }
    }
}

fn without_fixed(sum: &Sum, variables: &Variables) -> Sum {
    let mut rest = Sum::constant(sum.constant);
    for &(weight, var) in &sum.terms {
        match variables.only_value(var) {
            Some(value) => rest.constant += weight * i128::from(value),
            None => rest.terms.push((weight, var)),
        }
    }
    rest
}

/// Step 2, for a sum whose greatest value is `excess`. That stays as it is.
fn lighten(sum: &mut Sum, excess: i128, variables: &Variables) {
    for (weight, var) in &mut sum.terms {
        if variables.width(*var) == 1 && weight.abs() > excess {
            let bounds = variables.bounds(*var);
            let heavier = if *weight > 0 { bounds.high } else { bounds.low };
            let lighter_weight = weight.signum() * excess;
            sum.constant += (*weight - lighter_weight) * heavier;
            *weight = lighter_weight;
        }
    }
}

/// `None` if the sum of an equation cannot be 0.
fn divide(sum: &mut Sum, relation: Relation) -> Option<()> {
    let divisor = common_divisor(sum.terms.iter().map(|&(weight, _)| weight)).max(1);
    if relation == Relation::Equal && sum.constant % divisor != 0 {
        return None;
    }
    for (weight, _) in &mut sum.terms {
        *weight /= divisor;
    }
    sum.constant = ceiling_quotient(sum.constant, divisor);
    Some(())
}
