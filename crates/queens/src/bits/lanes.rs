//! Words, and lists of them that are filtered a vector at a time.

use std::ops::{Deref, DerefMut, Range};

use fearless_simd::prelude::*;

/// What signatures are kept in: `u32` where they fit, because twice as many fill a vector.
pub(super) trait SignatureWord:
    SimdIntElement + bytemuck::Pod + Into<u64> + Send + Sync
{
    fn truncate(bits: u128) -> Self;

    /// Reads exactly one vector, whatever its words, as 64-bit lanes.
    fn load_line<S: Simd>(simd: S, words: &[Self]) -> S::u64s;
}

impl SignatureWord for u32 {
    #[inline(always)]
    fn truncate(bits: u128) -> Self {
        bits as u32
    }

    #[inline(always)]
    fn load_line<S: Simd>(simd: S, words: &[Self]) -> S::u64s {
        S::u32s::from_slice(simd, words).bitcast()
    }
}

impl SignatureWord for u64 {
    #[inline(always)]
    fn truncate(bits: u128) -> Self {
        bits as u64
    }

    #[inline(always)]
    fn load_line<S: Simd>(simd: S, words: &[Self]) -> S::u64s {
        S::u64s::from_slice(simd, words)
    }
}

/// The diagonals that some queens occupy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mask<W> {
    pub(super) first: W,
    pub(super) second: W,
}

impl<W: SignatureWord> Mask<W> {
    pub(super) fn from_bits(bits: u128) -> Self {
        Self { first: W::truncate(bits), second: W::truncate(bits >> W::BITS) }
    }
}

/// As many words as the processor's vectors hold.
pub(super) type Lanes<W, S> = <W as SimdIntElement>::Native<S>;
/// A yes or no for each of them.
pub(super) type Verdicts<W, S> = <Lanes<W, S> as SimdBase<S>>::Mask;

/// The most words that any vector holds.
pub(super) const MOST_LANES: usize = 16;

/// A list with room past its end, so that whole vectors can be read and written up to that end.
#[derive(Clone, Debug)]
pub(super) struct List<W> {
    pub(super) slots: Vec<W>,
    pub(super) len: usize,
}

impl<W: SignatureWord> Default for List<W> {
    fn default() -> Self {
        Self { slots: vec![W::default(); MOST_LANES], len: 0 }
    }
}

impl<W: SignatureWord> List<W> {
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) {
        if self.slots.len() < self.len + more + MOST_LANES {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        const STEP: usize = 1024;
        self.slots.resize(self.len + more + STEP, W::default());
    }

    pub(super) fn push(&mut self, word: W) {
        self.reserve(1);
        self.slots[self.len] = word;
        self.len += 1;
    }

    /// There must be room.
    #[inline(always)]
    pub(super) fn push_chosen<S: Simd>(
        &mut self,
        words: Lanes<W, S>,
        chosen: Verdicts<W, S>,
        live: u64,
    ) {
        self.len += store_chosen::<W, S>(words, chosen, live, &mut self.slots, self.len);
    }

    /// Becomes the words of `source` that `choose` picks, as it rewrites them.
    #[inline(always)]
    pub(super) fn select_from<S: Simd>(
        &mut self,
        simd: S,
        source: &Self,
        choose: impl Fn(Lanes<W, S>) -> (Lanes<W, S>, Verdicts<W, S>),
    ) {
        self.len = 0;
        self.reserve(source.len);
        let slots = self.slots.as_mut_slice();
        let mut len = 0;
        let mut whole = source.chunks_exact(Lanes::<W, S>::LEN);
        for words in whole.by_ref() {
            let (words, chosen) = choose(Lanes::<W, S>::from_slice(simd, words));
            len += store_chosen::<W, S>(words, chosen, u64::MAX, slots, len);
        }
        let rest = whole.remainder().len();
        let (words, chosen) = choose(load(simd, &source.slots, source.len - rest));
        self.len = len + store_chosen::<W, S>(words, chosen, (1 << rest) - 1, slots, len);
    }
}

impl<W> Deref for List<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        &self.slots[..self.len]
    }
}

impl<W> DerefMut for List<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [W] {
        &mut self.slots[..self.len]
    }
}

/// Where each vector of `start..end` begins, with a bit for each of its lanes that is before `end`.
#[inline(always)]
pub(super) fn vectors<W: SignatureWord, S: Simd>(
    Range { mut start, end }: Range<usize>,
) -> impl Iterator<Item = (usize, u64)> {
    let lanes = Lanes::<W, S>::LEN;
    std::iter::from_fn(move || {
        let vector = (start < end).then(|| (start, (1 << lanes.min(end - start)) - 1));
        start += lanes;
        vector
    })
}

#[inline(always)]
pub(super) fn load<W: SignatureWord, S: Simd>(simd: S, slots: &[W], start: usize) -> Lanes<W, S> {
    Lanes::<W, S>::from_slice(simd, &slots[start..][..Lanes::<W, S>::LEN])
}

#[inline(always)]
pub(super) fn store<W: SignatureWord, S: Simd>(words: Lanes<W, S>, slots: &mut [W], start: usize) {
    words.store_slice(&mut slots[start..start + Lanes::<W, S>::LEN]);
}

/// Which of `many` share no diagonal with `one`.
#[inline(always)]
pub(super) fn disjoint<W: SignatureWord, S: Simd>(
    many: Mask<Lanes<W, S>>,
    one: Mask<W>,
) -> Verdicts<W, S> {
    ((many.first & one.first) | (many.second & one.second)).simd_eq(W::default())
}

/// Writes the chosen lanes side by side from `start`, and returns how many of them are `live`.
/// Those come first, so the rest are simply overwritten later.
#[inline(always)]
pub(super) fn store_chosen<W: SignatureWord, S: Simd>(
    words: Lanes<W, S>,
    chosen: Verdicts<W, S>,
    live: u64,
    slots: &mut [W],
    start: usize,
) -> usize {
    store::<W, S>(words.compress(chosen), slots, start);
    (chosen.to_bitmask() & live).count_ones() as usize
}
