//! Makes one variable of Booleans of which just one is true. A move can then change which, in one step.

use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::{FlatModel, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// A variable whose value is the position of the true literal.
#[derive(Debug)]
pub(super) struct OneHot {
    pub(super) variable: usize,
    pub(super) literals: Vec<IntVar>,
}

impl OneHot {
    /// `users` has the values of some of the user's variables, by index.
    pub(super) fn value_in(&self, users: &[Option<i64>]) -> Option<i64> {
        let is_true = |literal: &IntVar| users[literal.index()] == literal.try_raw(1);
        self.literals.iter().position(is_true).map(|position| position as i64)
    }
}

/// Replaces each such equation with the definitions of its Booleans. Of equations that share one, the first is taken.
pub(super) fn merge(model: &mut FlatModel, budget: &mut Budget) -> Result<Vec<OneHot>, StopReason> {
    let mut is_taken = vec![false; model.variables.len()];
    is_taken[model.variables.first_auxiliary()..].fill(true);
    for flat in model.constraints.iter() {
        match (&flat.statement, flat.reification) {
            (_, Reification::Reified(result)) | (&Statement::Function { result, .. }, _) => {
                is_taken[result.index()] = true;
            }
            _ => {}
        }
    }

    let mut one_hots = Vec::new();
    let mut merged = Vec::new();
    for position in 0..model.constraints.len() {
        let flat = &model.constraints[position];
        budget.spend(flat.size())?;
        let (Statement::Linear(sum, Relation::Equal), Reification::Required) =
            (&flat.statement, flat.reification)
        else {
            continue;
        };
        let literals = literals_of(sum, model).unwrap_or_default();
        let possible = possible_positions(&literals, model);
        if possible.size() < 2 || literals.iter().any(|literal| is_taken[literal.index()]) {
            continue;
        }

        let origin = flat.origin;
        let variable = model.variables.add_auxiliary(possible);
        for (value, &literal) in (0_i64..).zip(&literals) {
            is_taken[literal.index()] = true;
            if model.variables.only_value(literal).is_none() {
                let statement = Statement::Member(variable, [value].into());
                model.add(statement, Reification::Reified(literal), origin);
            }
        }
        merged.push(position);
        one_hots.push(OneHot { variable: variable.index(), literals });
    }
    model.remove(&merged);
    Ok(one_hots)
}

/// The literals, if the sum is 0 just when one of them is true.
fn literals_of(sum: &Sum, model: &FlatModel) -> Option<Vec<IntVar>> {
    let boolean = Interval::new(0, 1);
    let is_literal = |&(weight, var): &(i128, IntVar)| {
        weight.abs() == 1 && boolean.join(model.variables.bounds(var)) == boolean
    };
    if !sum.terms.iter().all(is_literal) {
        return None;
    }
    // With this sign, and with each literal false, the sum has this value.
    let least = |sign: i128| {
        let negative = sum.terms.iter().filter(|&&(weight, _)| weight != sign).count();
        sign * sum.constant - negative as i128
    };
    let sign = [1, -1].into_iter().find(|&sign| least(sign) == -1)?;
    let literal = |&(weight, var): &(i128, IntVar)| if weight == sign { var } else { 1 - var };
    Some(sum.terms.iter().map(literal).collect())
}

/// A false literal keeps its position, so that a value means the same in lists that are alike. There are none
/// if a literal is true already.
fn possible_positions(literals: &[IntVar], model: &FlatModel) -> Domain {
    let mut positions = Vec::new();
    for (position, &literal) in (0_i64..).zip(literals) {
        match model.variables.only_value(literal) {
            None => positions.push(position),
            Some(0) => {}
            Some(_) => return Domain::from(0..0),
        }
    }
    positions.into()
}
