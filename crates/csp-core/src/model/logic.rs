//! Constraints, and the logic that combines them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::sync::Arc;

use super::boolean::BoolVar;
use super::error::MOST_NESTING;
use super::syntax::{Connective, Constraint, Expr, GlobalCall, Logic};
use crate::flat::Global;
use crate::flat::fault::Fault;
use crate::propagation::Propagator;

impl Constraint {
    pub(super) fn new(logic: Logic) -> Self {
        let below = match &logic {
            Logic::Literal(_) | Logic::Propagator(..) | Logic::Faulty(_) => None,
            Logic::Compare(left, _, right) => Some(left.depth.max(right.depth)),
            Logic::Member(expr, _) => Some(expr.depth),
            Logic::Global(global) => global.lists.iter().flatten().map(|it| it.depth).max(),
            Logic::Not(inner) => Some(inner.depth),
            Logic::Join(_, parts) => parts.iter().map(|it| it.depth).max(),
            Logic::Implies([one, other]) | Logic::Iff([one, other]) => {
                Some(one.depth.max(other.depth))
            }
        };
        match below.unwrap_or(0) {
            MOST_NESTING.. => Self::new(Logic::Faulty(Fault::TooDeep)),
            below => Self { logic: Arc::new(logic), depth: below + 1, name: None },
        }
    }

    pub(super) fn global<const N: usize>(
        name: &'static str,
        global: Global,
        lists: [Vec<Expr>; N],
    ) -> Self {
        Self::checked_global(name, global, lists, Ok(()))
    }

    /// For one whose arguments may have no meaning.
    pub(super) fn checked_global<const N: usize>(
        name: &'static str,
        global: Global,
        lists: [Vec<Expr>; N],
        check: Result<(), Fault>,
    ) -> Self {
        Self::new(Logic::Global(GlobalCall {
            name,
            global,
            lists: lists.into(),
            mistake: check.err(),
        }))
    }

    /// One whose arguments have no meaning, which is an error in the model.
    pub(super) fn faulty(problem: &'static str) -> Self {
        Self::new(Logic::Faulty(Fault::Invalid(problem)))
    }

    /// The constraint that always holds, or that never does.
    ///
    /// A `bool` is no constraint by itself, or `model.require(x == y)` would compile, and compare
    /// the handles.
    ///
    /// ```compile_fail,E0277
    /// let mut model = csp_core::Model::new();
    /// let (x, y) = (model.int("x", 0..3), model.int("y", 0..3));
    /// model.require(x != y);
    /// ```
    pub fn constant(truth: bool) -> Self {
        Self::new(Logic::Literal(i64::from(truth).into()))
    }

    /// Gives it the name that errors and explanations call it by, when it is assumed or required as
    /// a whole. A part of a larger constraint has no name of its own.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// A chain of one connective becomes one list, whichever way it leans.
    fn join(mut self, connective: Connective, mut other: Self) -> Self {
        let length = |it: &Self| match &*it.logic {
            Logic::Join(own, parts) if *own == connective => parts.len(),
            _ => 0,
        };
        let leans_right = length(&other) > length(&self);
        if leans_right {
            std::mem::swap(&mut self, &mut other);
        }
        if other.depth >= MOST_NESTING {
            return Self::new(Logic::Faulty(Fault::TooDeep));
        }
        if length(&self) > 0
            && let Logic::Join(_, parts) = Arc::make_mut(&mut self.logic)
        {
            // The order only matters in print, so it is not worth shifting a long list.
            let position = if leans_right && parts.len() < 16 { 0 } else { parts.len() };
            let depth = self.depth.max(other.depth + 1);
            parts.insert(position, other);
            return Self { depth, name: None, ..self };
        }
        Self::new(Logic::Join(connective, vec![self, other]))
    }
}

/// The constraint that every one of these holds. It is true if there are none.
///
/// ```
/// use csp_core::{Model, all};
///
/// let mut model = Model::new();
/// let x = model.ints("x", 3, 0..4);
/// model.require(all(x.windows(2).map(|pair| pair[0].less_than(pair[1]))));
/// assert_eq!(model.solver()?.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all(constraints: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    Constraint::new(Logic::Join(Connective::And, constraints.into_iter().map(Into::into).collect()))
}

/// The clause that at least one of these holds. It is false if there are none.
///
/// ```
/// use csp_core::{Constraint, Model, any};
///
/// let mut model = Model::new();
/// let (rains, hour) = (model.bool("rains"), model.int("hour", 0..24));
/// // The items of an array have one type.
/// model.require(any([Constraint::from(rains), hour.less_than(6)]));
/// assert_eq!(model.solver()?.count().exact(), Some(30));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn any(constraints: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    Constraint::new(Logic::Join(Connective::Or, constraints.into_iter().map(Into::into).collect()))
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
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
        impl<R: Into<Constraint>> $name<R> for $type {
            type Output = Constraint;

            fn $method(self, other: R) -> Constraint {
                Constraint::from(self).join(Connective::$connective, other.into())
            }
        }
    )*};
}

macro_rules! connectives {
    ($($type:ty),*) => {$(
        connective!($type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        connective!(&$type: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

        impl $type {
            /// The constraint that if this holds, so does the other.
            pub fn implies(&self, other: impl Into<Constraint>) -> Constraint {
                Constraint::new(Logic::Implies([self.into(), other.into()]))
            }

            /// The constraint that both hold or neither does.
            pub fn iff(&self, other: impl Into<Constraint>) -> Constraint {
                Constraint::new(Logic::Iff([self.into(), other.into()]))
            }
        }
    )*};
}
connectives!(Constraint, BoolVar);

macro_rules! assignments {
    ($($name:ident $method:ident $connective:ident),*) => {$(
        impl<R: Into<Constraint>> $name<R> for Constraint {
            fn $method(&mut self, other: R) {
                let own = std::mem::replace(self, Self::constant(true));
                *self = own.join(Connective::$connective, other.into());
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
