//! What one sees along a line.

use super::functions::listed;
use super::syntax::{Call, Comparator, Leaf};
use super::{Constraint, Expr, Truth, all, min, sum};
use crate::flat::Function;

/// How far one sees: how many of the truths hold before the first that does not.
///
/// ```
/// use csp_core::{Direction, Model, sight, sum};
///
/// let mut model = Model::new();
/// let is_clear = model.bool_grid("clear", 1, 5);
///
/// // From the middle one sees three cells: one to the left and two to the right, or the reverse.
/// let views = Direction::ALL.map(|direction| sight(is_clear.ray((0, 2), direction)));
/// model.require(is_clear[(0, 2)] & sum(views).equals(3));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn sight(is_clear: impl IntoIterator<Item = impl Truth>) -> Expr {
    let is_clear = Vec::from_iter(is_clear.into_iter().map(Truth::into_constraint));
    let length = is_clear.len() as i64;

    // A place that is not clear limits the sight to its distance, and any other to the whole length.
    let mut limits = Vec::with_capacity(is_clear.len() + 1);
    for (distance, is_clear) in (0..).zip(is_clear) {
        limits.push(distance + (length - distance) * is_clear);
    }
    limits.push(length.into());
    min(limits)
}

/// How many of the heights one sees from before the first: those that are above all earlier ones. It
/// compares each two, so it suits a line of a grid and not a list of thousands.
///
/// ```
/// use csp_core::{Model, all_different, visible};
///
/// let mut model = Model::new();
/// let floors = model.ints("floors", 4, 1..=4);
/// model.require(all_different(&floors));
/// model.require(visible(&floors).equals(3));
///
/// assert_eq!(model.solver()?.count().exact(), Some(6));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn visible(heights: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    let heights = listed(heights);
    let mut is_seen = Vec::with_capacity(heights.len());
    for (place, height) in heights.iter().enumerate() {
        is_seen.push(all(heights[..place].iter().map(|earlier| earlier.less_than(height))));
    }
    sum(is_seen)
}

/// The truths of a [`sight`]. Its comparison with a constant is logic on the first few, which spares
/// the model a variable for each of the others.
pub(super) struct SightLine<'a> {
    is_clear: Vec<&'a Constraint>,
}

impl<'a> SightLine<'a> {
    /// `None` unless the expression is just as [`sight`] makes it.
    pub(super) fn of(expr: &'a Expr) -> Option<Self> {
        let Call::Function(Function::Minimum, operands) = expr.as_call()? else { return None };
        let (last, limits) = operands.split_last()?;
        let length = limits.len() as i64;
        if last.as_constant() != Some(length) {
            return None;
        }

        let mut is_clear = Vec::with_capacity(limits.len());
        for (distance, limit) in (0..).zip(limits) {
            let (weight, Leaf::Call(call)) = limit.terms.only()? else { return None };
            let Call::Truth(truth) = &**call else { return None };
            if limit.constant != distance || weight != length - distance {
                return None;
            }
            is_clear.push(truth);
        }
        Some(Self { is_clear })
    }

    pub(super) fn compared(&self, comparator: Comparator, length: i64) -> Constraint {
        let longer = length.saturating_add(1);
        match comparator {
            Comparator::Equal => self.ends_at(length),
            Comparator::NotEqual => !self.ends_at(length),
            Comparator::AtLeast => self.reaches(length),
            Comparator::Less => !self.reaches(length),
            Comparator::Greater => self.reaches(longer),
            Comparator::AtMost => !self.reaches(longer),
        }
    }

    fn reaches(&self, length: i64) -> Constraint {
        if length > self.is_clear.len() as i64 {
            return Constraint::constant(false);
        }
        all(self.is_clear[..length.max(0) as usize].iter().copied())
    }

    fn ends_at(&self, length: i64) -> Constraint {
        let Ok(place) = usize::try_from(length) else { return Constraint::constant(false) };
        match self.is_clear.get(place) {
            Some(&next) => self.reaches(length) & !next,
            None => self.reaches(length),
        }
    }
}
