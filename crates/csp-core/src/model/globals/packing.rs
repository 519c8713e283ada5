//! Things that share space: rectangles on a plane, and items in bins.

use super::{Task, cumulative, lex_at_most};
use crate::domain::Domain;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr, all, any, max, min, sum};

/// It covers from `x` to just before `x + width`, and likewise upwards from `y`.
///
/// One with no area is never in the way. A constraint on one with a negative side is false.
#[derive(Clone, Debug)]
pub struct Rectangle([Task; 2]);

impl Rectangle {
    /// Each may be a constant, a variable or an expression.
    pub fn new(
        x: impl Into<Expr>,
        y: impl Into<Expr>,
        width: impl Into<Expr>,
        height: impl Into<Expr>,
    ) -> Self {
        Self([Task::new(x, width), Task::new(y, height)])
    }

    /// It is there only if the condition holds, and otherwise has no area.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Constraint>) -> Self {
        let condition = condition.into();
        Self(self.0.map(|it| it.only_if(&condition)))
    }
}

impl From<&Rectangle> for Rectangle {
    fn from(rectangle: &Rectangle) -> Self {
        rectangle.clone()
    }
}

/// No two of the rectangles overlap. Each pair is apart in some direction, and those that cross any line
/// must fit along it.
///
/// ```
/// use csp_core::{Model, Rectangle, no_overlap};
///
/// let mut model = Model::new();
/// let mut place = |width: i64, height: i64| {
///     Rectangle::new(model.int("x", 0..=3 - width), model.int("y", 0..=2 - height), width, height)
/// };
/// let pieces = [place(2, 2), place(1, 1), place(1, 1)];
/// model.require(no_overlap(pieces));
/// assert_eq!(model.solver()?.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn no_overlap(rectangles: impl IntoIterator<Item = impl Into<Rectangle>>) -> Constraint {
    let sides = Vec::from_iter(rectangles.into_iter().map(|it| it.into().0));
    let pairs = (0..sides.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let apart = pairs.map(|[one, other]| {
        let both = sides[one].iter().zip(&sides[other]);
        let ordered =
            both.flat_map(|(a, b)| [a.end().at_most(&b.start), b.end().at_most(&a.start)]);
        any(ordered.chain(sides[one].iter().chain(&sides[other]).map(|it| it.duration.at_most(0))))
    });
    let fit = [(0, 1), (1, 0)].into_iter().filter(|_| !sides.is_empty()).map(|(along, across)| {
        let room = max(sides.iter().map(|it| it[across].end()))
            - min(sides.iter().map(|it| &it[across].start));
        cumulative(sides.iter().map(|it| (&it[along], &it[across].duration)), room)
    });
    all(fit.chain(apart))
}

/// Each item is the position of its bin, and its size. Each bin's load is the total size of the items in it, so
/// the loads' domains are the capacities.
///
/// ```
/// use csp_core::{Model, bin_packing};
///
/// let mut model = Model::new();
/// let (bin, load) = (model.ints("bin", 4, 0..2), model.ints("load", 2, 0..=7));
/// model.require(bin_packing(bin.iter().zip([5, 4, 3, 2]), &load));
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn bin_packing(
    items: impl IntoIterator<Item = (impl Into<Expr>, i64)>,
    loads: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let items: Vec<(Expr, i64)> = items.into_iter().map(|(bin, size)| (bin.into(), size)).collect();
    let loads = listed(loads);
    let placed = items.iter().map(|it| it.0.is_in(0..loads.len()));
    let filled = (0_i64..).zip(&loads).map(|(own, load)| {
        sum(items.iter().map(|(bin, size)| *size * Expr::from(bin.equals(own)))).equals(load)
    });
    all(placed.chain(filled).chain([sum(&loads).equals(sum(items.iter().map(|it| it.1)))]))
}

/// Each of the values first occurs among the terms after the one before it has, if it occurs at all. Where values
/// are interchangeable, as bins or colours often are, this keeps just one of the solutions that differ only so.
///
/// It is domain consistent for each value with the next. A value listed twice is an error in the model.
///
/// ```
/// use csp_core::{Model, value_precedence};
///
/// let mut model = Model::new();
/// let team = model.ints("team", 4, 0..4);
/// model.require(value_precedence(&team, 0..4));
/// // The ways to divide four people.
/// assert_eq!(model.solver()?.count().exact(), Some(15));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn value_precedence(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    values: impl IntoIterator<Item = i64>,
) -> Constraint {
    let (terms, values) = (listed(terms), Vec::from_iter(values));
    if Domain::from_iter(values.iter().copied()).size() < values.len() as u64 {
        return Constraint::faulty("puts one value before itself");
    }
    // The first place at which two of these lists differ is the first with either value.
    let places = Vec::from_iter(
        values.iter().map(|&value| Vec::from_iter(terms.iter().map(|it| it.equals(value)))),
    );
    all(places.windows(2).map(|pair| lex_at_most(&pair[1], &pair[0])))
}
