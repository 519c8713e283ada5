//! Words, and vectors of them.

use fearless_simd::prelude::*;

/// What masks are kept in: `u32` where they fit, because twice as many fill a vector.
pub(super) trait Word: SimdIntElement + bytemuck::Pod + Into<u64> + Send + Sync {
    fn truncate(bits: u128) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn truncate(bits: u128) -> Self {
        bits as u32
    }
}

impl Word for u64 {
    #[inline(always)]
    fn truncate(bits: u128) -> Self {
        bits as u64
    }
}

/// The diagonals that some queens occupy. The first word has all of their signature.
pub(super) type Mask<W, const WORDS: usize> = [W; WORDS];

/// As many words as the processor's vectors hold.
pub(super) type Lanes<W, S> = <W as SimdIntElement>::Native<S>;
/// A yes or no for each of them.
pub(super) type Verdicts<W, S> = <Lanes<W, S> as SimdBase<S>>::Mask;

/// The most words that any vector holds.
pub(super) const MOST_LANES: usize = 16;

#[inline(always)]
pub(super) fn load<W: Word, S: Simd>(simd: S, slots: &[W], start: usize) -> Lanes<W, S> {
    Lanes::<W, S>::from_slice(simd, &slots[start..][..Lanes::<W, S>::LEN])
}

#[inline(always)]
pub(super) fn store<W: Word, S: Simd>(words: Lanes<W, S>, slots: &mut [W], start: usize) {
    words.store_slice(&mut slots[start..start + Lanes::<W, S>::LEN]);
}

/// A vector of masks, whose words are kept apart.
#[inline(always)]
pub(super) fn load_masks<W: Word, S: Simd, const WORDS: usize>(
    simd: S,
    words: [&[W]; WORDS],
    start: usize,
) -> Mask<Lanes<W, S>, WORDS> {
    let mut masks = [load(simd, words[0], start); WORDS];
    for word in 1..WORDS {
        masks[word] = load(simd, words[word], start);
    }
    masks
}

/// Which of the words have none of the bits.
#[inline(always)]
pub(super) fn lacking<W: Word, S: Simd>(words: Lanes<W, S>, bits: W) -> Verdicts<W, S> {
    (words & bits).simd_eq(W::default())
}

/// Which of `many` share no diagonal with `one`.
#[inline(always)]
pub(super) fn disjoint<W: Word, S: Simd, const WORDS: usize>(
    many: Mask<Lanes<W, S>, WORDS>,
    one: Mask<W, WORDS>,
) -> Verdicts<W, S> {
    let mut shared = many[0] & one[0];
    for word in 1..WORDS {
        shared |= many[word] & one[word];
    }
    shared.simd_eq(W::default())
}

/// Writes the chosen lanes side by side from `start`, and returns how many they are. The slots
/// after them, up to a whole vector, get any words.
#[inline(always)]
pub(super) fn store_chosen<W: Word, S: Simd>(
    words: Lanes<W, S>,
    chosen: Verdicts<W, S>,
    slots: &mut [W],
    start: usize,
) -> usize {
    // On AMD's Zen 4, the AVX-512 form that fills up with zeros waits for the last value of its
    // register, which can halve a loop's speed. With shorter vectors it is the cheaper form.
    let is_avx512 = size_of::<Lanes<W, S>>() == 64;
    let packed =
        if is_avx512 { words.compress_merge(chosen, words) } else { words.compress(chosen) };
    store::<W, S>(packed, slots, start);
    chosen.to_bitmask().count_ones() as usize
}
