//! Things that share space: rectangles on a plane, and items in bins.

use super::{Task, cumulative, lex_at_most};
use crate::domain::Domain;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr, all, any, max, min, sum};

/// A rectangle that covers from `x` to just before `x + width`, and likewise upwards from `y`.
///
/// A rectangle with no area is never in the way. A constraint on one with a negative side is false.
#[derive(Clone, Debug)]
pub struct Rectangle {
    /// What the rectangle covers along the x axis, and along the y axis.
    sides: [Task; 2],
}

impl Rectangle {
    /// Each argument may be a constant, a variable or an expression.
    pub fn new(
        x: impl Into<Expr>,
        y: impl Into<Expr>,
        width: impl Into<Expr>,
        height: impl Into<Expr>,
    ) -> Self {
        Self { sides: [Task::new(x, width), Task::new(y, height)] }
    }

    /// An optional rectangle: it is there only if the condition holds, and otherwise has no area.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Constraint>) -> Self {
        let condition = condition.into();
        Self { sides: self.sides.map(|side| side.only_if(&condition)) }
    }
}

impl From<&Rectangle> for Rectangle {
    fn from(rectangle: &Rectangle) -> Self {
        rectangle.clone()
    }
}

/// No two of the rectangles overlap. Each pair is apart in some direction, and those that cross any
/// line must fit along it.
///
/// ```
/// use csp_core::{Model, Rectangle, no_overlap};
///
/// let mut model = Model::new();
///
/// // Three squares fill a tray that is 3 wide and 2 high.
/// let mut squares = Vec::new();
/// for side in [2, 1, 1] {
///     let x = model.int("x", 0..=3 - side);
///     let y = model.int("y", 0..=2 - side);
///     squares.push(Rectangle::new(x, y, side, side));
/// }
/// model.require(no_overlap(squares));
///
/// assert_eq!(model.solver()?.count().exact(), Some(4));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn no_overlap(rectangles: impl IntoIterator<Item = impl Into<Rectangle>>) -> Constraint {
    let sides = Vec::from_iter(rectangles.into_iter().map(|rectangle| rectangle.into().sides));
    let pairs = (0..sides.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let apart = pairs.map(|[one, other]| {
        let axes = sides[one].iter().zip(&sides[other]);
        let ordered = axes.flat_map(|(side, other_side)| {
            [side.end().at_most(&other_side.start), other_side.end().at_most(&side.start)]
        });
        let has_no_area =
            sides[one].iter().chain(&sides[other]).map(|side| side.duration.at_most(0));
        any(ordered.chain(has_no_area))
    });

    let fit = [(0, 1), (1, 0)].into_iter().filter(|_| !sides.is_empty()).map(|(along, across)| {
        let highest = max(sides.iter().map(|rectangle| rectangle[across].end()));
        let lowest = min(sides.iter().map(|rectangle| &rectangle[across].start));
        let demands =
            sides.iter().map(|rectangle| (&rectangle[along], &rectangle[across].duration));
        cumulative(demands, highest - lowest)
    });
    all(fit.chain(apart))
}

/// Each item is the position of its bin, and its size. Each bin's load is the total size of the
/// items in it, so the loads' domains are the capacities.
///
/// ```
/// use csp_core::{Model, bin_packing};
///
/// let mut model = Model::new();
/// let sizes = [5, 4, 3, 2];
/// let bin_of_item = model.ints("bin", sizes.len(), 0..2);
/// let load_of_bin = model.ints("load", 2, 0..=7);
/// model.require(bin_packing(bin_of_item.iter().zip(sizes), &load_of_bin));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn bin_packing(
    items: impl IntoIterator<Item = (impl Into<Expr>, i64)>,
    loads: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let items: Vec<(Expr, i64)> = items.into_iter().map(|(bin, size)| (bin.into(), size)).collect();
    let loads = listed(loads);

    let placed = items.iter().map(|(bin, _)| bin.is_in(0..loads.len()));
    let filled = (0_i64..).zip(&loads).map(|(this_bin, load)| {
        let sizes_inside = items.iter().map(|(bin, size)| *size * Expr::from(bin.equals(this_bin)));
        sum(sizes_inside).equals(load)
    });
    let total_size = sum(items.iter().map(|&(_, size)| size));
    all(placed.chain(filled).chain([sum(&loads).equals(total_size)]))
}

/// Each of the values first occurs among the terms after the one before it has, if it occurs at
/// all. Where values are interchangeable, as bins or colours often are, this keeps just one of the
/// solutions that differ only so.
///
/// It is domain consistent for each value with the next. A value listed twice is an error in the model.
///
/// ```
/// use csp_core::{Model, value_precedence};
///
/// let mut model = Model::new();
/// let team = model.ints("team", 4, 0..4);
/// model.require(value_precedence(&team, 0..4));
///
/// // The ways to divide four people.
/// assert_eq!(model.solver()?.count().exact(), Some(15));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn value_precedence(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    values: impl IntoIterator<Item = i64>,
) -> Constraint {
    let terms = listed(terms);
    let values = Vec::from_iter(values);
    if Domain::from_iter(values.iter().copied()).size() < values.len() as u64 {
        return Constraint::faulty("puts one value before itself");
    }

    // The first place at which two of these lists differ is the first with either value.
    let places = Vec::from_iter(
        values.iter().map(|&value| Vec::from_iter(terms.iter().map(|term| term.equals(value)))),
    );
    all(places.windows(2).map(|pair| lex_at_most(&pair[1], &pair[0])))
}
