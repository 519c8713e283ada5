//! Where a query keeps its diagonals, so that each of its bytes is an index into a small table.
//!
//! They are dealt out to the bytes in turn. When one no longer matters, the last takes its place.
//! The bytes so stay equally full and free of gaps, and the tables shrink.

use super::fold::{BitMove, Fold};

pub(super) const BYTES: usize = size_of::<u32>();

#[derive(Clone, Copy, Debug)]
pub(super) struct QueryLayout {
    /// In the order of dealing, the number of each diagonal's bit in a member.
    diagonals: [u8; u32::BITS as usize],
    len: usize,
}

/// The bit that is dealt at this turn.
#[inline(always)]
pub(super) fn place(turn: usize) -> u32 {
    1 << (turn % BYTES * 8 + turn / BYTES)
}

impl QueryLayout {
    /// A layout of these bits of a signature, and the fold of a signature with itself that gives it.
    #[inline(always)]
    pub(super) fn of(diagonals: u32) -> (Self, Fold<u32>) {
        let len = diagonals.count_ones() as usize;
        let places: u32 = (0..len).map(place).sum();
        let fold = Fold::new(diagonals & !places, places & !diagonals);
        let mut fold = fold.expect("there are as many places as diagonals");
        fold.kept &= places;

        let mut layout = Self { diagonals: [0; u32::BITS as usize], len };
        for turn in 0..len {
            layout.diagonals[turn] = fold.source(place(turn)).trailing_zeros() as u8;
        }
        (layout, fold)
    }

    /// A byte's diagonals, from its lowest bit.
    #[inline(always)]
    pub(super) fn in_byte(&self, byte: usize) -> impl Iterator<Item = usize> {
        (byte..self.len).step_by(BYTES).map(|turn| self.diagonals[turn].into())
    }

    /// Gives up a member's bit, and returns the move of the last diagonal to where that one was.
    #[inline(always)]
    pub(super) fn remove(&mut self, bit: u32) -> BitMove<u32> {
        let turn = self.diagonals.iter().position(|&diagonal| 1 << diagonal == bit);
        let turn = turn.expect("only a diagonal that queries have is removed");
        self.len -= 1;
        self.diagonals[turn] = self.diagonals[self.len];
        BitMove { from: place(self.len), to: place(turn) }
    }
}
