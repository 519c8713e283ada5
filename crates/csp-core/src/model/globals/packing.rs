//! Things that share space: rectangles on a plane, and items in bins.

use super::Task;
use super::counting::check_distinct;
use crate::flat::Global;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr, Truth};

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
    pub fn only_if(self, condition: impl Truth) -> Self {
        let condition = condition.into_constraint();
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
    let mut xs = Vec::new();
    let mut ys = Vec::new();
    let mut widths = Vec::new();
    let mut heights = Vec::new();
    for rectangle in rectangles {
        let Rectangle { sides: [along_x, along_y] } = rectangle.into();
        xs.push(along_x.start);
        ys.push(along_y.start);
        widths.push(along_x.duration);
        heights.push(along_y.duration);
    }
    Constraint::global("no_overlap", Global::NoOverlap { xs, ys, widths, heights })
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
    let (bins, sizes): (Vec<Expr>, Vec<i64>) =
        items.into_iter().map(|(bin, size)| (bin.into(), size)).unzip();
    let global = Global::BinPacking { bins, sizes: sizes.into(), loads: listed(loads) };
    Constraint::global("bin_packing", global)
}

/// Each of the values first occurs among the terms after the one before it has, if it occurs at
/// all. Where values are interchangeable, as bins or colours often are, this keeps just one of the
/// solutions that differ only so.
///
/// It is domain consistent for each value with the next. A value listed twice is an error in the
/// model. A term that is undefined takes none of the values.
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
    let values = Vec::from_iter(values);
    let check = check_distinct(&values, "puts one value before itself");
    let global = Global::ValuePrecedence { terms: listed(terms), values: values.into() };
    Constraint::checked_global("value_precedence", global, check)
}
