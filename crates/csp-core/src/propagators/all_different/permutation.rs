//! With just as many values as variables, every value must be taken. So a value that only one
//! variable still has is that variable's.

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context};
use crate::propagators::bit_view::BitView;
use crate::store::{Domains, IntVar};

/// A run takes time by the square of the variables, which beyond this outweighs what it finds.
const MOST_VARIABLES: usize = 256;

#[derive(Debug)]
pub(super) struct Permutation {
    /// The first value of each window of 64, which together have all the values.
    windows: Vec<i64>,
    /// For each window, a view of each variable.
    bit_views: Vec<BitView>,
    /// How many values the variables were declared with.
    values: usize,
}

impl Permutation {
    /// `None` if there are spare values, or too many variables.
    pub(super) fn of(vars: &[IntVar], domains: &Domains) -> Option<Self> {
        let count = vars.len();
        if !(3..=MOST_VARIABLES).contains(&count) {
            return None;
        }

        let mut windows = Vec::new();
        let mut bit_views = Vec::with_capacity(count);
        let mut values = 0;
        let mut next = vars.iter().map(|&var| domains.min(var)).min();
        while let Some(first) = next {
            let mut in_window = 0;
            for &var in vars {
                let bit_view = BitView::new(var, first, domains);
                in_window |= bit_view.bits(domains);
                bit_views.push(bit_view);
            }
            values += bitmap::size(in_window) as usize;
            if values > count {
                return None;
            }
            windows.push(first);
            let least_from =
                |after| vars.iter().filter_map(|&var| domains.at_or_above(var, after)).min();
            next = first.checked_add(u64::BITS.into()).and_then(least_from);
        }
        Some(Self { windows, bit_views, values })
    }

    /// Prunes the variables at some positions. The others' values must have been removed from them.
    #[inline(always)]
    pub(super) fn prune(
        &self,
        context: &mut Context<'_>,
        vars: &[IntVar],
        positions: impl ExactSizeIterator<Item = usize> + Clone,
    ) -> Result<(), Conflict> {
        // Each of the other variables has taken a value.
        let mut values_left = vars.len() - positions.len();
        for (&first, bit_views) in self.windows.iter().zip(self.bit_views.chunks(vars.len())) {
            context.spend(positions.len())?;

            // The values that at least one variable has, that two have, and that are a variable's
            // only one in this window.
            let mut once = 0;
            let mut twice = 0;
            let mut alone = 0;
            for position in positions.clone() {
                let values = bit_views[position].bits(context);
                twice |= once & values;
                once |= values;
                alone |= if values & values.wrapping_sub(1) == 0 { values } else { 0 };
            }
            values_left += bitmap::size(once) as usize;
            let is_last = Some(&first) == self.windows.last();
            if is_last && values_left < self.values {
                return Err(context.conflict());
            }

            // With one window, a value that is alone in it belongs to a fixed variable.
            let already_fixed = if self.windows.len() == 1 { alone } else { 0 };
            let needed = once & !twice & !already_fixed;
            if needed != 0 {
                for position in positions.clone() {
                    for bit in bitmap::ones(bit_views[position].bits(context) & needed) {
                        context.fix(vars[position], first + bit as i64)?;
                    }
                }
            }
        }
        Ok(())
    }
}
