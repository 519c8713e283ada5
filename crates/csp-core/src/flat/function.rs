//! The functions of integers, and what they compute.

use super::fault::Fault;
use super::variables::{Variables, domain_for};
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::store::IntVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Product,
    Quotient,
    Remainder,
    Absolute,
    Maximum,
    Minimum,
    /// An index, then the items.
    Element,
    /// A row, a column, then the cells.
    Cell {
        width: usize,
    },
    /// How many operands have this value.
    Count(i64),
}

impl Function {
    /// All the values that the function can give, if they fit 64 bits.
    pub(crate) fn results(
        self,
        operands: &[IntVar],
        variables: &Variables,
    ) -> Result<Domain, Fault> {
        let bounds = |position: usize| variables.bounds(operands[position]);
        let bounds_from = |first: usize| (first..operands.len()).map(bounds);
        let any_from = |first| {
            let ranges = bounds_from(first).map(|range| (range.low, range.high));
            Ok(Domain::from_ranges(ranges, false))
        };
        let extreme = |pick: fn(i128, i128) -> i128| {
            let of_two = |one: Interval, other: Interval| {
                Interval::new(pick(one.low, other.low), pick(one.high, other.high))
            };
            bounds_from(0).reduce(of_two).ok_or(Fault::NO_EXTREME)
        };

        domain_for(match self {
            Self::Product if operands[0] == operands[1] => {
                bounds(0).product(bounds(0)).meet(Interval::new(0, i128::MAX))
            }
            Self::Product => bounds(0).product(bounds(1)),
            Self::Quotient => bounds(0).quotient(bounds(1)),
            Self::Remainder => bounds(0).remainder(bounds(1)),
            Self::Absolute => bounds(0).magnitudes(),
            Self::Maximum => extreme(i128::max)?,
            Self::Minimum => extreme(i128::min)?,
            Self::Count(_) => Interval::new(0, operands.len() as i128),
            Self::Element => return any_from(1),
            Self::Cell { .. } => return any_from(2),
        })
    }

    /// The result, or `None` where the function is undefined.
    #[inline]
    pub(crate) fn apply(self, operands: &[i64]) -> Option<i128> {
        let wide = |position: usize| i128::from(operands[position]);
        let chosen = match self {
            Self::Product => return Some(wide(0) * wide(1)),
            Self::Quotient => return wide(0).checked_div(wide(1)),
            Self::Remainder => return wide(0).checked_rem(wide(1)),
            Self::Absolute => return Some(wide(0).abs()),
            Self::Count(value) => {
                return Some(operands.iter().filter(|&&operand| operand == value).count() as i128);
            }
            Self::Maximum => operands.iter().max(),
            Self::Minimum => operands.iter().min(),
            Self::Element | Self::Cell { .. } => self.chosen(operands, |&index| index),
        };
        chosen.map(|&operand| operand.into())
    }

    pub(crate) fn is_look_up(self) -> bool {
        matches!(self, Self::Element | Self::Cell { .. })
    }

    /// The item that a look-up chooses, given a way to read its indices. `None` if one is out of range.
    #[inline]
    pub(crate) fn chosen<T>(self, operands: &[T], read: impl Fn(&T) -> i64) -> Option<&T> {
        let index = |position: usize| usize::try_from(read(&operands[position])).ok();
        match self {
            Self::Cell { width } => {
                operands[2..].chunks(width.max(1)).nth(index(0)?)?.get(index(1)?)
            }
            _ => operands[1..].get(index(0)?),
        }
    }
}
