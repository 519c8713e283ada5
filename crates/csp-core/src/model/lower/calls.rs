//! Lowers functions, each to a helper and the propagator that computes it.

use std::sync::Arc;

use super::sums::Sum;
use super::{Guards, Lowered, Lowering};
use crate::constraints::arithmetic::{
    Absolute, Arithmetic, Operation, Product, Quotient, Remainder,
};
use crate::constraints::interval::Interval;
use crate::constraints::{Cardinality, Element, Maximum, Quota, Rows, Table};
use crate::domain::Domain;
use crate::model::error::Fault;
use crate::model::expr::{Call, Function};
use crate::store::IntVar;

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: &Arc<Call>, guards: &mut Guards) -> Lowered<IntVar> {
        let key = (Arc::as_ptr(call), guards.is_some());
        let (result, own_guards) = match self.calls.get(&key) {
            Some(lowered) => lowered.clone(),
            None => {
                let mut own_guards = guards.is_some().then(Vec::new);
                let operands = self.expressions(&call.operands, &mut own_guards)?;
                let result = self.function(&call.function, operands, &mut own_guards)?;
                let mut own_guards = own_guards.unwrap_or_default();
                own_guards.sort_by_key(|guard| guard.index());
                own_guards.dedup();
                if Arc::strong_count(call) > 1 {
                    self.calls.insert(key, (result, own_guards.clone()));
                }
                (result, own_guards)
            }
        };
        if let Some(guards) = guards {
            guards.extend(own_guards);
        }
        Ok(result)
    }

    fn function(
        &mut self,
        function: &Function,
        operands: Vec<IntVar>,
        guards: &mut Guards,
    ) -> Lowered<IntVar> {
        match *function {
            Function::Faulty(fault) => Err(fault),
            Function::Truth(ref constraint) => self.constraint(constraint, None),
            Function::Product => {
                let (x, y) = (operands[0], operands[1]);
                let mut range = Product::range(self.variables.bounds(x), self.variables.bounds(y));
                if x == y {
                    range.low = range.low.max(0);
                }
                self.arithmetic::<Product>(x, y, range)
            }
            Function::Quotient => self.division::<Quotient>(operands[0], operands[1], guards),
            Function::Remainder => self.division::<Remainder>(operands[0], operands[1], guards),
            Function::Absolute => {
                let result = self.helper(self.variables.bounds(operands[0]).magnitudes())?;
                Ok(self.post(Absolute::new(operands[0], result), result))
            }
            Function::Maximum => self.maximum(operands),
            Function::Minimum => {
                let negated = operands.into_iter().map(|var| self.variables.checked(-var));
                let greatest = self.maximum(negated.collect::<Lowered<_>>()?)?;
                Ok(-greatest)
            }
            Function::Element if operands.len() == 1 => Ok(self.undefined(guards)),
            Function::Cell { .. } if operands.len() == 2 => Ok(self.undefined(guards)),
            Function::Element => {
                let index = self.safe_index(operands[0], operands.len() - 1, guards)?;
                Ok(self.element(&operands[1..], index))
            }
            Function::Cell { width } => {
                self.cell(&operands[2..], width, [operands[0], operands[1]], guards)
            }
            Function::Count(value) => {
                let result = self.variables.helper((0..=operands.len()).into());
                let quotas = vec![Quota { value, least: result, most: result }];
                Ok(self.post(Cardinality { vars: operands, quotas }, result))
            }
        }
    }

    /// A placeholder for a look-up in an empty list.
    fn undefined(&mut self, guards: &mut Guards) -> IntVar {
        let is_defined = self.known(false, guards.is_none().then_some(true));
        guards.iter_mut().for_each(|guards| guards.push(is_defined));
        0.into()
    }

    fn arithmetic<O: Operation>(
        &mut self,
        x: IntVar,
        y: IntVar,
        range: Interval,
    ) -> Lowered<IntVar> {
        let result = self.helper(range)?;
        Ok(self.post(Arithmetic::<O>::new(x, y, result), result))
    }

    /// Under a guard, a divisor of 0 is replaced with 1.
    fn division<O: Operation>(
        &mut self,
        x: IntVar,
        mut y: IntVar,
        guards: &mut Guards,
    ) -> Lowered<IntVar> {
        if let Some(guards) = guards.as_mut().filter(|_| self.variables.contains(y, 0)) {
            let is_zero = self.member(y, [0].into(), None);
            guards.push(1 - is_zero);
            let mut safe = Sum::constant(0);
            safe.add(1, y)?;
            safe.add(1, is_zero)?;
            y = self.variable_for(safe)?;
        }
        self.arithmetic::<O>(x, y, O::range(self.variables.bounds(x), self.variables.bounds(y)))
    }

    fn maximum(&mut self, vars: Vec<IntVar>) -> Lowered<IntVar> {
        let bounds = vars.iter().map(|&var| self.variables.bounds(var));
        let range = bounds.reduce(|a, b| Interval::new(a.low.max(b.low), a.high.max(b.high)));
        let result =
            self.helper(range.ok_or(Fault::Invalid("takes the extreme of an empty list"))?)?;
        Ok(self.post(Maximum { vars, result }, result))
    }

    /// Under a guard, an index out of range is replaced with 0.
    fn safe_index(&mut self, index: IntVar, length: usize, guards: &mut Guards) -> Lowered<IntVar> {
        let (valid, bounds) = (Interval::new(0, length as i128 - 1), self.variables.bounds(index));
        let Some(guards) = guards.as_mut().filter(|_| valid.join(bounds) != valid) else {
            return Ok(index);
        };
        let is_valid = self.member(index, (0..length).into(), None);
        guards.push(is_valid);
        self.arithmetic::<Product>(index, is_valid, valid)
    }

    fn element(&mut self, items: &[IntVar], index: IntVar) -> IntVar {
        let bounds = items.iter().map(|&item| self.variables.bounds(item));
        let result =
            self.variables.helper(Domain::from_ranges(bounds.map(|it| (it.low, it.high)), false));
        self.post(Element::new(items.to_vec(), index, result), result)
    }

    fn cell(
        &mut self,
        cells: &[IntVar],
        width: usize,
        [row, column]: [IntVar; 2],
        guards: &mut Guards,
    ) -> Lowered<IntVar> {
        let row = self.safe_index(row, cells.len() / width, guards)?;
        let column = self.safe_index(column, width, guards)?;
        // A table, because `row * width + column` would pass on only the bounds.
        let index = self.variables.helper((0..cells.len()).into());
        let rows =
            (0..cells.len()).map(|at| [at / width, at % width, at].map(|it| it as i64).to_vec());
        self.post(
            Table::new(vec![row, column, index], Arc::new(Rows::new(3, rows.collect())), true),
            index,
        );
        Ok(self.element(cells, index))
    }
}
