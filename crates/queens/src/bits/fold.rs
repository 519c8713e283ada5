//! Gathers the bits that matter from two words into one.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Word};

/// Keeps some bits of a first word where they are, and moves some of a second in between them.
#[derive(Debug)]
pub(super) struct Fold<W> {
    pub(super) kept: W,
    moves: Vec<BitMove<W>>,
}

/// Sets the bit `to` for a word that has all of `from`.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitMove<W> {
    pub(super) from: W,
    pub(super) to: W,
}

impl<W: Word> Fold<W> {
    /// Moves the `wanted` bits of the second word to the lowest of `room`, and keeps all others of
    /// the first. `None` if there is too little room.
    #[inline(always)]
    pub(super) fn new(wanted: W, room: W) -> Option<Self> {
        let mut fold = Self { kept: !W::default(), moves: Vec::new() };
        let mut room = bits(room);
        for from in bits(wanted) {
            let to = room.next()?;
            fold.kept &= !to;
            fold.moves.push(BitMove { from, to });
        }
        Some(fold)
    }

    /// Makes the move of the bit `from` happen only if the second word has the bit `also`.
    pub(super) fn require(&mut self, from: W, also: W) {
        for moved in self.moves.iter_mut().filter(|moved| moved.from == from) {
            moved.from |= also;
        }
    }

    /// The bit that ends up at `place`.
    #[inline(always)]
    pub(super) fn source(&self, place: W) -> W {
        if place & self.kept != W::default() {
            return place;
        }
        let moved = self.moves.iter().find(|moved| moved.to == place);
        moved.map_or(W::default(), |moved| moved.from)
    }

    #[inline(always)]
    pub(super) fn one(&self, first: W, second: W) -> W {
        let mut folded = first & self.kept;
        for &BitMove { from, to } in &self.moves {
            folded |= if second & from == from { to } else { W::default() };
        }
        folded
    }

    #[inline(always)]
    pub(super) fn many<S: Simd>(&self, first: Lanes<W, S>, second: Lanes<W, S>) -> Lanes<W, S> {
        let mut folded = first & self.kept;
        for &BitMove { from, to } in &self.moves {
            folded = (second & from).simd_eq(from).select(folded | to, folded);
        }
        folded
    }
}

/// Each bit that the word has, from the lowest.
#[inline(always)]
fn bits<W: Word>(word: W) -> impl Iterator<Item = W> {
    let mut rest: u64 = word.into();
    std::iter::from_fn(move || {
        let lowest = rest & rest.wrapping_neg();
        rest ^= lowest;
        (lowest != 0).then(|| W::truncate(lowest.into()))
    })
}
