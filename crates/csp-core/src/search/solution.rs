//! Reading a solution, in the types that the model was written in.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::model::constraints::Constraints;
use crate::model::evaluate::{Evaluator, NoValue};
use crate::model::globals::{Routes, Vehicles};
use crate::model::matching::EarlierValue;
use crate::model::names::Names;
#[cfg(feature = "serde")]
use crate::model::stored::{RestoredSolution, StoredSolution};
use crate::model::{BoolVar, Borders, Choice, Constraint, Expr, Grid, Links, Model};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::{Domains, IntVar, Layouts};

/// A value for every variable, such that every constraint holds.
///
/// It prints as a line for each variable, list or grid. Two are equal if their values are. With the feature
/// `serde` it can be stored, and loaded as a [hint](crate::Solver::hint_from) for a model that is built again.
///
/// ```
/// use csp_core::{Model, sum};
///
/// let mut model = Model::new();
/// let size = model.choice("size", ["small", "large"]);
/// let die = model.ints("die", 2, 1..=6);
/// model.require(sum(&die).equals(12) & size.is("large"));
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert_eq!(solution.value(&size), "large");
/// assert_eq!(solution.values(&die), [6, 6]);
/// assert_eq!(solution.value(die[0] * die[1]), 36);
/// assert_eq!(solution.to_string(), "size = \"large\"\ndie = [6, 6]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solution {
    pub(crate) values: Box<[i64]>,
    layouts: Layouts,
    names: Names,
}

impl Solution {
    /// `values` has each variable's at its index.
    pub(crate) fn new(model: &Model, layouts: Layouts, values: Box<[i64]>) -> Self {
        Self { values, layouts, names: model.names() }
    }

    pub(super) fn of(model: &Model, domains: &Domains) -> Self {
        Self::new(model, domains.layouts.clone(), domains.minima().collect())
    }

    /// For each variable of a model at its index, the value here of the variable with its name.
    pub(crate) fn carried_to(&self, model: &Model) -> Vec<EarlierValue> {
        model.earlier_values(&self.names, &self.values)
    }

    /// Evaluates the constraints as they were written, which no search has a part in.
    pub(crate) fn satisfies(
        &self,
        constraints: &Constraints,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let mut evaluator = Evaluator::new(&self.layouts, &self.values, budget);
        for constraint in constraints.iter() {
            match evaluator.holds(&constraint) {
                Ok(true) => {}
                Err(NoValue::Stopped(reason)) => return Err(reason),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The values that tell it from other solutions. A projection says for each variable whether it
    /// matters.
    pub(crate) fn shown_values(&self, projection: Option<&[bool]>) -> Box<[i64]> {
        let matters = |&index: &usize| projection.is_none_or(|is_shown| is_shown[index]);
        (0..self.values.len()).filter(matters).map(|index| self.values[index]).collect()
    }

    /// The value of a variable, or of anything else that is [`Readable`].
    ///
    /// # Panics
    ///
    /// If a variable is of another model or newer than the solver, or an expression overflows or
    /// is [undefined](Expr#undefined-values).
    pub fn value<R: Readable>(&self, of: R) -> R::Value {
        of.read(self)
    }

    /// The value of an expression, or `None` if it is [undefined](Expr#undefined-values). Parts
    /// that cannot change the answer may go unread.
    ///
    /// # Panics
    ///
    /// If a variable is of another model or newer than the solver, or the expression overflows.
    pub fn checked_value(&self, of: impl Into<Expr>) -> Option<i64> {
        let mut unlimited = Budget::unlimited();
        let mut evaluator = Evaluator::new(&self.layouts, &self.values, &mut unlimited);
        match evaluator.value(&of.into()) {
            Err(NoValue::Faulty(fault)) => {
                panic!("{}", fault.in_constraint("to look up".into(), None))
            }
            value => value.ok(),
        }
    }

    /// The name or else the text of each [preference](Model::prefer) that the solution breaks, in
    /// order, with what that costs.
    ///
    /// # Panics
    ///
    /// If a cost overflows, or is undefined.
    pub fn broken_preferences(&self) -> Vec<(String, i64)> {
        let model = self.names.model();
        let mut broken = Vec::new();
        for preference in model.preferences().iter() {
            if !self.value(&preference.wish) {
                let cost = self.value(preference.weight * &preference.breaches);
                broken.push((model.name_of(&preference.wish), cost));
            }
        }
        broken
    }

    /// The values of several variables, or of anything else that is [`Readable`].
    ///
    /// # Panics
    ///
    /// As [`value`](Self::value) does.
    pub fn values<R: Readable>(&self, of: impl IntoIterator<Item = R>) -> Vec<R::Value> {
        of.into_iter().map(|item| item.read(self)).collect()
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Eq for Solution {}

impl Hash for Solution {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.hash(state);
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Solution");
        for (name, text) in self.names.with(&self.values) {
            fields.field(name, &format_args!("{text}"));
        }
        fields.finish()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.names.with(&self.values).map(|(name, text)| format!("{name} = {text}"));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

/// Stores the names and the values of the variables, in a numbered format that every later release reads.
///
/// ```
/// use csp_core::{Model, Solution};
///
/// let mut model = Model::new();
/// model.choice("on call", ["Ann", "Bo"]);
/// let stored = serde_json::to_string(&model.solver()?.solve().into_result()?)?;
///
/// // Another process builds the model again, with one more option.
/// let earlier: Solution = serde_json::from_str(&stored)?;
/// let mut model = Model::new();
/// let on_call = model.choice("on call", ["Cy", "Bo", "Ann"]);
/// let nearest = model.solver()?.nearest_to(&earlier, [&on_call])?.last().unwrap();
/// assert_eq!(nearest.value(&on_call), "Ann");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "serde")]
impl serde::Serialize for Solution {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredSolution::of(&self.names, &self.values).serialize(serializer)
    }
}

/// A loaded solution prints as it did. It belongs to no model and has no preferences, so it serves
/// [`hint_from`](crate::Solver::hint_from), [`nearest_to`](crate::Solver::nearest_to) and
/// [`changes_from`](Model::changes_from), which go by names, and [`value`](Solution::value) cannot read it.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Solution {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;

        let stored = StoredSolution::deserialize(deserializer)?;
        let RestoredSolution { model, values } = stored.restore().map_err(D::Error::custom)?;
        let layouts = model.flat_variables().map_err(D::Error::custom)?.layouts();
        Ok(Self::new(&model, layouts, values.into()))
    }
}

/// What a [`Solution`] gives a value to. A reference to any of these is one too.
///
/// | Type | Value |
/// |---|---|
/// | [`IntVar`], [`Expr`] | `i64` |
/// | [`BoolVar`], [`Constraint`] | `bool` |
/// | [`Choice<T>`] | `T` |
/// | [`Routes`], [`Vehicles`] | `Vec<Vec<usize>>` |
/// | A [`Grid`], [`Links`], [`Borders`], a `Vec`, an array or an `Option` of any of these | The same, of their values |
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
    impl<T> Sealed for super::Links<T> {}
    impl<T> Sealed for super::Borders<T> {}
    impl Sealed for super::Constraint {}
    impl Sealed for super::Routes {}
    impl Sealed for super::Vehicles {}
    impl<T> Sealed for Option<T> {}
    impl<T> Sealed for Vec<T> {}
    impl<T, const N: usize> Sealed for [T; N] {}
    impl<T: Sealed> Sealed for &T {}
}

impl Readable for IntVar {
    type Value = i64;

    #[inline]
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

impl<R: Readable> Readable for Links<R> {
    type Value = Links<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.map(|link| link.read(solution))
    }
}

impl<R: Readable> Readable for Borders<R> {
    type Value = Borders<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.map(|border| border.read(solution))
    }
}

impl Readable for Routes {
    type Value = Vec<Vec<usize>>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.read_by(|var| var.read(solution))
    }
}

impl Readable for Vehicles {
    type Value = Vec<Vec<usize>>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.read_by(|var| var.read(solution))
    }
}

impl Readable for Expr {
    type Value = i64;

    fn read(&self, solution: &Solution) -> i64 {
        solution
            .checked_value(self)
            .expect("the expression is undefined: it divides by zero, or has an index out of range")
    }
}

impl Readable for Constraint {
    type Value = bool;

    fn read(&self, solution: &Solution) -> bool {
        solution.checked_value(self) == Some(1)
    }
}

impl<R: Readable> Readable for Option<R> {
    type Value = Option<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.as_ref().map(|item| item.read(solution))
    }
}

impl<R: Readable> Readable for Vec<R> {
    type Value = Vec<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        solution.values(self)
    }
}

impl<R: Readable, const N: usize> Readable for [R; N] {
    type Value = [R::Value; N];

    fn read(&self, solution: &Solution) -> Self::Value {
        self.each_ref().map(|item| item.read(solution))
    }
}

impl<R: Readable> Readable for &R {
    type Value = R::Value;

    fn read(&self, solution: &Solution) -> R::Value {
        (*self).read(solution)
    }
}
