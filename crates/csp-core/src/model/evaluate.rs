//! What expressions and constraints come to once every variable has a value.
//!
//! It computes with the values themselves, so it finds an overflow only where there is one.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::Fault;
use super::expr::{Atom, Call, Function};
use super::logic::{Comparison, Connective, Global, Logic};
use super::{Constraint, Expr, Meaning};
use crate::store::IntVar;

/// A value for every variable, and a way to judge what is not arithmetic or logic.
pub(crate) trait Valuation {
    fn read(&self, var: IntVar) -> i64;

    /// Whether a built-in holds for the values of its lists, end to end.
    fn satisfies(&mut self, global: &Global, operands: &[i64]) -> Result<bool, Fault>;

    /// Whether a user's propagator holds.
    fn accepts(&mut self, propagator: &Constraint) -> Result<bool, Fault>;
}

enum NoValue {
    Undefined,
    Faulty(Fault),
}

impl From<Fault> for NoValue {
    fn from(fault: Fault) -> Self {
        Self::Faulty(fault)
    }
}

/// `None` for what is undefined.
fn defined<T>(result: Result<T, NoValue>) -> Result<Option<T>, Fault> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(NoValue::Undefined) => Ok(None),
        Err(NoValue::Faulty(fault)) => Err(fault),
    }
}

/// An exact sum of any number of products: `carries` times 2¹²⁸, plus `rest`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Total {
    carries: i64,
    rest: i128,
}

impl Total {
    fn plus(self, term: i128) -> Self {
        let (rest, wrapped) = self.rest.overflowing_add(term);
        Self { carries: self.carries + if wrapped { term.signum() as i64 } else { 0 }, rest }
    }
}

pub(crate) struct Evaluator<V> {
    valuation: V,
    // Shared parts are computed once.
    truths: HashMap<*const Logic, bool>,
    results: HashMap<*const Call, Option<i64>>,
}

impl<V: Valuation> Evaluator<V> {
    pub(crate) fn new(valuation: V) -> Self {
        Self { valuation, truths: HashMap::new(), results: HashMap::new() }
    }

    /// `None` if it is undefined.
    pub(crate) fn value_of(&mut self, expr: &Expr) -> Result<Option<i64>, Fault> {
        defined(self.value(expr))
    }

    pub(crate) fn holds(&mut self, constraint: &Constraint) -> Result<bool, Fault> {
        let address = Arc::as_ptr(&constraint.logic);
        if let Some(&truth) = self.truths.get(&address) {
            return Ok(truth);
        }
        let truth = defined(self.truth(constraint))?.unwrap_or(false);
        if Arc::strong_count(&constraint.logic) > 1 {
            self.truths.insert(address, truth);
        }
        Ok(truth)
    }

    fn truth(&mut self, constraint: &Constraint) -> Result<bool, NoValue> {
        Ok(match &*constraint.logic {
            Logic::Faulty(fault) => return Err(fault.clone().into()),
            Logic::Literal(literal) => self.valuation.read(*literal) == 1,
            Logic::Compare(left, comparison, right) => {
                let order = self.sum(left)?.cmp(&self.sum(right)?);
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::NotEqual => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
            Logic::Member(_, set) if set.overflowed() => return Err(Fault::Overflow.into()),
            Logic::Member(expr, set) => set.contains(self.value(expr)?),
            Logic::Global(Global { meaning: Meaning::Propagator(_), .. }) => {
                self.valuation.accepts(constraint)?
            }
            Logic::Global(global) => {
                let operands = self.values(global.lists.iter().flatten())?;
                self.valuation.satisfies(global, &operands)?
            }
            Logic::Not(inner) => !self.holds(inner)?,
            Logic::Join(Connective::And, parts) => !self.any_is(false, parts)?,
            Logic::Join(Connective::Or, parts) => self.any_is(true, parts)?,
            Logic::Join(Connective::Xor, parts) => {
                parts.iter().try_fold(false, |odd, it| self.holds(it).map(|holds| odd ^ holds))?
            }
            Logic::Implies([one, other]) => !self.holds(one)? || self.holds(other)?,
            Logic::Iff([one, other]) => self.holds(one)? == self.holds(other)?,
        })
    }

    fn any_is(&mut self, truth: bool, parts: &[Constraint]) -> Result<bool, Fault> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sum(&mut self, expr: &Expr) -> Result<Total, NoValue> {
        let constant = Total { carries: 0, rest: expr.constant.into() };
        expr.terms.iter().try_fold(constant, |total, (weight, atom)| {
            let value = match atom {
                Atom::Var(var) => self.valuation.read(*var),
                Atom::Call(call) => self.call(call)?.ok_or(NoValue::Undefined)?,
            };
            Ok(total.plus(i128::from(weight) * i128::from(value)))
        })
    }

    fn value(&mut self, expr: &Expr) -> Result<i64, NoValue> {
        match self.sum(expr)? {
            Total { carries: 0, rest } => narrow(rest),
            _ => Err(Fault::Overflow.into()),
        }
    }

    fn values<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Vec<i64>, NoValue> {
        list.into_iter().map(|it| self.value(it)).collect()
    }

    fn call(&mut self, call: &Arc<Call>) -> Result<Option<i64>, Fault> {
        if let Some(&result) = self.results.get(&Arc::as_ptr(call)) {
            return Ok(result);
        }
        let operands = self.values(&call.operands);
        let result = defined(operands.and_then(|it| self.apply(&call.function, &it)))?;
        if Arc::strong_count(call) > 1 {
            self.results.insert(Arc::as_ptr(call), result);
        }
        Ok(result)
    }

    fn apply(&mut self, function: &Function, operands: &[i64]) -> Result<i64, NoValue> {
        let wide = |position: usize| i128::from(operands[position]);
        let index = |position: usize| usize::try_from(operands[position]).ok();
        let result = match *function {
            Function::Faulty(ref fault) => return Err(fault.clone().into()),
            Function::Truth(ref constraint) => Some(self.holds(constraint)?.into()),
            Function::Product => Some(wide(0) * wide(1)),
            Function::Quotient => wide(0).checked_div(wide(1)),
            Function::Remainder => wide(0).checked_rem(wide(1)),
            Function::Absolute => Some(wide(0).abs()),
            Function::Maximum => return Ok(*operands.iter().max().ok_or(Fault::NO_EXTREME)?),
            Function::Minimum => return Ok(*operands.iter().min().ok_or(Fault::NO_EXTREME)?),
            Function::Element => index(0).and_then(|at| operands[1..].get(at)).map(|&it| it.into()),
            Function::Cell { width } => {
                let row = index(0).and_then(|at| operands[2..].chunks(width.max(1)).nth(at));
                row.zip(index(1)).and_then(|(row, at)| row.get(at)).map(|&it| it.into())
            }
            Function::Count(value) => {
                Some(operands.iter().filter(|&&it| it == value).count() as i128)
            }
        };
        narrow(result.ok_or(NoValue::Undefined)?)
    }
}

fn narrow(value: i128) -> Result<i64, NoValue> {
    value.try_into().map_err(|_| Fault::Overflow.into())
}
