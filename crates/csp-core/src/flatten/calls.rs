//! Lowers functions, each to a helper and the propagator that computes it.

use std::sync::Arc;

use super::sums::Sum;
use super::{Guards, Lowered, Lowering, stated};
use crate::constraints::arithmetic::{
    Absolute, Arithmetic, NaturalProduct, Operation, Product, Quotient, Remainder,
};
use crate::constraints::interval::Interval;
use crate::constraints::{Cardinality, Element, Lookup, Maximum, Quota, SortedItems, Table};
use crate::domain::Domain;
use crate::model::Expr;
use crate::model::error::Fault;
use crate::model::expr::{Atom, Call, Function};
use crate::store::IntVar;

/// Products with a wider range than this have too few values in it to be worth listing.
const WIDEST_BY_PAIRS: i128 = 256;

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: &Arc<Call>, guards: &mut Guards) -> Lowered<IntVar> {
        let key = (Arc::as_ptr(call), guards.is_some());
        let (result, own_guards) = match self.calls.get(&key) {
            Some(lowered) => lowered.clone(),
            None => {
                let mut own_guards = guards.is_some().then(Vec::new);
                let operands = self.expressions(&call.operands, &mut own_guards)?;
                let result = self.function(&call.function, operands, &mut own_guards, None)?;
                let mut own_guards = own_guards.unwrap_or_default();
                own_guards.sort_by_key(|guard| guard.index());
                own_guards.dedup();
                if Arc::strong_count(call) > 1 {
                    self.calls.insert(key, (result, own_guards.clone()));
                    self.shared.push(call.clone());
                }
                (result, own_guards)
            }
        };
        if let Some(guards) = guards {
            guards.extend(own_guards);
        }
        Ok(result)
    }

    /// Requires a function to equal a variable, by making that its result. Returns false, with
    /// nothing done, unless the expressions are just those.
    pub(super) fn call_equals(&mut self, function: &Expr, variable: &Expr) -> Lowered<bool> {
        let (Some((1, Atom::Call(call))), 0) = (function.terms.only(), function.constant) else {
            return Ok(false);
        };
        let target = match variable.terms.only() {
            None if variable.terms.is_empty() => self.view_for(&[], variable.constant.into()),
            Some((weight, &Atom::Var(var))) => {
                self.view_for(&[(weight.into(), var)], variable.constant.into())
            }
            _ => None,
        };
        // Its other uses would take the target's range for the function's, and misjudge overflow.
        let is_shared = Arc::strong_count(call) > 1;
        if target.is_none() || is_shared || matches!(call.function, Function::Truth(_)) {
            return Ok(false);
        }
        let operands = self.expressions(&call.operands, &mut None)?;
        self.function(&call.function, operands, &mut None, target)?;
        Ok(true)
    }

    fn function(
        &mut self,
        function: &Function,
        operands: Vec<IntVar>,
        guards: &mut Guards,
        target: Option<IntVar>,
    ) -> Lowered<IntVar> {
        match *function {
            Function::Faulty(ref fault) => Err(fault.clone()),
            Function::Truth(ref constraint) => self.constraint(constraint, None),
            Function::Product => {
                let (x, y) = (operands[0], operands[1]);
                let mut range = Product::range(self.variables.bounds(x), self.variables.bounds(y));
                if x == y {
                    range.low = range.low.max(0);
                }
                let is_natural = [x, y].iter().all(|&it| self.variables.bounds(it).low >= 0);
                if is_natural && range.high - range.low >= WIDEST_BY_PAIRS {
                    let result = self.result(range, target)?;
                    return Ok(self.post(NaturalProduct([x, y, result]), result));
                }
                self.arithmetic::<Product>([x, y], range, target)
            }
            Function::Quotient => {
                self.division::<Quotient>([operands[0], operands[1]], guards, target)
            }
            Function::Remainder => {
                self.division::<Remainder>([operands[0], operands[1]], guards, target)
            }
            Function::Absolute => {
                let result =
                    self.result(self.variables.bounds(operands[0]).magnitudes(), target)?;
                Ok(self.post(Absolute::new(operands[0], result), result))
            }
            Function::Maximum => self.maximum(operands, target),
            Function::Minimum => {
                // Unlike negation, this reverses the order of all of `i64`.
                let mirror = |var: IntVar| -1 - var;
                let mirrored = operands.into_iter().map(mirror).collect();
                self.maximum(mirrored, target.map(mirror)).map(mirror)
            }
            Function::Element if operands.len() == 1 => Ok(self.undefined(guards)),
            Function::Cell { .. } if operands.len() == 2 => Ok(self.undefined(guards)),
            Function::Element => {
                let index = self.safe_index(operands[0], operands.len() - 1, guards)?;
                Ok(self.element(&operands[1..], index, target))
            }
            Function::Cell { width } => {
                let row = self.safe_index(operands[0], (operands.len() - 2) / width, guards)?;
                let column = self.safe_index(operands[1], width, guards)?;
                Ok(self.cell(&operands[2..], width, [row, column], target))
            }
            Function::Count(value) => {
                let result = self.result(Interval::new(0, operands.len() as i128), target)?;
                let quotas = vec![Quota { value, least: result, most: result }];
                Ok(self.post(Cardinality::new(operands, quotas), result))
            }
        }
    }

    /// A placeholder for a look-up in an empty list.
    fn undefined(&mut self, guards: &mut Guards) -> IntVar {
        let is_defined = self.known(false, stated(true).filter(|_| guards.is_none()));
        guards.iter_mut().for_each(|guards| guards.push(is_defined));
        0.into()
    }

    fn arithmetic<O: Operation>(
        &mut self,
        [x, y]: [IntVar; 2],
        range: Interval,
        target: Option<IntVar>,
    ) -> Lowered<IntVar> {
        let result = self.result(range, target)?;
        Ok(self.post(Arithmetic::<O>::new(x, y, result), result))
    }

    /// Under a guard, a divisor of 0 is replaced with 1.
    fn division<O: Operation>(
        &mut self,
        [x, mut y]: [IntVar; 2],
        guards: &mut Guards,
        target: Option<IntVar>,
    ) -> Lowered<IntVar> {
        if let Some(guards) = guards.as_mut().filter(|_| self.variables.contains(y, 0)) {
            let is_zero = self.member(y, [0].into(), None);
            guards.push(1 - is_zero);
            let mut safe = Sum::constant(0);
            safe.add(1, y)?;
            safe.add(1, is_zero)?;
            y = self.variable_within(safe, self.variables.bounds(y).join(Interval::new(1, 1)))?;
        }
        self.arithmetic::<O>(
            [x, y],
            O::range(self.variables.bounds(x), self.variables.bounds(y)),
            target,
        )
    }

    fn maximum(&mut self, vars: Vec<IntVar>, target: Option<IntVar>) -> Lowered<IntVar> {
        let bounds = vars.iter().map(|&var| self.variables.bounds(var));
        let range = bounds.reduce(|a, b| Interval::new(a.low.max(b.low), a.high.max(b.high)));
        let result = self.result(range.ok_or(Fault::NO_EXTREME)?, target)?;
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
        self.arithmetic::<Product>([index, is_valid], valid, None)
    }

    /// The target, or a new helper that can equal any of the items.
    fn one_of(&mut self, items: &[IntVar], target: Option<IntVar>) -> IntVar {
        target.unwrap_or_else(|| {
            let bounds = items.iter().map(|&item| self.variables.bounds(item));
            self.variables.helper(Domain::from_ranges(bounds.map(|it| (it.low, it.high)), false))
        })
    }

    fn element(&mut self, items: &[IntVar], index: IntVar, target: Option<IntVar>) -> IntVar {
        let result = self.one_of(items, target);
        match constants(items) {
            Some(items) => {
                let items = self.lookups.entry(items).or_insert_with_key(|it| SortedItems::new(it));
                let lookup = Lookup::new(items.clone(), index, result);
                self.post(lookup, result)
            }
            None => self.post(Element::new(items.to_vec(), index, result), result),
        }
    }

    /// By a table, because `row * width + column` would pass on only the bounds of a large grid.
    fn cell(
        &mut self,
        cells: &[IntVar],
        width: usize,
        [row, column]: [IntVar; 2],
        target: Option<IntVar>,
    ) -> IntVar {
        let values = constants(cells);
        let is_constant = values.is_some();
        let third = match values {
            Some(_) => self.one_of(cells, target),
            None => self.variables.helper((0..cells.len()).into()),
        };
        let entries = values.unwrap_or_else(|| (0..cells.len() as i64).collect());
        let table = self.grids.entry((width, entries)).or_insert_with_key(|(_, entries)| {
            let row = |(at, &entry)| vec![(at / width) as i64, (at % width) as i64, entry];
            Table::new(3, entries.iter().enumerate().map(row).collect(), true)
        });
        let propagator = table.on(vec![row, column, third]);
        self.post_boxed(propagator, third);
        if is_constant { third } else { self.element(cells, third, target) }
    }
}

fn constants(items: &[IntVar]) -> Option<Vec<i64>> {
    items.iter().map(|item| item.is_constant().then(|| item.offset())).collect()
}
