//! Integer expressions. Each is kept as a flat weighted sum, of variables and of functions.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use std::sync::Arc;

use super::boolean::BoolVar;
use super::error::MOST_NESTING;
use super::syntax::{Call, Constraint, Expr, Leaf};
use super::terms::TermList;
use crate::domain::Integer;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::store::IntVar;

/// A sum with at most this many terms is cheap to copy, so it is neither reordered nor merged. A lower
/// limit would change how more sums print.
const MOST_TERMS_OF_SHORT_SUM: usize = 16;

/// How often the terms of a sum may double before equal ones are merged. Merging takes a pass over all
/// the terms, so this trades time against the memory of repeated terms.
const MOST_DOUBLINGS: u8 = 2;

impl Expr {
    pub(super) fn apply(function: Function, operands: impl IntoIterator<Item = Expr>) -> Self {
        let operands: Vec<Expr> = operands.into_iter().collect();
        let operand_depth = operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        Self::of_call(Call::Function(function, operands), operand_depth)
    }

    fn of_call(call: Call, operand_depth: u32) -> Self {
        if operand_depth >= MOST_NESTING {
            return Self::faulty(Fault::TooDeep);
        }
        let leaf = Leaf::Call(Arc::new(call));
        Self { terms: TermList::one(1, leaf), depth: operand_depth + 1, ..Self::default() }
    }

    pub(super) fn faulty(fault: Fault) -> Self {
        Self::of_call(Call::Faulty(fault), 0)
    }

    /// The value of an expression that has no variable.
    pub(super) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The call, if the expression is nothing else.
    pub(super) fn as_call(&self) -> Option<&Call> {
        match (self.terms.only(), self.constant) {
            (Some((1, Leaf::Call(call))), 0) => Some(call),
            _ => None,
        }
    }

    /// The sum of the two. A chain of additions takes linear time, whichever way it leans.
    pub(super) fn plus(mut self, mut other: Self) -> Self {
        // Appending moves the terms of `other`, so that should not be much the longer.
        if other.is_long() && other.terms.len() > self.terms.len() + MOST_TERMS_OF_SHORT_SUM {
            std::mem::swap(&mut self, &mut other);
        }
        let Some(constant) = self.constant.checked_add(other.constant) else {
            return Self::faulty(Fault::Overflow);
        };

        // Adding an expression to itself again and again would double its terms each time.
        let may_double = other.is_long() && 2 * other.terms.len() >= self.terms.len();
        let doublings = self.doublings.max(other.doublings) + u8::from(may_double);

        self.terms.append(other.terms);
        let sum = Self { constant, depth: self.depth.max(other.depth), doublings, ..self };
        if doublings <= MOST_DOUBLINGS {
            return sum;
        }
        sum.merged().unwrap_or_else(|| Self::faulty(Fault::Overflow))
    }

    #[inline]
    fn is_long(&self) -> bool {
        self.terms.len() > MOST_TERMS_OF_SHORT_SUM
    }

    pub(super) fn times(self, other: Self) -> Self {
        if other.terms.is_empty() {
            self.scaled(other.constant)
        } else if self.terms.is_empty() {
            other.scaled(self.constant)
        } else {
            Self::apply(Function::Product, [self, other])
        }
    }

    pub(super) fn scaled(self, factor: i64) -> Self {
        if factor == 1 {
            return self;
        }
        let Some(terms) = self.terms.scaled(factor) else { return Self::faulty(Fault::Overflow) };
        let Some(constant) = self.constant.checked_mul(factor) else {
            return Self::faulty(Fault::Overflow);
        };
        Self { terms, constant, ..self }
    }

    /// The greater or the lesser of the two. A chain of these becomes one call.
    pub(super) fn extreme(mut self, function: Function, mut other: Self) -> Self {
        if let Some(operands) = self.operands_with_room(function, other.depth) {
            operands.push(other);
            return self;
        }
        if let Some(operands) = other.operands_with_room(function, self.depth) {
            operands.push(self);
            return other;
        }
        Self::apply(function, [self, other])
    }

    /// The operands, if the expression is just a call of the function, and one more operand of this
    /// depth would make it no deeper.
    fn operands_with_room(&mut self, function: Function, depth: u32) -> Option<&mut Vec<Expr>> {
        if self.constant != 0 || depth >= self.depth {
            return None;
        }
        let (1, Leaf::Call(call)) = self.terms.only_mut()? else { return None };

        // The function is compared first, because `make_mut` copies a call that is shared.
        if !matches!(**call, Call::Function(own, _) if own == function) {
            return None;
        }
        let Call::Function(_, operands) = Arc::make_mut(call) else { return None };
        Some(operands)
    }

    /// The same sum, with each variable or shared call once. `None` on overflow.
    fn merged(self) -> Option<Self> {
        let mut positions = FxHashMap::default();
        let mut terms = Vec::<(i64, Leaf)>::new();
        for (weight, leaf) in self.terms.iter() {
            let identity = match leaf {
                Leaf::Var(var) => LeafIdentity::Var(*var),
                Leaf::Call(call) => LeafIdentity::Call(Arc::as_ptr(call)),
            };
            match positions.entry(identity) {
                Entry::Vacant(entry) => {
                    entry.insert(terms.len());
                    terms.push((weight, leaf.clone()));
                }
                Entry::Occupied(entry) => {
                    let (total_weight, _) = &mut terms[*entry.get()];
                    *total_weight = total_weight.checked_add(weight)?;
                }
            }
        }
        Some(Self { terms: terms.into_iter().collect(), doublings: 0, ..self })
    }
}

/// What makes two leaves the same. Calls go by their addresses, since comparing them means a walk.
#[derive(PartialEq, Eq, Hash)]
enum LeafIdentity {
    Var(IntVar),
    Call(*const Call),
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
    #[inline]
    fn from(var: IntVar) -> Self {
        if var.is_constant() {
            return Self::from(var.offset());
        }
        let sign = if var.is_negated() { -1 } else { 1 };
        let terms = TermList::one(sign, Leaf::Var(var.underlying()));
        Self { terms, constant: var.offset(), depth: 0, doublings: 0 }
    }
}

impl From<BoolVar> for Expr {
    fn from(var: BoolVar) -> Self {
        IntVar::from(var).into()
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        i64::from(truth).into()
    }
}

impl From<Constraint> for Expr {
    fn from(constraint: Constraint) -> Self {
        let operand_depth = constraint.depth;
        Self::of_call(Call::Truth(constraint), operand_depth)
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
from_reference!(IntVar, BoolVar, bool, Constraint, Expr);
