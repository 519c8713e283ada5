//! With just as many values as variables, every value must be taken. So a value that only one
//! variable still has is that variable's.

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context};
use crate::propagators::bit_view::BitView;
use crate::propagators::windows::ValueWindow;
use crate::store::{Domains, IntVar};

/// A run takes time by the square of the variables, which beyond this outweighs what it finds.
const MOST_VARIABLES: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Permutation {
    windows: Vec<ValueWindow>,
    /// For each window, a view of each variable.
    bit_views: Vec<BitView>,
}

impl Permutation {
    /// `None` if there are spare values, or too many variables.
    pub(super) fn of(vars: &[IntVar], domains: &Domains) -> Option<Self> {
        let count = vars.len();
        if !(3..=MOST_VARIABLES).contains(&count)
            || vars.iter().any(|&var| domains.size(var) > count as u64)
        {
            return None;
        }
        let mut values: Vec<i64> = vars.iter().flat_map(|&var| domains.values(var)).collect();
        values.sort_unstable();
        values.dedup();
        if values.len() > count {
            return None;
        }

        let windows = ValueWindow::over(values);
        let mut bit_views = Vec::with_capacity(windows.len() * count);
        for window in &windows {
            bit_views.extend(vars.iter().map(|&var| BitView::new(var, window.first, domains)));
        }
        Some(Self { windows, bit_views })
    }

    pub(super) fn prune(&self, context: &mut Context<'_>, vars: &[IntVar]) -> Result<(), Conflict> {
        for (window, bit_views) in self.windows.iter().zip(self.bit_views.chunks(vars.len())) {
            context.spend(bit_views.len())?;

            // The values that at least one variable has, that two have, and that are a variable's
            // only one in this window.
            let mut once = 0;
            let mut twice = 0;
            let mut alone = 0;
            for bit_view in bit_views {
                let values = bit_view.bits(context);
                twice |= once & values;
                once |= values;
                alone |= if values & values.wrapping_sub(1) == 0 { values } else { 0 };
            }
            if once != window.mask {
                return Err(context.conflict());
            }

            // With one window, a value that is alone in it belongs to a fixed variable.
            let already_fixed = if self.windows.len() == 1 { alone } else { 0 };
            let needed = once & !twice & !already_fixed;
            if needed != 0 {
                for (bit_view, &var) in bit_views.iter().zip(vars) {
                    for bit in bitmap::ones(bit_view.bits(context) & needed) {
                        context.fix(var, window.first + bit as i64)?;
                    }
                }
            }
        }
        Ok(())
    }
}
