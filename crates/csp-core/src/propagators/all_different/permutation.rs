//! With just as many values as variables, every value must be taken. So a value that only one
//! variable still has is that variable's.

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context};
use crate::propagators::bit_view::BitView;
use crate::propagators::windows::Window;
use crate::store::{Domains, IntVar};

/// A run takes time by the square of the variables, which beyond this outweighs what it finds.
const MOST_VARIABLES: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Permutation {
    windows: Vec<Window>,
    /// For each window, one for each variable.
    bit_views: Vec<BitView>,
}

impl Permutation {
    /// `None` if there are spare values, or too many variables.
    pub(super) fn of(vars: &[IntVar], domains: &Domains) -> Option<Self> {
        let count = vars.len();
        if !(3..=MOST_VARIABLES).contains(&count)
            || vars.iter().any(|&it| domains.size(it) > count as u64)
        {
            return None;
        }
        let mut values: Vec<i64> = vars.iter().flat_map(|&var| domains.values(var)).collect();
        values.sort_unstable();
        values.dedup();
        let windows = (values.len() <= count).then(|| Window::over(values))?;
        let bit_views = windows
            .iter()
            .flat_map(|window| vars.iter().map(|&var| BitView::new(var, window.first, domains)));
        Some(Self { bit_views: bit_views.collect(), windows })
    }

    pub(super) fn prune(&self, context: &mut Context<'_>, vars: &[IntVar]) -> Result<(), Conflict> {
        for (window, bit_views) in self.windows.iter().zip(self.bit_views.chunks(vars.len())) {
            context.spend(bit_views.len())?;
            let (mut once, mut twice, mut alone) = (0, 0, 0);
            for bit_view in bit_views {
                let values = bit_view.bits(context);
                (once, twice) = (once | values, twice | (once & values));
                alone |= if values & values.wrapping_sub(1) == 0 { values } else { 0 };
            }
            if once != window.mask {
                return Err(context.conflict());
            }
            // With one window, a value that is alone in it belongs to a fixed variable.
            let needed = once & !twice & if self.windows.len() == 1 { !alone } else { u64::MAX };
            if needed != 0 {
                for (bit_view, &var) in bit_views.iter().zip(vars) {
                    let mut own = bitmap::ones(bit_view.bits(context) & needed);
                    own.try_for_each(|bit| context.fix(var, window.first + bit as i64))?;
                }
            }
        }
        Ok(())
    }
}
