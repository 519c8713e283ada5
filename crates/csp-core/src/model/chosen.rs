//! The choice that an index selects.

use std::fmt::Debug;
use std::sync::Arc;

use super::choice::{Choice, Options};
use super::functions::item_at;
use super::{Constraint, Expr};

/// The one of a list of [`Choice`]s that [`element`](crate::element) selects. Its methods are those of
/// a choice. What they make is [undefined](Expr#undefined-values) if the index is out of range.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chosen<T> {
    /// A position among the options of all the list.
    pub(super) number: Expr,
    pub(super) options: Arc<[T]>,
}

impl<T> Chosen<T> {
    fn options(&self) -> Options<'_, T> {
        Options { number: self.number.clone(), list: &self.options }
    }

    /// The constraint that it takes this option, which some choice of the list must have.
    pub fn is<Q: Debug>(&self, option: Q) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.is_in([option])
    }

    /// The constraint that it takes one of these options.
    pub fn is_in<Q: Debug>(&self, options: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.options().among(options)
    }

    /// The constraint that its option passes a test.
    pub fn satisfies(&self, test: impl FnMut(&T) -> bool) -> Constraint {
        self.options().passing(test)
    }

    /// The number that a function gives for its option.
    pub fn map(&self, number: impl FnMut(&T) -> i64) -> Expr {
        item_at(self.options.iter().map(number).map(Expr::from).collect(), self.number.clone())
    }

    /// The constraint that it takes the same option as another choice.
    pub fn equals(&self, other: &Choice<T>) -> Constraint
    where
        T: PartialEq,
    {
        let position = |option: &T| self.options.iter().position(|it| it == option);
        self.number.equals(other.map(|it| position(it).map_or(-1, |it| it as i64)))
    }
}
