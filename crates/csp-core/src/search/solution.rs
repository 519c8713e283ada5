//! Reading a solution, in the types that the model was written in.

use std::fmt;

use crate::model::{BoolVar, Choice, Expr, Grid};
use crate::store::{Domains, IntVar, Layouts};

/// A value for every variable, such that every constraint holds.
#[derive(Clone)]
pub struct Solution {
    values: Box<[i64]>,
    layouts: Layouts,
}

impl Solution {
    pub(super) fn of(domains: &Domains) -> Self {
        Self { values: domains.minima().collect(), layouts: domains.layouts.clone() }
    }

    /// The value of a variable, or of anything else that is [`Readable`].
    ///
    /// # Panics
    ///
    /// If a variable is of another model or newer than the solver, or arithmetic on it overflows.
    pub fn value<R: Readable>(&self, of: R) -> R::Value {
        of.read(self)
    }

    /// The values of several.
    ///
    /// # Panics
    ///
    /// As [`value`](Self::value) does.
    pub fn values<R: Readable>(&self, of: impl IntoIterator<Item = R>) -> Vec<R::Value> {
        of.into_iter().map(|it| it.read(self)).collect()
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&&self.values[IntVar::ZERO_INDEX + 1..]).finish()
    }
}

/// What a [`Solution`] gives a value to. A reference to any of these is one too.
///
/// | Type | Value |
/// |---|---|
/// | [`IntVar`] | `i64` |
/// | [`BoolVar`] | `bool` |
/// | [`Choice<T>`] | `T` |
/// | [`Grid`] of any of these | A grid of their values |
/// | [`Expr`] | `Option<i64>`: `None` where it is undefined. This takes time linear in the model |
pub trait Readable: sealed::Sealed {
    /// The type of its value.
    type Value;

    #[doc(hidden)]
    fn read(&self, solution: &Solution) -> Self::Value;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::IntVar {}
    impl Sealed for super::BoolVar {}
    impl Sealed for super::Expr {}
    impl<T> Sealed for super::Choice<T> {}
    impl<T> Sealed for super::Grid<T> {}
    impl<T: Sealed> Sealed for &T {}
}

impl Readable for IntVar {
    type Value = i64;

    fn read(&self, solution: &Solution) -> i64 {
        self.show(solution.values[solution.layouts.index_of(*self)])
    }
}

impl Readable for BoolVar {
    type Value = bool;

    fn read(&self, solution: &Solution) -> bool {
        IntVar::from(self).read(solution) == 1
    }
}

impl<T: Clone> Readable for Choice<T> {
    type Value = T;

    fn read(&self, solution: &Solution) -> T {
        self.options()[self.index().read(solution) as usize].clone()
    }
}

impl<R: Readable> Readable for Grid<R> {
    type Value = Grid<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.map(|cell| cell.read(solution))
    }
}

impl Readable for Expr {
    type Value = Option<i64>;

    fn read(&self, solution: &Solution) -> Option<i64> {
        let values = solution.layouts.owners().zip(solution.values.iter().copied());
        self.evaluate(values.skip(IntVar::ZERO_INDEX + 1)).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl<R: Readable> Readable for &R {
    type Value = R::Value;

    fn read(&self, solution: &Solution) -> R::Value {
        (*self).read(solution)
    }
}
