//! Constraints, and the logic that combines them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::sync::{Arc, OnceLock};

use super::boolean::BoolVar;
use super::error::MOST_NESTING;
use super::syntax::{Connective, Constraint, Expr, GlobalCall, Logic};
use super::truth::Truth;
use crate::flat::Global;
use crate::flat::fault::Fault;
use crate::propagation::Propagator;

/// A part that is joined from the left goes to the front of a list shorter than this, and to the back
/// of any other. The order only matters in print, so it is not worth shifting a long list.
const FEWEST_UNSHIFTED_PARTS: usize = 16;

impl Logic {
    /// The depth of the deepest operand, or 0 if there is none.
    fn operand_depth(&self) -> u32 {
        match self {
            Self::Literal(_) | Self::Propagator(..) | Self::Faulty(_) => 0,
            Self::Compare(left, _, right) => left.depth.max(right.depth),
            Self::Member(expr, _) => expr.depth,
            Self::Global(call) => call.operand_depth(),
            Self::Not(inner) => inner.depth,
            Self::Join(_, parts) => parts.iter().map(|part| part.depth).max().unwrap_or(0),
            Self::Implies([one, other]) | Self::Iff([one, other]) => one.depth.max(other.depth),
        }
    }
}

impl GlobalCall {
    /// The depth of the deepest term, and of what a decomposition puts around it.
    fn operand_depth(&self) -> u32 {
        let around = match self.global {
            Global::BinPacking { .. } | Global::ValuePrecedence { .. } => 3,
            Global::NoOverlap { .. } => 2,
            _ => 0,
        };
        around + self.global.terms().map(|term| term.depth).max().unwrap_or(0)
    }
}

impl Constraint {
    pub(super) fn new(logic: Logic) -> Self {
        let operand_depth = logic.operand_depth();
        if operand_depth >= MOST_NESTING {
            return Self::new(Logic::Faulty(Fault::TooDeep));
        }
        Self { logic: Arc::new(logic), depth: operand_depth + 1, name: None }
    }

    pub(super) fn global(name: &'static str, global: Global<Expr>) -> Self {
        Self::checked_global(name, global, Ok(()))
    }

    /// A global constraint whose arguments may have no meaning, as `check` tells.
    pub(super) fn checked_global(
        name: &'static str,
        global: Global<Expr>,
        check: Result<(), Fault>,
    ) -> Self {
        let call =
            GlobalCall { name, global, mistake: check.err(), decomposition: OnceLock::new() };
        Self::new(Logic::Global(Box::new(call)))
    }

    /// A constraint whose arguments have no meaning, which is an error in the model.
    pub(super) fn faulty(problem: &'static str) -> Self {
        Self::new(Logic::Faulty(Fault::Invalid(problem)))
    }

    /// The constraint that always holds, or that never does.
    ///
    /// A `bool` can be [a part](Truth) of any constraint. It is none by itself, or
    /// `model.require(x == y)` would compile, and compare the handles.
    ///
    /// ```compile_fail,E0277
    /// let mut model = csp_core::Model::new();
    /// let x = model.int("x", 0..3);
    /// let y = model.int("y", 0..3);
    /// model.require(x != y);
    /// ```
    pub fn constant(truth: bool) -> Self {
        Self::new(Logic::Literal(i64::from(truth).into()))
    }

    /// Gives the constraint the name that errors and explanations call it by, when it is assumed or
    /// required as a whole. A part of a larger constraint has no name of its own.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// A chain of one connective becomes one list, whichever way it leans.
    fn join(mut self, connective: Connective, mut other: Self) -> Self {
        let leans_right = other.chain_length(connective) > self.chain_length(connective);
        if leans_right {
            std::mem::swap(&mut self, &mut other);
        }
        if other.depth >= MOST_NESTING {
            return Self::new(Logic::Faulty(Fault::TooDeep));
        }
        if self.chain_length(connective) == 0 {
            return Self::new(Logic::Join(connective, vec![self, other]));
        }

        let depth = self.depth.max(other.depth + 1);
        let Logic::Join(_, parts) = Arc::make_mut(&mut self.logic) else {
            unreachable!("only a join has a chain length");
        };
        if leans_right && parts.len() < FEWEST_UNSHIFTED_PARTS {
            parts.insert(0, other);
        } else {
            parts.push(other);
        }
        Self { depth, name: None, ..self }
    }

    /// How many parts the constraint joins by this connective, or 0 if it is anything else.
    fn chain_length(&self, connective: Connective) -> usize {
        match &*self.logic {
            Logic::Join(own, parts) if *own == connective => parts.len(),
            _ => 0,
        }
    }
}

/// The constraint that every one of these holds. It is true if there are none.
///
/// ```
/// use csp_core::{Model, all};
///
/// let mut model = Model::new();
/// let digits = model.ints("digits", 3, 0..4);
/// let ascend = all(digits.windows(2).map(|pair| pair[0].less_than(pair[1])));
/// model.require(ascend);
///
/// assert_eq!(model.solver()?.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all(constraints: impl IntoIterator<Item = impl Truth>) -> Constraint {
    let parts = constraints.into_iter().map(Truth::into_constraint).collect();
    Constraint::new(Logic::Join(Connective::And, parts))
}

/// The clause that at least one of these holds. It is false if there are none.
///
/// ```
/// use csp_core::{Constraint, Model, any};
///
/// let mut model = Model::new();
/// let rains = model.bool("rains");
/// let hour = model.int("hour", 0..24);
///
/// // The items of an array have one type, so the Boolean is converted.
/// let stays_in = any([Constraint::from(rains), hour.less_than(6)]);
/// model.require(stays_in);
///
/// assert_eq!(model.solver()?.count().exact(), Some(30));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn any(constraints: impl IntoIterator<Item = impl Truth>) -> Constraint {
    let parts = constraints.into_iter().map(Truth::into_constraint).collect();
    Constraint::new(Logic::Join(Connective::Or, parts))
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        // The propagator prints as its type's name, without the modules or the generic arguments.
        let path = std::any::type_name::<P>().split('<').next().unwrap_or_default();
        let name = path.rsplit("::").next().unwrap_or(path);
        Self::new(Logic::Propagator(name, Arc::new(propagator)))
    }
}

impl From<BoolVar> for Constraint {
    fn from(var: BoolVar) -> Self {
        Self::new(Logic::Literal(var.into()))
    }
}

impl From<&BoolVar> for Constraint {
    fn from(var: &BoolVar) -> Self {
        (*var).into()
    }
}

impl From<&Constraint> for Constraint {
    fn from(constraint: &Constraint) -> Self {
        constraint.clone()
    }
}

macro_rules! connective {
    ($type:ty: $($name:ident $method:ident $connective:ident),*) => {$(
        impl<R: Truth> $name<R> for $type {
            type Output = Constraint;

            fn $method(self, other: R) -> Constraint {
                Constraint::from(self).join(Connective::$connective, other.into_constraint())
            }
        }
    )*};
}

macro_rules! after_a_bool {
    ($type:ty: $($name:ident $method:ident $connective:ident),*) => {$(
        impl $name<$type> for bool {
            type Output = Constraint;

            fn $method(self, other: $type) -> Constraint {
                Constraint::constant(self).join(Connective::$connective, other.into())
            }
        }
    )*};
}

macro_rules! connectives {
    ($($type:ty),*) => {$(
        after_a_bool!($type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        after_a_bool!(&$type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        connective!($type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        connective!(&$type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

        impl $type {
            /// The constraint that if this holds, so does the other.
            pub fn implies(&self, other: impl Truth) -> Constraint {
                Constraint::new(Logic::Implies([self.into(), other.into_constraint()]))
            }

            /// The constraint that both hold or neither does.
            pub fn iff(&self, other: impl Truth) -> Constraint {
                Constraint::new(Logic::Iff([self.into(), other.into_constraint()]))
            }
        }
    )*};
}
connectives!(Constraint, BoolVar);

macro_rules! assignments {
    ($($name:ident $method:ident $connective:ident),*) => {$(
        impl<R: Truth> $name<R> for Constraint {
            fn $method(&mut self, other: R) {
                let own = std::mem::replace(self, Self::constant(true));
                *self = own.join(Connective::$connective, other.into_constraint());
            }
        }
    )*};
}
assignments!(BitAndAssign bitand_assign And, BitOrAssign bitor_assign Or, BitXorAssign bitxor_assign Xor);

impl Not for Constraint {
    type Output = Constraint;

    fn not(self) -> Constraint {
        !&self
    }
}

impl Not for &Constraint {
    type Output = Constraint;

    fn not(self) -> Constraint {
        match &*self.logic {
            Logic::Not(inner) => Constraint { name: None, ..inner.clone() },
            _ => Constraint::new(Logic::Not(self.clone())),
        }
    }
}
