//! The orders that the search on bit masks can follow.

use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};

use crate::search::{SearchArguments, Strength};

#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub(super) rows: RowOrder,
    /// The search always starts from the lowest bit, so it then sees the board in a mirror.
    pub(super) is_greatest_column_first: bool,
}

impl Order {
    /// The order, if the search on bit masks can do all that the flags ask for.
    pub(super) fn asked_for(flags: &SearchArguments) -> Option<Self> {
        let is_plain = matches!(flags.propagation, None | Some(Strength::Full))
            && flags.is_depth_first()
            && !flags.learns()
            && flags.restarts.is_none();
        let rows = match flags.var.as_ref().map(NamedVariableOrder::name) {
            None | Some("first-fail") => RowOrder::FirstFail,
            Some("input") => RowOrder::Highest,
            Some(_) => return None,
        };
        let is_greatest_column_first = match flags.value.as_ref().map(NamedValueOrder::name) {
            None if flags.is_seed_alone() => return None,
            None | Some("min") => false,
            Some("max") => true,
            Some(_) => return None,
        };
        is_plain.then_some(Self { rows, is_greatest_column_first })
    }

    /// A column's bit, or a bit's column.
    pub(super) fn seen(self, column: usize, size: usize) -> usize {
        if self.is_greatest_column_first { size - 1 - column } else { column }
    }
}

/// Which row to fill next, once every row has a choice of columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RowOrder {
    Highest,
    /// The one with the fewest open columns, and of those the highest.
    FirstFail,
}
