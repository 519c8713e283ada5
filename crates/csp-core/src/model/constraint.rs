//! The constraints that users state.

use crate::constraints::{AllDifferent, NotEqual};
use crate::propagation::Propagator;
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// A rule about some variables, for [`Model::require`](crate::Model::require).
#[derive(Clone, Debug)]
#[must_use = "a constraint does nothing until it is passed to `Model::require`"]
pub struct Constraint {
    pub(crate) propagator: BoxedPropagator,
    pub(super) name: Option<Box<str>>,
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        Self { propagator: Box::new(propagator), name: None }
    }
}

/// A constraint that has just been added to a model.
#[derive(Debug)]
pub struct Required<'a>(pub(super) &'a mut Constraint);

impl Required<'_> {
    /// Gives the constraint the name that errors call it by.
    pub fn named(self, name: impl Into<String>) {
        self.0.name = Some(name.into().into());
    }
}

/// No two of the variables take the same value.
///
/// Value consistent: once a variable is decided, its value is removed from the others. Memory is
/// linear in a long list.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let place = model.ints("place", 4, 1..=4);
/// model.require(all_different(&place));
/// assert_eq!(model.solver()?.count().exact(), Some(24));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all_different(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Constraint {
    AllDifferent::new(vars.into_iter().map(Into::into).collect()).into()
}

impl IntVar {
    /// The constraint that this differs from a variable, a view or a constant. Domain consistent.
    pub fn not_equals(self, other: impl Into<IntVar>) -> Constraint {
        NotEqual(self, other.into()).into()
    }
}
