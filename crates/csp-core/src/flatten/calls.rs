//! Flattens functions, each to an auxiliary for its result.

use std::sync::Arc;

use super::flattener::{Flattened, Flattener, Guards, add_guards, stated};
use super::memo::Guarded;
use crate::domain::interval::Interval;
use crate::flat::{Function, Reification, Statement, Sum};
use crate::model::Expr;
use crate::model::syntax::{Call, Leaf};
use crate::sorting;
use crate::store::IntVar;

impl Flattener {
    pub(super) fn call(&mut self, call: &Arc<Call>, guards: &mut Guards) -> Flattened<IntVar> {
        let key = (Arc::as_ptr(call).addr(), guards.is_some());
        let result = match self.memo.calls.get(&key) {
            Some(flattened) => flattened.clone(),
            None => self.inside(call, |this, is_shared| {
                let flattened = this.new_call(call, guards.is_some())?;
                if is_shared {
                    this.memo.calls.insert(key, flattened.clone());
                    this.memo.parts.push(call.clone());
                }
                Flattened::Ok(flattened)
            })?,
        };
        add_guards(guards, &result.guards);
        Ok(result.var)
    }

    fn new_call(&mut self, call: &Call, is_guarded: bool) -> Flattened<Guarded> {
        let mut guards = is_guarded.then(Vec::new);
        let result = match call {
            Call::Faulty(fault) => return Err(fault.clone()),
            Call::Truth(constraint) => self.constraint(constraint, None)?,
            Call::Function(function, operands) => {
                let operands = self.expressions(operands, &mut guards)?;
                self.function(*function, operands, &mut guards, None)?
            }
        };

        let mut guards = guards.unwrap_or_default();
        sorting::sort_by_key(&mut guards, |guard| guard.index());
        guards.dedup();
        Ok(Guarded { var: result, guards })
    }

    /// Requires a function to equal a variable, by making that its result. Returns false, with
    /// nothing done, unless the expressions are just those and the function has no result yet.
    pub(super) fn call_equals(&mut self, function: &Expr, variable: &Expr) -> Flattened<bool> {
        let (Some((1, Leaf::Call(call))), 0) = (function.terms.only(), function.constant) else {
            return Ok(false);
        };
        let constant = variable.constant.into();
        let target = match variable.terms.only() {
            None if variable.terms.is_empty() => self.variables.view_for(&[], constant),
            Some((weight, &Leaf::Var(var))) => {
                self.variables.view_for(&[(weight.into(), var)], constant)
            }
            _ => None,
        };
        let (Call::Function(function, operands), Some(target)) = (&**call, target) else {
            return Ok(false);
        };
        // The target is not noted as the result: other uses would take its range for the
        // function's, and misjudge overflow.
        if self.memo.calls.contains_key(&(Arc::as_ptr(call).addr(), false)) {
            return Ok(false);
        }

        self.mention(target)?;
        let operands = self.inside(call, |this, _| this.expressions(operands, &mut None))?;
        self.function(*function, operands, &mut None, Some(target))?;
        Ok(true)
    }

    /// Returns the result, which is the `target` if there is one.
    fn function(
        &mut self,
        function: Function,
        mut operands: Vec<IntVar>,
        guards: &mut Guards,
        target: Option<IntVar>,
    ) -> Flattened<IntVar> {
        match (function, operands.len()) {
            (Function::Element, 1) | (Function::Cell { .. }, 2) => {
                return Ok(self.undefined(guards));
            }
            (Function::Element, length) => {
                operands[0] = self.safe_index(operands[0], length - 1, guards)
            }
            (Function::Cell { width }, length) => {
                operands[0] = self.safe_index(operands[0], (length - 2) / width, guards);
                operands[1] = self.safe_index(operands[1], width, guards);
            }
            (Function::Quotient | Function::Remainder, _) => {
                operands[1] = self.safe_divisor(operands[1], guards)?;
            }
            _ => {}
        }

        let result = match (function, target) {
            (Function::Element | Function::Cell { .. }, Some(target)) => target,
            _ => {
                let values = function.results(&operands, &self.variables)?;
                target.unwrap_or_else(|| self.variables.add_auxiliary(values))
            }
        };
        let statement = Statement::Function { function, operands, result };
        self.emit(statement, Reification::Required, target.is_none().then_some(result));
        Ok(result)
    }

    /// A placeholder for a look-up in an empty list.
    fn undefined(&mut self, guards: &mut Guards) -> IntVar {
        let is_defined = self.known(false, if guards.is_some() { None } else { stated(true) });
        add_guards(guards, &[is_defined]);
        0.into()
    }

    /// Under a guard, a divisor of 0 is replaced with 1.
    fn safe_divisor(&mut self, divisor: IntVar, guards: &mut Guards) -> Flattened<IntVar> {
        if guards.is_none() || !self.variables.contains(divisor, 0) {
            return Ok(divisor);
        }
        let is_zero = self.member(divisor, [0].into(), None);
        add_guards(guards, &[1 - is_zero]);

        let mut safe = Sum::default();
        safe.add(1, divisor)?;
        safe.add(1, is_zero)?;
        self.variable_for(safe, self.variables.bounds(divisor).join(Interval::new(1, 1)))
    }

    /// Under a guard, an index out of range is replaced with 0.
    fn safe_index(&mut self, index: IntVar, length: usize, guards: &mut Guards) -> IntVar {
        let valid = Interval::new(0, length as i128 - 1);
        if guards.is_none() || valid.join(self.variables.bounds(index)) == valid {
            return index;
        }
        let is_valid = self.member(index, (0..length).into(), None);
        add_guards(guards, &[is_valid]);

        let operands = vec![index, is_valid];
        let result = self.variables.add_auxiliary((0..length).into());
        let product = Statement::Function { function: Function::Product, operands, result };
        self.emit(product, Reification::Required, Some(result));
        result
    }
}
