//! Lists of words that are filtered a vector at a time.

use std::ops::Deref;

use fearless_simd::prelude::*;

use super::lanes::{self, Lanes, MOST_LANES, Verdicts, Word};

const CACHE_LINE: usize = 64;
/// A list grows by this many words more than it must, so that it seldom has to.
const SLACK: usize = 1024;

/// A list with room past its end, so that whole vectors can be read and written up to that end.
#[derive(Debug)]
pub(super) struct List<W> {
    memory: Vec<W>,
    /// Where the list begins in `memory`: at a cache line, so that no vector is read from two.
    start: usize,
    pub(super) len: usize,
}

impl<W: Word> Default for List<W> {
    fn default() -> Self {
        Self { memory: vec![W::default(); MOST_LANES], start: 0, len: 0 }
    }
}

impl<W: Word> List<W> {
    /// The words, and then the room.
    #[inline(always)]
    pub(super) fn slots(&self) -> &[W] {
        &self.memory[self.start..]
    }

    #[inline(always)]
    pub(super) fn slots_mut(&mut self) -> &mut [W] {
        &mut self.memory[self.start..]
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) {
        if self.memory.len() < self.start + self.len + more + MOST_LANES {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.memory.resize(self.start + self.len + more + SLACK, W::default());
        let start = self.memory.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<W>();
        if start != self.start {
            self.memory.copy_within(self.start..self.start + self.len, start);
            self.start = start;
        }
    }

    /// Empties the list, and returns slots for at least `room` words.
    #[inline(always)]
    pub(super) fn restart(&mut self, room: usize) -> &mut [W] {
        self.len = 0;
        self.reserve(room);
        self.slots_mut()
    }

    pub(super) fn extend(&mut self, words: &[W]) {
        self.reserve(words.len());
        let end = self.len;
        self.slots_mut()[end..][..words.len()].copy_from_slice(words);
        self.len += words.len();
    }

    /// Becomes the words of `source` that `choose` picks, as it rewrites them.
    #[inline(always)]
    pub(super) fn select_from<S: Simd>(
        &mut self,
        simd: S,
        source: &Self,
        choose: impl Fn(Lanes<W, S>) -> (Lanes<W, S>, Verdicts<W, S>),
    ) {
        let slots = self.restart(source.len);
        let mut len = 0;
        let mut whole = source.chunks_exact(Lanes::<W, S>::LEN);
        for words in whole.by_ref() {
            let (words, chosen) = choose(Lanes::<W, S>::from_slice(simd, words));
            len += lanes::store_chosen::<W, S>(words, chosen, slots, len);
        }
        let rest = whole.remainder().len();
        let (words, chosen) = choose(lanes::load(simd, source.slots(), source.len - rest));
        lanes::store_chosen::<W, S>(words, chosen, slots, len);
        self.len = len + among_first(chosen.to_bitmask(), rest);
    }

    /// Deals the words out to those that have the `bit`, and the others.
    #[inline(always)]
    pub(super) fn split<S: Simd>(&self, simd: S, bit: W, users: &mut Self, others: &mut Self) {
        let user_slots = users.restart(self.len);
        let other_slots = others.restart(self.len);
        let mut user_count = 0;
        let mut other_count = 0;
        let mut whole = self.chunks_exact(Lanes::<W, S>::LEN);
        for words in whole.by_ref() {
            let words = Lanes::<W, S>::from_slice(simd, words);
            let is_other = lanes::lacking::<W, S>(words, bit);
            lanes::store_chosen::<W, S>(words, !is_other, user_slots, user_count);
            let found = lanes::store_chosen::<W, S>(words, is_other, other_slots, other_count);
            user_count += Lanes::<W, S>::LEN - found;
            other_count += found;
        }
        let rest = whole.remainder().len();
        let words = lanes::load(simd, self.slots(), self.len - rest);
        let is_other = lanes::lacking::<W, S>(words, bit);
        lanes::store_chosen::<W, S>(words, !is_other, user_slots, user_count);
        lanes::store_chosen::<W, S>(words, is_other, other_slots, other_count);
        others.len = other_count + among_first(is_other.to_bitmask(), rest);
        users.len = self.len - others.len;
    }
}

/// How many of the first `lanes` are chosen. They are stored first, so the others do no harm.
#[inline(always)]
fn among_first(chosen: u64, lanes: usize) -> usize {
    (chosen & ((1 << lanes) - 1)).count_ones() as usize
}

impl<W: Word> Deref for List<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        &self.slots()[..self.len]
    }
}
