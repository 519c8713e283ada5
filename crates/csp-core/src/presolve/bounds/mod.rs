//! A bound on the cost by the arithmetic that a planner would do by hand, with no engine and no search.
//!
//! 1. [`intervals`] carries the variables' bounds through sums, maxima and look-ups. That gives each task its earliest start.
//! 2. Suppose that the cost is at most some limit, and carry that back, which gives each task its deadline. If a machine, a
//!    resource or some bins are then [too crowded](crowding), the cost is above that limit. Bisection finds the greatest such.
//! 3. If the cost is a sum that prices vehicles or bins, add the cheapest of them as far as they are [needed](counts).

mod counts;
mod crowding;
mod intervals;

use crate::flat::FlatModel;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use intervals::Intervals;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandBound {
    NoSolution,
    /// The model's [cost](FlatModel::cost) is at least this, if it has one.
    AtLeast(Option<i128>),
}

pub(crate) fn arithmetic(model: &FlatModel, budget: &mut Budget) -> Result<HandBound, StopReason> {
    let mut root = Intervals::new(model, budget)?;
    if model.is_infeasible || !may_be_solved(&mut root, budget)? {
        return Ok(HandBound::NoSolution);
    }
    let Some(cost) = model.cost() else { return Ok(HandBound::AtLeast(None)) };

    let mut range = root.of(cost);
    range.low = range.low.max(counts::least_cost(&root, budget)?.unwrap_or(range.low));
    while range.low < range.high {
        let limit = range.low + (range.high - range.low) / 2;
        let mut supposed = root.clone();
        supposed.keep_at_most(cost, limit);
        if may_be_solved(&mut supposed, budget)? {
            range.high = limit;
            root = supposed;
        } else {
            range.low = limit + 1;
        }
    }
    Ok(HandBound::AtLeast(Some(range.low)))
}

fn may_be_solved(intervals: &mut Intervals<'_>, budget: &mut Budget) -> Result<bool, StopReason> {
    Ok(intervals.narrow(budget)? && !crowding::is_too_crowded(intervals, budget)?)
}
