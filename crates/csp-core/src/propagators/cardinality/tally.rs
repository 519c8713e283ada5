//! How many of some variables take each counted value, and how many still can.

use std::sync::Arc;

use crate::domain::bitmap;
use crate::propagation::{Conflict, Context, Setup, Trailed};
use crate::propagators::windows::ValueWindow;
use crate::store::{Domains, IntVar};

/// With more windows than this, what each variable had is not remembered. That would take memory by
/// the product of the variables and the values.
const MOST_WINDOWS_TO_REMEMBER: usize = 16;

/// How many variables take a value, or one of a set of values.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OccurrenceBounds {
    /// The variables that have no other value left.
    pub(super) sure: i64,
    /// The variables that still can, which include the sure ones.
    pub(super) possible: i64,
}

#[derive(Clone, Debug)]
pub(super) struct Tally {
    windows: Arc<[ValueWindow]>,
    /// Two cells for each counted value, and then for all of them together: the sure and the possible.
    counts: Trailed,
    values: usize,
    /// For each variable, its size and how many counted values it had, as last counted. Its bits in each
    /// window follow, if those are remembered.
    seen: Trailed,
    cells_per_variable: usize,
}

const SIZE: usize = 0;
const COUNTED: usize = 1;
const FIRST_WINDOW: usize = 2;

impl Tally {
    /// The values must ascend, with no repeats.
    pub(super) fn new(values: impl ExactSizeIterator<Item = i64>) -> Self {
        let count = values.len();
        let windows: Arc<[ValueWindow]> = ValueWindow::over(values).into();
        let remembered = if windows.len() <= MOST_WINDOWS_TO_REMEMBER { windows.len() } else { 0 };
        Self {
            windows,
            counts: Trailed::default(),
            values: count,
            seen: Trailed::default(),
            cells_per_variable: FIRST_WINDOW + remembered,
        }
    }

    /// At first no variable has been counted, which a size of 0 shows.
    pub(super) fn setup(&mut self, variables: usize, setup: &mut Setup<'_>) {
        self.counts = setup.trailed_list(std::iter::repeat_n(0, 2 * (self.values + 1)));
        self.seen = setup.trailed_list(std::iter::repeat_n(0, self.cells_per_variable * variables));
    }

    /// The occurrences of the value at a position, or of all together at the position after the last.
    #[inline]
    pub(super) fn of(&self, position: usize, context: &Context<'_>) -> OccurrenceBounds {
        let counts = context.words(self.counts.nth(2 * position), 2);
        OccurrenceBounds { sure: counts[0] as i64, possible: counts[1] as i64 }
    }

    /// Whether the variable at a position had a counted value and another value, when last counted.
    #[inline]
    pub(super) fn was_open(&self, position: usize, context: &Context<'_>) -> bool {
        let seen = context.words(self.seen.nth(self.cells_per_variable * position), FIRST_WINDOW);
        seen[SIZE] > 1 && seen[COUNTED] > 0
    }

    /// Brings the counts up to date.
    #[inline]
    pub(super) fn update(
        &self,
        vars: &[IntVar],
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        context.spend(vars.len())?;
        if self.cells_per_variable < FIRST_WINDOW + self.windows.len() {
            self.forget(vars.len(), context);
        }
        for (position, &var) in vars.iter().enumerate() {
            let seen = self.seen.nth(self.cells_per_variable * position);
            // All of `i64` has the same size as all but one value.
            let size = context.size_at(var.index());
            if size != context.word(seen) || size == u64::MAX {
                self.recount(var, size, seen, context)?;
            }
        }
        Ok(())
    }

    fn forget(&self, variables: usize, context: &mut Context<'_>) {
        for cell in 0..2 * (self.values + 1) {
            context.set_word(self.counts.nth(cell), 0);
        }
        for position in 0..variables {
            context.set_words(self.seen.nth(self.cells_per_variable * position), [0, 0]);
        }
    }

    /// Counts what one variable has lost, or all that it has if it has not been counted.
    fn recount(
        &self,
        var: IntVar,
        size: u64,
        seen: Trailed,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let size_before = context.word(seen.nth(SIZE));
        let counted_before = context.word(seen.nth(COUNTED));
        let mut counted = 0;
        for (number, window) in self.windows.iter().enumerate() {
            let cell = seen.nth(FIRST_WINDOW + number);
            let left = counted_bits(var, window, context);
            let (changed, amount) =
                if size_before == 0 { (left, 1) } else { (context.word(cell) & !left, -1) };
            if changed != 0 && FIRST_WINDOW + number < self.cells_per_variable {
                context.set_word(cell, left);
            }
            for position in window.positions(changed) {
                self.add(2 * position + 1, amount, context);
            }
            if size == 1 && left != 0 {
                self.add(2 * window.position(left.trailing_zeros() as usize), 1, context);
            }
            counted += bitmap::size(left);
            context.spend(1 + bitmap::size(changed) as usize)?;
        }
        context.set_words(seen, [size, counted]);

        let was_sure = size_before != 0 && counted_before == size_before;
        self.add(2 * self.values, i64::from(counted == size) - i64::from(was_sure), context);
        self.add(
            2 * self.values + 1,
            i64::from(counted > 0) - i64::from(counted_before > 0),
            context,
        );
        Ok(())
    }

    #[inline]
    fn add(&self, cell: usize, amount: i64, context: &mut Context<'_>) {
        if amount != 0 {
            let cell = self.counts.nth(cell);
            context.set_word(cell, context.word(cell).wrapping_add_signed(amount));
        }
    }
}

#[inline(always)]
fn counted_bits(var: IntVar, window: &ValueWindow, domains: &Domains) -> u64 {
    domains.bits(var, window.first) & window.mask
}
