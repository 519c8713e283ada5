//! Clearing bits from many one-word domains at once. These are the engine's hottest loops: whether
//! a domain changes is unpredictable, so they log and queue without branching on that.

use super::changes::Change;
use super::packed::Saved;
use super::slot::{self, BITS, SLOT_CELLS};
use super::{Domains, Wipeout};
use crate::domain::bitmap::{self, WORD_BITS};

/// What a fixed variable removes from some of the first 64 variables. Each target loses its *ring*:
/// a mask that is rotated by the position of the fixed value's bit.
#[derive(Debug)]
pub(crate) struct Rings {
    /// A bit for each variable that has a ring.
    pub(crate) targets: u64,
    /// By target.
    pub(crate) rings: [u64; WORD_BITS],
}

impl Domains {
    /// Each removal is a variable's index, and the bits that it loses. There are at most `most`.
    #[inline(always)]
    pub(crate) fn clear_bits(
        &mut self,
        most: usize,
        removals: impl Iterator<Item = (u32, u64)>,
    ) -> Result<(), Wipeout> {
        self.trail.reserve(most);
        let cells = self.trail.cells.as_mut_slice();
        let log = self.trail.log.as_mut_slice();
        let fixed = &mut *self.changes.fixed;
        let start = self.trail.top;
        let mut top = start;
        let mut fixed_tail = self.changes.fixed_tail;

        for (index, cleared) in removals {
            let cell = slot::cell(index as usize, BITS);
            let old = cells[cell];
            let new = old & !cleared;
            if new == 0 {
                self.trail.top = top;
                return Err(Wipeout);
            }
            cells[cell] = new;

            // Both entries are always written, and kept only if their list's end moves past them.
            let has_changed = new != old;
            let is_fixed = new & (new - 1) == 0;
            log[top] = Saved { cell: cell as u32, old };
            top += usize::from(has_changed);
            fixed[fixed_tail] = index;
            fixed_tail += usize::from(has_changed & is_fixed);
        }

        self.trail.top = top;
        self.changes.fixed_tail = fixed_tail;
        self.record_since(start);
        Ok(())
    }

    /// Lets the loops over up to 64 variables take the trail's first cells for 64 slots, and so check
    /// no index.
    pub(crate) fn pad_for_chains(&mut self) {
        let missing = (SLOT_CELLS * WORD_BITS).saturating_sub(self.trail.cells.len());
        self.trail.allocate(std::iter::repeat_n(0, missing));
    }

    /// Decides the `fixed` ones of the first 64 variables, clears their rings from the undecided,
    /// and goes on from all that this fixes. An error has the variable whose ring emptied a domain.
    #[inline(never)]
    pub(crate) fn clear_in_chain(&mut self, mut fixed: u64, square: &[Rings]) -> Result<(), u32> {
        let mut undecided = !self.decided_word(0);
        self.trail.reserve(square.len() * square.len());
        let start = self.trail.top;
        let mut top = start;
        let (slots, _) = self.trail.cells.as_chunks_mut::<SLOT_CELLS>();
        let slots = slots.first_chunk_mut::<WORD_BITS>().expect("the trail is padded");
        let log = self.trail.log.as_mut_slice();

        while fixed != 0 {
            let source = fixed.trailing_zeros() as usize;
            undecided &= !bitmap::bit(source);
            let Rings { targets, rings } = &square[source];
            let turn = slots[source][BITS].trailing_zeros();
            for target in bitmap::ones(targets & undecided) {
                let old = slots[target][BITS];
                let new = old & !rings[target].rotate_left(turn);
                if new == 0 {
                    self.trail.top = top;
                    return Err(source as u32);
                }
                slots[target][BITS] = new;
                log[top] = Saved { cell: slot::cell(target, BITS) as u32, old };
                top += usize::from(new != old);
                fixed |= u64::from(new & (new - 1) == 0) << target;
            }
            fixed &= undecided;
        }

        self.trail.top = top;
        self.record_since(start);
        self.set_decided_word(0, !undecided);
        Ok(())
    }

    /// Raises the events of the changes that have just been logged.
    #[inline(always)]
    pub(super) fn record_since(&mut self, start: usize) {
        if self.changes.is_watched {
            for saved in &self.trail.log[start..self.trail.top] {
                let cell = saved.cell as usize;
                let change = Change::between(saved.old, self.trail.cells[cell]);
                self.changes.record(cell / SLOT_CELLS, change);
            }
        }
    }
}
