//! Clearing bits from many one-word domains at once. These are the engine's hottest loops: whether
//! a domain changes is unpredictable, so they log and queue without branching on that.

use super::changes::Change;
use super::packed::Saved;
use super::slot::{self, BITS, SLOT_CELLS};
use super::{Domains, Wipeout};
use crate::domain::bitmap::{self, WORD_BITS};

/// What one fixed variable takes from some of the first 64: a ring each, rotated by its own bit.
#[derive(Debug)]
pub(crate) struct Rings {
    pub(crate) targets: u64,
    pub(crate) rings: [u64; WORD_BITS],
}

impl Domains {
    /// Each removal is a variable's index, and the bits that it loses.
    #[inline(always)]
    pub(crate) fn clear_bits(
        &mut self,
        removals: impl ExactSizeIterator<Item = (u32, u64)>,
    ) -> Result<(), Wipeout> {
        self.trail.reserve(removals.len());
        let (cells, log) = (self.trail.cells.as_mut_slice(), self.trail.log.as_mut_slice());
        let fixed = &mut *self.changes.fixed;
        let start = self.trail.top;
        let (mut top, mut fixed_tail) = (start, self.changes.fixed_tail);
        for (index, cleared) in removals {
            let cell = slot::cell(index as usize, BITS);
            let (old, new) = (cells[cell], cells[cell] & !cleared);
            if new == 0 {
                self.trail.top = top;
                return Err(Wipeout);
            }
            cells[cell] = new;
            log[top] = Saved { cell: cell as u32, old };
            top += usize::from(new != old);
            fixed[fixed_tail] = index;
            fixed_tail += usize::from((new != old) & (new & (new - 1) == 0));
        }
        (self.trail.top, self.changes.fixed_tail) = (top, fixed_tail);
        self.record_since(start);
        Ok(())
    }

    /// Of the 64 variables in one word, each target loses its ring, rotated by `turn`. Every array
    /// here has 64 items, so the loop checks no index.
    #[inline(always)]
    pub(crate) fn clear_rings(
        &mut self,
        word: usize,
        targets: u64,
        rings: &[u64; WORD_BITS],
        turn: u32,
    ) -> Result<(), Wipeout> {
        self.trail.reserve(WORD_BITS);
        let (first, start) = (word * WORD_BITS, self.trail.top);
        let slots = chunk(self.trail.cells.as_chunks_mut::<SLOT_CELLS>().0, first);
        let (log, fixed) = (
            chunk(&mut self.trail.log, start),
            chunk(&mut self.changes.fixed, self.changes.fixed_tail),
        );
        let (mut logged, mut queued) = (0, 0);
        for bit in bitmap::ones(targets).map(|bit| bit % WORD_BITS) {
            let (old, index) = (slots[bit][BITS], first + bit);
            let new = old & !rings[bit].rotate_left(turn);
            if new == 0 {
                self.trail.top += logged;
                return Err(Wipeout);
            }
            slots[bit][BITS] = new;
            log[logged % WORD_BITS] = Saved { cell: slot::cell(index, BITS) as u32, old };
            logged += usize::from(new != old);
            fixed[queued % WORD_BITS] = index as u32;
            queued += usize::from((new != old) & (new & (new - 1) == 0));
        }
        self.trail.top += logged;
        self.changes.fixed_tail += queued;
        self.record_since(start);
        Ok(())
    }

    /// Decides the `fixed` ones of the first 64 variables, clears their rings from the undecided,
    /// and goes on from all that this fixes. An error has the one whose ring emptied a domain.
    #[inline(never)]
    pub(crate) fn clear_in_chain(&mut self, mut fixed: u64, square: &[Rings]) -> Result<(), u32> {
        let mut undecided = !self.decided_word(0);
        self.trail.reserve(square.len() * square.len());
        let (start, mut top) = (self.trail.top, self.trail.top);
        let (slots, log) = (
            chunk(self.trail.cells.as_chunks_mut::<SLOT_CELLS>().0, 0),
            self.trail.log.as_mut_slice(),
        );
        while fixed != 0 {
            let source = fixed.trailing_zeros() as usize;
            undecided &= !bitmap::bit(source);
            let (Rings { targets, rings }, turn) =
                (&square[source], slots[source][BITS].trailing_zeros());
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
    fn record_since(&mut self, start: usize) {
        if self.changes.is_watched {
            for saved in &self.trail.log[start..self.trail.top] {
                let cell = saved.cell as usize;
                self.changes
                    .record(cell / SLOT_CELLS, Change::between(saved.old, self.trail.cells[cell]));
            }
        }
    }
}

#[inline(always)]
fn chunk<T>(items: &mut [T], first: usize) -> &mut [T; WORD_BITS] {
    items[first..].first_chunk_mut().expect("the store has room to spare")
}
