//! What expressions and constraints come to once every variable has a value.
//!
//! It reads the model as it was written, so it is a check on flattening too. It computes with the
//! values themselves, so it finds an overflow only where there is one.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::syntax::{Call, Comparison, Connective, Constraint, Expr, GlobalCall, Leaf, Logic};
use crate::domain::Domain;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::propagation::limits::{Clock, StopReason};
use crate::propagation::pace::USERS_CODE;
use crate::propagation::propagator::SharedPropagator;
use crate::propagation::verifier::Verifier;
use crate::store::{Domains, IntVar, Layouts};

/// Why there is no value.
#[derive(Debug)]
pub(crate) enum NoValue {
    Undefined,
    Faulty(Fault),
    Stopped(StopReason),
}

impl From<Fault> for NoValue {
    fn from(fault: Fault) -> Self {
        Self::Faulty(fault)
    }
}

impl From<StopReason> for NoValue {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

/// `None` for what is undefined.
fn defined<T>(result: Result<T, NoValue>) -> Result<Option<T>, NoValue> {
    if let Err(NoValue::Undefined) = result { Ok(None) } else { result.map(Some) }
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

pub(crate) struct Evaluator<'a> {
    layouts: &'a Layouts,
    /// Each variable's, at its index.
    values: &'a [i64],
    clock: &'a mut Clock,
    verifier: Verifier,
    /// Shared parts are computed once. Each is kept, so that no later one takes its address.
    known: FxHashMap<usize, (Option<i64>, Arc<dyn Any>)>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(layouts: &'a Layouts, values: &'a [i64], clock: &'a mut Clock) -> Self {
        Self { layouts, values, clock, verifier: Verifier::default(), known: FxHashMap::default() }
    }

    /// It is never undefined.
    pub(crate) fn holds(&mut self, constraint: &Constraint) -> Result<bool, NoValue> {
        let truth = self.once(&constraint.logic, false, |it| it.truth(constraint).map(i64::from));
        Ok(defined(truth)? == Some(1))
    }

    fn once(
        &mut self,
        part: &Arc<impl Any>,
        is_in_stem: bool,
        compute: impl FnOnce(&mut Self) -> Result<i64, NoValue>,
    ) -> Result<i64, NoValue> {
        self.clock.spend(16)?;
        if Arc::strong_count(part) == 1 && !is_in_stem {
            return compute(self);
        }
        let address = Arc::as_ptr(part).addr();
        if !self.known.contains_key(&address) {
            let value = defined(compute(self))?;
            self.known.insert(address, (value, part.clone()));
        }
        self.known[&address].0.ok_or(NoValue::Undefined)
    }

    fn read(&self, var: IntVar) -> i64 {
        var.show(self.values[self.layouts.index_of(var)])
    }

    fn truth(&mut self, constraint: &Constraint) -> Result<bool, NoValue> {
        Ok(match &*constraint.logic {
            Logic::Faulty(fault) => return Err(fault.clone().into()),
            Logic::Literal(literal) => self.read(*literal) == 1,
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
            Logic::Global(GlobalCall { mistake: Some(fault), .. }) => {
                return Err(fault.clone().into());
            }
            Logic::Global(GlobalCall { global, lists, .. }) => {
                global.holds(&self.values(lists.iter().flatten())?, self.clock)?
            }
            Logic::Propagator(_, propagator) => self.accepts(propagator)?,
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

    fn any_is(&mut self, truth: bool, parts: &[Constraint]) -> Result<bool, NoValue> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sum(&mut self, expr: &Expr) -> Result<Total, NoValue> {
        let constant = Total { carries: 0, rest: expr.constant.into() };
        let has_stem = expr.terms.has_stem();
        self.clock.spend(expr.terms.len())?;
        expr.terms.iter().try_fold(constant, |total, (weight, leaf)| {
            let value = match leaf {
                Leaf::Var(var) => self.read(*var),
                Leaf::Call(call) => self.once(call, has_stem, |it| it.call(call))?,
            };
            Ok(total.plus(i128::from(weight) * i128::from(value)))
        })
    }

    pub(crate) fn value(&mut self, expr: &Expr) -> Result<i64, NoValue> {
        match self.sum(expr)? {
            Total { carries: 0, rest } => narrow(rest),
            _ => Err(Fault::Overflow.into()),
        }
    }

    fn values<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<SmallVec<[i64; 4]>, NoValue> {
        list.into_iter().map(|it| self.value(it)).collect()
    }

    fn call(&mut self, call: &Call) -> Result<i64, NoValue> {
        match call {
            Call::Faulty(fault) => Err(fault.clone().into()),
            Call::Truth(constraint) => self.holds(constraint).map(i64::from),
            Call::Function(Function::Maximum | Function::Minimum, none) if none.is_empty() => {
                Err(Fault::NO_EXTREME.into())
            }
            Call::Function(function, operands) => {
                narrow(function.apply(&self.values(operands)?).ok_or(NoValue::Undefined)?)
            }
        }
    }

    fn accepts(&mut self, propagator: &SharedPropagator) -> Result<bool, NoValue> {
        self.clock.spend(USERS_CODE)?;
        let fixed = || {
            let domains = Vec::from_iter(self.values.iter().map(|&value| Domain::from([value])));
            Domains::new(self.layouts.owners().zip(&domains), domains.len())
        };
        let number = self.verifier.prepare(propagator, fixed).map_err(Fault::from)?;
        Ok(self.verifier.accepts(number, |_, var| self.values[var.index()]))
    }
}

fn narrow(value: i128) -> Result<i64, NoValue> {
    value.try_into().map_err(|_| Fault::Overflow.into())
}
