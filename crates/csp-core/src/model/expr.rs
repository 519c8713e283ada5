//! Integer expressions. One is always kept as a flat weighted sum, of variables and of functions.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::boolean::BoolVar;
use super::error::MOST_NESTING;
use super::syntax::{Call, Constraint, Expr, Leaf};
use super::terms::Terms;
use crate::domain::Integer;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::store::IntVar;

impl Expr {
    pub(super) fn apply(function: Function, operands: impl IntoIterator<Item = Expr>) -> Self {
        let operands: Vec<Expr> = operands.into_iter().collect();
        let below = operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        Self::of_call(Call::Function(function, operands), below)
    }

    fn of_call(call: Call, below: u32) -> Self {
        if below >= MOST_NESTING {
            return Self::faulty(Fault::TooDeep);
        }
        let leaf = Leaf::Call(Arc::new(call));
        Self { terms: Terms::one(1, leaf), depth: below + 1, ..Self::default() }
    }

    pub(super) fn faulty(fault: Fault) -> Self {
        Self::of_call(Call::Faulty(fault), 0)
    }

    /// Takes linear time over a chain of additions, whichever way it leans.
    pub(super) fn plus(mut self, mut other: Self) -> Self {
        const WORTH_REORDERING: usize = 16;
        const MOST_DOUBLINGS: u8 = 2;
        if other.terms.len() > WORTH_REORDERING
            && other.terms.len() > self.terms.len() + WORTH_REORDERING
        {
            std::mem::swap(&mut self, &mut other);
        }
        let Some(constant) = self.constant.checked_add(other.constant) else {
            return Self::faulty(Fault::Overflow);
        };
        // Adding an expression to itself again and again would double its terms each time.
        let may_double =
            other.terms.len() > WORTH_REORDERING && 2 * other.terms.len() >= self.terms.len();
        let doublings = self.doublings.max(other.doublings) + u8::from(may_double);
        self.terms.append(other.terms);
        let sum = Self { constant, depth: self.depth.max(other.depth), doublings, ..self };
        if doublings <= MOST_DOUBLINGS {
            return sum;
        }
        sum.merged().unwrap_or_else(|| Self::faulty(Fault::Overflow))
    }

    pub(super) fn times(self, other: Self) -> Self {
        match (self.terms.is_empty(), other.terms.is_empty()) {
            (_, true) => self.scaled(other.constant),
            (true, _) => other.scaled(self.constant),
            _ => Self::apply(Function::Product, [self, other]),
        }
    }

    pub(super) fn scaled(self, factor: i64) -> Self {
        if factor == 1 {
            return self;
        }
        match (self.terms.scaled(factor), self.constant.checked_mul(factor)) {
            (Some(terms), Some(constant)) => Self { terms, constant, ..self },
            _ => Self::faulty(Fault::Overflow),
        }
    }

    /// The greatest or the least of two. A chain of these becomes one call.
    pub(super) fn extreme(mut self, function: Function, mut other: Self) -> Self {
        for _ in 0..2 {
            if let (Some((1, Leaf::Call(call))), 0) = (self.terms.only_mut(), self.constant)
                && matches!(**call, Call::Function(own, _) if own == function)
                && other.depth < self.depth
                && let Call::Function(_, operands) = Arc::make_mut(call)
            {
                operands.push(other);
                return self;
            }
            std::mem::swap(&mut self, &mut other);
        }
        Self::apply(function, [self, other])
    }

    /// With each variable or shared call once. `None` on overflow.
    fn merged(self) -> Option<Self> {
        let mut positions = HashMap::new();
        let mut terms = Vec::<(i64, Leaf)>::new();
        for (weight, leaf) in self.terms.iter() {
            let identity = match leaf {
                Leaf::Var(var) => (Some(*var), std::ptr::null()),
                Leaf::Call(call) => (None, Arc::as_ptr(call)),
            };
            match positions.entry(identity) {
                Entry::Vacant(entry) => {
                    entry.insert(terms.len());
                    terms.push((weight, leaf.clone()));
                }
                Entry::Occupied(entry) => {
                    let total = &mut terms[*entry.get()].0;
                    *total = total.checked_add(weight)?;
                }
            }
        }
        Some(Self { terms: terms.into_iter().collect(), doublings: 0, ..self })
    }
}

impl<T: Integer> From<T> for Expr {
    fn from(constant: T) -> Self {
        match constant.widen().try_into() {
            Ok(constant) => Self { constant, ..Self::default() },
            Err(_) => Self::faulty(Fault::Overflow),
        }
    }
}

impl From<IntVar> for Expr {
    fn from(var: IntVar) -> Self {
        let mut expr = Self::from(var.offset());
        if !var.is_constant() {
            let sign = if var.is_negated() { -1 } else { 1 };
            expr.terms = Terms::one(sign, Leaf::Var(var.underlying()));
        }
        expr
    }
}

impl From<BoolVar> for Expr {
    fn from(var: BoolVar) -> Self {
        IntVar::from(var).into()
    }
}

impl From<Constraint> for Expr {
    fn from(constraint: Constraint) -> Self {
        let below = constraint.depth;
        Self::of_call(Call::Truth(constraint), below)
    }
}

macro_rules! from_reference {
    ($($type:ty),*) => {$(
        impl From<&$type> for Expr {
            fn from(value: &$type) -> Self {
                value.to_owned().into()
            }
        }
    )*};
}
from_reference!(IntVar, BoolVar, Constraint, Expr);
