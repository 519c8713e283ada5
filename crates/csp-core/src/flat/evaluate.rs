//! What flat constraints come to once the user's variables have values.

use super::{Flat, Function, Reification, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;

/// An estimate of the work of evaluating a flat constraint, beyond reading its variables.
const WORK_FOR_A_CONSTRAINT: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct FlatAssignment {
    /// Each variable's value, at its index.
    pub(crate) values: Vec<i64>,
    /// Every user's propagator that is asked about has been prepared here.
    pub(crate) verifier: Verifier,
    /// A buffer, so that reading a list allocates nothing.
    operands: Vec<i64>,
}

impl FlatAssignment {
    pub(crate) fn read(&self, var: IntVar) -> i64 {
        var.show(self.values[var.index()])
    }

    pub(crate) fn total(&self, sum: &Sum) -> i128 {
        let terms = sum.terms.iter().map(|&(weight, var)| weight * i128::from(self.read(var)));
        sum.constant + terms.sum::<i128>()
    }

    /// Computes the auxiliary variables in turn, and returns whether all else holds.
    pub(crate) fn satisfies(
        &mut self,
        flats: &[Flat],
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        for flat in flats {
            budget.spend(WORK_FOR_A_CONSTRAINT)?;
            let is_met = match flat.defines {
                Some(auxiliary) => self.define(auxiliary.index(), flat, budget)?,
                None => {
                    let holds = self.holds(&flat.statement, budget)?;
                    match flat.reification {
                        Reification::Required => holds,
                        Reification::Implied(condition) => holds || self.read(condition) == 0,
                        Reification::Reified(truth) => holds == (self.read(truth) == 1),
                    }
                }
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives a variable the value that a constraint determines: as a function's result, as a term of an
    /// equation with the weight 1 or -1, or as a truth. Returns false if that is undefined, or does not fit.
    pub(crate) fn define(
        &mut self,
        variable: usize,
        flat: &Flat,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let value = match (&flat.statement, flat.reification) {
            (Statement::Function { function, operands, result }, _) => {
                let shown = self.apply(*function, operands, budget)?;
                shown.and_then(|shown| result.try_raw(shown.try_into().ok()?))
            }
            (Statement::Linear(sum, _), Reification::Required) => {
                budget.spend(sum.terms.len())?;
                self.values[variable] = 0;
                let own = sum.terms.iter().rfind(|(_, var)| var.index() == variable);
                own.and_then(|(weight, _)| (-weight * self.total(sum)).try_into().ok())
            }
            (statement, Reification::Reified(truth)) => {
                truth.try_raw(self.holds(statement, budget)?.into())
            }
            _ => unreachable!("no other constraint defines a variable"),
        };
        self.values[variable] = value.unwrap_or(0);
        Ok(value.is_some())
    }

    /// A look-up reads only the item that it chooses.
    fn apply(
        &mut self,
        function: Function,
        operands: &[IntVar],
        budget: &mut Budget,
    ) -> Result<Option<i128>, StopReason> {
        if !function.is_look_up() {
            return Ok(function.apply(self.read_all(operands, budget)?));
        }
        let chosen = function.chosen(operands, |&index| self.read(index));
        Ok(chosen.map(|&item| self.read(item).into()))
    }

    fn holds(&mut self, statement: &Statement, budget: &mut Budget) -> Result<bool, StopReason> {
        Ok(match statement {
            Statement::Clause(literals) => self.read_all(literals, budget)?.contains(&1),
            Statement::Parity(literals) => {
                self.read_all(literals, budget)?.iter().sum::<i64>() % 2 == 1
            }
            Statement::Linear(sum, relation) => {
                budget.spend(sum.terms.len())?;
                relation.holds_for(self.total(sum))
            }
            Statement::Member(var, values) => values.contains(self.read(*var)),
            Statement::Function { function, operands, result } => {
                let result = self.read(*result);
                function.apply(self.read_all(operands, budget)?) == Some(result.into())
            }
            Statement::Global(global) => {
                global.holds_for(self.read_all(global.terms(), budget)?, budget)?
            }
            Statement::Propagator(propagator) => {
                budget.tick_users_code()?;
                let number = self.verifier.number_of(propagator).expect("it has been prepared");
                self.verifier.accepts(number, |_, var| self.values[var.index()])
            }
        })
    }

    pub(crate) fn read_all<'v>(
        &mut self,
        vars: impl IntoIterator<Item = &'v IntVar>,
        budget: &mut Budget,
    ) -> Result<&[i64], StopReason> {
        self.operands.clear();
        self.operands.extend(vars.into_iter().map(|var| var.show(self.values[var.index()])));
        budget.spend(self.operands.len())?;
        Ok(&self.operands)
    }
}
