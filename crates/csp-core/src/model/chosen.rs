//! The choice that an index selects.

use std::fmt::Debug;
use std::sync::Arc;

use super::choice::{Choice, NumberedOptions};
use super::functions::{item_at, listed};
use super::{Constraint, Expr};

/// The one of a list of [`Choice`]s that [`element`](crate::element) selects. Its methods are those of
/// a choice. What they make is [undefined](Expr#undefined-values) if the index is out of range.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chosen<T> {
    /// The position in `options` of the option that the selected choice takes.
    pub(super) number: Expr,
    /// The options of all the choices of the list, each once.
    pub(super) options: Arc<[T]>,
}

impl<T> Chosen<T> {
    fn options(&self) -> NumberedOptions<'_, T> {
        NumberedOptions { number: self.number.clone(), list: &self.options }
    }

    /// The constraint that the selected choice takes this option, which some choice of the list
    /// must have.
    pub fn is<Q: Debug>(&self, option: Q) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.is_in([option])
    }

    /// The constraint that the selected choice takes one of these options.
    pub fn is_in<Q: Debug>(&self, options: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.options().among(options)
    }

    /// The constraint that the selected choice's option passes a test.
    pub fn satisfies(&self, test: impl FnMut(&T) -> bool) -> Constraint {
        self.options().passing(test)
    }

    /// The number that a function gives for the selected choice's option.
    pub fn map(&self, number: impl FnMut(&T) -> i64) -> Expr {
        let numbers = listed(self.options.iter().map(number));
        item_at(numbers, self.number.clone())
    }

    /// The constraint that the selected choice takes the same option as another choice.
    pub fn equals(&self, other: &Choice<T>) -> Constraint
    where
        T: PartialEq,
    {
        // An option that the list lacks gets -1, which equals no position.
        let other_number = other.map(|option| {
            let position = self.options.iter().position(|own| own == option);
            position.map_or(-1, |position| position as i64)
        });
        self.number.equals(other_number)
    }
}
