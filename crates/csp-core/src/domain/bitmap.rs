//! A set of small numbers as a slice of words, a bit for each.

pub(crate) const WORD_BITS: usize = u64::BITS as usize;

/// The bits of `position`'s word from that position up.
#[inline]
pub(crate) fn from_bit(position: usize) -> u64 {
    u64::MAX << (position % WORD_BITS)
}

/// The bits of `position`'s word up to that position, included.
#[inline]
pub(crate) fn through_bit(position: usize) -> u64 {
    u64::MAX >> (WORD_BITS - 1 - position % WORD_BITS)
}

/// The bit that stands for `position` in its word.
#[inline]
pub(crate) fn bit(position: usize) -> u64 {
    1 << (position % WORD_BITS)
}

#[inline]
pub(crate) fn contains(words: &[u64], position: usize) -> bool {
    words[position / WORD_BITS] & bit(position) != 0
}

/// The least member at or above `position`. There must be one.
#[inline]
pub(crate) fn at_or_above(words: &[u64], position: usize) -> usize {
    let mut index = position / WORD_BITS;
    let mut word = words[index] & from_bit(position);
    while word == 0 {
        index += 1;
        word = words[index];
    }
    index * WORD_BITS + word.trailing_zeros() as usize
}

/// The greatest member at or below `position`. There must be one.
#[inline]
pub(crate) fn at_or_below(words: &[u64], position: usize) -> usize {
    let mut index = position / WORD_BITS;
    let mut word = words[index] & through_bit(position);
    while word == 0 {
        index -= 1;
        word = words[index];
    }
    index * WORD_BITS + word.ilog2() as usize
}

/// The members in `first..=last`, at most 64 positions, as a word that starts at `first`.
#[inline]
pub(crate) fn bits(words: &[u64], first: usize, last: usize) -> u64 {
    let high = u128::from(words[last / WORD_BITS]);
    let low = u128::from(words[first / WORD_BITS]);
    let both = high << WORD_BITS | low;
    (both >> (first % WORD_BITS)) as u64 & through_bit(last - first)
}

/// A word's bits moved up by any distance, or down by a negative one.
#[inline]
pub(crate) fn shifted(word: u64, distance: i64) -> u64 {
    let near = distance as u32;
    let moved = std::hint::select_unpredictable(
        distance < 0,
        word.wrapping_shr(near.wrapping_neg()),
        word.wrapping_shl(near),
    );
    std::hint::select_unpredictable(distance.unsigned_abs() < 64, moved, 0)
}

/// The number of a word's set bits. A portable build has no instruction for that, and for the
/// commonest domains, of up to 16 bits, a table beats the arithmetic that stands in for it.
#[inline(always)]
pub(crate) fn size(word: u64) -> u64 {
    static OF_BYTE: [u8; 256] = {
        let mut sizes = [0; 256];
        let mut byte = 0;
        while byte < sizes.len() {
            sizes[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        sizes
    };
    match u16::try_from(word).map(u16::to_le_bytes) {
        Ok([low, high]) => {
            u64::from(OF_BYTE[usize::from(low)]) + u64::from(OF_BYTE[usize::from(high)])
        }
        Err(_) => word.count_ones().into(),
    }
}

/// The number of members in `first..=last`.
pub(crate) fn count(words: &[u64], first: usize, last: usize) -> u64 {
    masks(first, last).map(|(index, mask)| u64::from((words[index] & mask).count_ones())).sum()
}

/// Adds all of `first..=last`.
pub(crate) fn fill(words: &mut [u64], first: usize, last: usize) {
    for (index, mask) in masks(first, last) {
        words[index] |= mask;
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Each word that `first..=last` touches, with the bits that it covers there.
#[inline]
pub(crate) fn masks(first: usize, last: usize) -> impl Iterator<Item = (usize, u64)> {
    (first / WORD_BITS..last / WORD_BITS + 1).map(move |index| {
        let start = index * WORD_BITS;
        let end = start + WORD_BITS - 1;
        (index, from_bit(first.max(start)) & through_bit(last.min(end)))
    })
}
