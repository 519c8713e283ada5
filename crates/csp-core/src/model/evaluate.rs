//! What expressions and constraints come to once every variable has a value.
//!
//! The evaluator reads the model as it was written, so it is a check on flattening too. It computes
//! with the values themselves, so it finds an overflow only where there is one.

use std::any::Any;
use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::syntax::{Call, Comparator, Connective, Constraint, Expr, GlobalCall, Leaf, Logic};
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Function, Global, measures};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::SharedPropagator;
use crate::propagation::verifier::Verifier;
use crate::store::{Domains, IntVar, Layouts};

/// What one constraint or call counts on the budget, whose operations are a few nanoseconds each. It is
/// an estimate, for the dispatch and a look-up among the shared parts.
const OPERATIONS_PER_PART: usize = 16;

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
    match result {
        Ok(value) => Ok(Some(value)),
        Err(NoValue::Undefined) => Ok(None),
        Err(other) => Err(other),
    }
}

/// An exact sum of any number of products: `carries` times 2¹²⁸, plus `rest`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ExactSum {
    carries: i64,
    rest: i128,
}

impl ExactSum {
    fn plus(self, term: i128) -> Self {
        let (rest, wrapped) = self.rest.overflowing_add(term);
        let carry = if wrapped { term.signum() as i64 } else { 0 };
        Self { carries: self.carries + carry, rest }
    }
}

/// A shared constraint or call that has been computed.
struct KnownPart {
    /// `None` if the part is undefined.
    value: Option<i64>,
    /// Keeps the part alive, so that no later one takes its address.
    _handle: Arc<dyn Any>,
}

pub(crate) struct Evaluator<'a> {
    layouts: &'a Layouts,
    /// Each variable's value, at its index.
    values: &'a [i64],
    budget: &'a mut Budget,
    verifier: Verifier,
    /// The shared parts by their addresses, so that each is computed once.
    known: FxHashMap<usize, KnownPart>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(layouts: &'a Layouts, values: &'a [i64], budget: &'a mut Budget) -> Self {
        Self { layouts, values, budget, verifier: Verifier::default(), known: FxHashMap::default() }
    }

    /// Whether the constraint holds. An undefined operand makes it false, so it is never undefined
    /// itself.
    pub(crate) fn holds(&mut self, constraint: &Constraint) -> Result<bool, NoValue> {
        let compute = |evaluator: &mut Self| evaluator.truth(constraint).map(i64::from);
        let truth = self.once(&constraint.logic, false, compute);
        Ok(defined(truth)? == Some(1))
    }

    /// Computes a part, and remembers its value if the part may be met again: through another handle,
    /// or through a stem that sums share.
    fn once(
        &mut self,
        part: &Arc<impl Any>,
        is_in_stem: bool,
        compute: impl FnOnce(&mut Self) -> Result<i64, NoValue>,
    ) -> Result<i64, NoValue> {
        self.budget.spend(OPERATIONS_PER_PART)?;
        if Arc::strong_count(part) == 1 && !is_in_stem {
            return compute(self);
        }

        let address = Arc::as_ptr(part).addr();
        if let Some(known) = self.known.get(&address) {
            return known.value.ok_or(NoValue::Undefined);
        }

        let value = defined(compute(self))?;
        self.known.insert(address, KnownPart { value, _handle: part.clone() });
        value.ok_or(NoValue::Undefined)
    }

    fn read(&self, var: IntVar) -> i64 {
        var.show(self.values[self.layouts.index_of(var)])
    }

    fn truth(&mut self, constraint: &Constraint) -> Result<bool, NoValue> {
        Ok(match &*constraint.logic {
            Logic::Faulty(fault) => return Err(fault.clone().into()),
            Logic::Literal(literal) => self.read(*literal) == 1,
            Logic::Compare(left, comparator, right) => {
                let left = self.sum(left)?;
                let right = self.sum(right)?;
                comparator.accepts(left.cmp(&right))
            }
            Logic::Member(_, set) if set.overflowed() => return Err(Fault::Overflow.into()),
            Logic::Member(expr, set) => set.contains(self.value(expr)?),
            Logic::Global(call) => self.global(call)?,
            Logic::Propagator(_, propagator) => self.accepts(propagator)?,
            Logic::Not(inner) => !self.holds(inner)?,
            Logic::Join(Connective::And, parts) => !self.any_is(false, parts)?,
            Logic::Join(Connective::Or, parts) => self.any_is(true, parts)?,
            Logic::Join(Connective::Xor, parts) => self.odd_number_hold(parts)?,
            Logic::Implies([premise, conclusion]) => {
                !self.holds(premise)? || self.holds(conclusion)?
            }
            Logic::Iff([one, other]) => self.holds(one)? == self.holds(other)?,
        })
    }

    fn global(&mut self, call: &GlobalCall) -> Result<bool, NoValue> {
        if let Some(fault) = &call.mistake {
            return Err(fault.clone().into());
        }
        match &call.global {
            Global::BinPacking { bins, sizes, loads } => self.is_packed(bins, sizes, loads),
            Global::ValuePrecedence { terms, values } => self.has_precedence(terms, values),
            global => {
                let values = self.values(global.terms())?;
                Ok(global.holds_for(&values, self.budget)?)
            }
        }
    }

    /// A load is only compared with a sum, so it need not fit 64 bits.
    fn is_packed(&mut self, bins: &[Expr], sizes: &[i64], loads: &[Expr]) -> Result<bool, NoValue> {
        let bins = self.values(bins)?;
        let mut wide_loads = Vec::with_capacity(loads.len());
        for load in loads {
            let ExactSum { carries: 0, rest } = self.sum(load)? else { return Ok(false) };
            wide_loads.push(rest);
        }
        Ok(measures::packing_errors(&bins, sizes, &wide_loads) == 0)
    }

    /// A term is only compared with each value, so one that is undefined or beyond 64 bits is passed over.
    fn has_precedence(&mut self, terms: &[Expr], values: &[i64]) -> Result<bool, NoValue> {
        // With no pair of values, the flattener never sees the terms, and they may have mistakes.
        if values.len() < 2 {
            return Ok(true);
        }
        let mut taken = Vec::with_capacity(terms.len());
        for term in terms {
            if let Some(ExactSum { carries: 0, rest }) = defined(self.sum(term))? {
                taken.extend(i64::try_from(rest).ok());
            }
        }
        Ok(measures::early_terms(&taken, values) == 0)
    }

    fn any_is(&mut self, truth: bool, parts: &[Constraint]) -> Result<bool, NoValue> {
        for part in parts {
            if self.holds(part)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn odd_number_hold(&mut self, parts: &[Constraint]) -> Result<bool, NoValue> {
        let mut is_odd = false;
        for part in parts {
            is_odd ^= self.holds(part)?;
        }
        Ok(is_odd)
    }

    fn sum(&mut self, expr: &Expr) -> Result<ExactSum, NoValue> {
        self.budget.spend(expr.terms.len())?;

        let has_stem = expr.terms.has_stem();
        let mut total = ExactSum { carries: 0, rest: expr.constant.into() };
        for (weight, leaf) in expr.terms.iter() {
            let value = match leaf {
                Leaf::Var(var) => self.read(*var),
                Leaf::Call(call) => self.once(call, has_stem, |evaluator| evaluator.call(call))?,
            };
            total = total.plus(i128::from(weight) * i128::from(value));
        }
        Ok(total)
    }

    pub(crate) fn value(&mut self, expr: &Expr) -> Result<i64, NoValue> {
        // Most terms of global constraints are plain variables.
        if let (0, Some((1, Leaf::Var(var)))) = (expr.constant, expr.terms.only()) {
            self.budget.spend(1)?;
            return Ok(self.read(*var));
        }
        match self.sum(expr)? {
            ExactSum { carries: 0, rest } => narrow(rest),
            _ => Err(Fault::Overflow.into()),
        }
    }

    fn values<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<SmallVec<[i64; 16]>, NoValue> {
        let mut values = SmallVec::new();
        for expr in list {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    fn call(&mut self, call: &Call) -> Result<i64, NoValue> {
        match call {
            Call::Faulty(fault) => Err(fault.clone().into()),
            Call::Truth(constraint) => self.holds(constraint).map(i64::from),
            Call::Function(Function::Maximum | Function::Minimum, operands)
                if operands.is_empty() =>
            {
                Err(Fault::NO_EXTREME.into())
            }
            Call::Function(function, operands) => {
                let arguments = self.values(operands)?;
                let result = function.apply(&arguments).ok_or(NoValue::Undefined)?;
                narrow(result)
            }
        }
    }

    fn accepts(&mut self, propagator: &SharedPropagator) -> Result<bool, NoValue> {
        self.budget.tick_users_code()?;

        let fixed_domains = || {
            let domains = Vec::from_iter(self.values.iter().map(|&value| Domain::from([value])));
            Domains::new(self.layouts.owners().zip(&domains), domains.len())
        };
        let number = self.verifier.prepare(propagator, fixed_domains).map_err(Fault::from)?;
        Ok(self.verifier.accepts(number, |_, var| self.values[var.index()]))
    }
}

impl Comparator {
    /// Whether the comparison holds when its left side has this order to its right.
    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

fn narrow(value: i128) -> Result<i64, NoValue> {
    value.try_into().map_err(|_| Fault::Overflow.into())
}
