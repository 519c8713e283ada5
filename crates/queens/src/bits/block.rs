//! Matches signatures against a block of others, as many as a vector has bits.
//!
//! The block is transposed into one *line* for each diagonal, with a bit for each member that
//! leaves it free. The members that fit a signature are the AND of the lines of its diagonals. That
//! AND is tabulated for every value of each of its bytes, so a match is one load for each byte.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Lanes, MOST_LANES, SignatureWord};

/// A bit for each member of the block.
type BitLine<S> = <S as Simd>::u64s;

/// The bits of the widest vector.
const MOST_MEMBERS: usize = 512;

pub(super) struct Block<S: Simd, const BYTES: usize> {
    tables: Box<[[BitLine<S>; 256]; BYTES]>,
    /// For each bit of a signature, the members that have it.
    occupied: [BitLine<S>; 64],
}

impl<S: Simd, const BYTES: usize> Block<S, BYTES> {
    pub(super) const CAPACITY: usize = 64 * BitLine::<S>::LEN;

    pub(super) fn new(simd: S) -> Self {
        let empty = BitLine::<S>::splat(simd, 0);
        let tables = vec![[empty; 256]; BYTES].try_into().expect("there is a table for each byte");
        Self { tables, occupied: [empty; 64] }
    }

    /// The time to match two lists with the first in blocks, in units of one signature's match.
    pub(super) fn cost(in_blocks: usize, others: usize) -> usize {
        const FILLING: usize = 220;
        in_blocks.div_ceil(Self::CAPACITY) * (FILLING + others)
    }

    /// Makes the tables for these members, over the bits of `signature`.
    #[simd]
    pub(super) fn fill<W: SignatureWord>(&mut self, simd: S, members: &[W], signature: W) {
        let mut padded = [W::default(); MOST_MEMBERS];
        padded[..members.len()].copy_from_slice(members);
        let occupied = &mut self.occupied[..W::BITS];
        for (line, words) in occupied.iter_mut().zip(padded.chunks_exact(Lanes::<W, S>::LEN)) {
            *line = W::load_line(simd, words);
        }
        transpose::<S>(occupied);

        let present = present::<W, S>(simd, members.len());
        for (byte, table) in self.tables.iter_mut().enumerate() {
            table[0] = present;
            for bit in 0..byte_of(&signature, byte).count_ones() as usize {
                let free = !occupied[8 * byte + bit];
                let (without, with) = table.split_at_mut(1 << bit);
                for (with, &without) in with.iter_mut().zip(&*without) {
                    *with = without & free;
                }
            }
        }
    }

    /// The number of disjoint pairs of a member and one of `others`.
    #[simd]
    pub(super) fn count_fits<W: SignatureWord>(&self, simd: S, others: &[W]) -> u64 {
        // Counting bits is slow, so lines are first summed bit by bit, as Harley and Seal do.
        let [mut ones, mut twos, mut fours, mut eights, mut sixteens] =
            [BitLine::<S>::splat(simd, 0); 5];
        let (groups, rest) = others.as_chunks::<16>();
        for group in groups {
            let a = self.add_four(&mut ones, &mut twos, &group[0..4]);
            let b = self.add_four(&mut ones, &mut twos, &group[4..8]);
            let low = add::<S>(&mut fours, a, b);
            let a = self.add_four(&mut ones, &mut twos, &group[8..12]);
            let b = self.add_four(&mut ones, &mut twos, &group[12..16]);
            let high = add::<S>(&mut fours, a, b);
            sixteens += add::<S>(&mut eights, low, high).count_ones();
        }
        let mut total = sixteens;
        for digit in [eights, fours, twos, ones] {
            total = total + total + digit.count_ones();
        }
        for other in rest {
            total += self.fits(other).count_ones();
        }
        total.reduce_sum()
    }

    /// Adds the fits of four signatures to two binary digits, and returns the carry.
    #[inline(always)]
    fn add_four<W: SignatureWord>(
        &self,
        ones: &mut BitLine<S>,
        twos: &mut BitLine<S>,
        four: &[W],
    ) -> BitLine<S> {
        let low = add::<S>(ones, self.fits(&four[0]), self.fits(&four[1]));
        let high = add::<S>(ones, self.fits(&four[2]), self.fits(&four[3]));
        add::<S>(twos, low, high)
    }

    #[inline(always)]
    fn fits<W: SignatureWord>(&self, other: &W) -> BitLine<S> {
        let mut fits = self.tables[0][byte_of(other, 0)];
        for byte in 1..BYTES {
            fits &= self.tables[byte][byte_of(other, byte)];
        }
        fits
    }
}

/// Read from memory, because the compiler turns shifts here into slow lane extractions.
#[inline(always)]
fn byte_of<W: SignatureWord>(word: &W, byte: usize) -> usize {
    let at = if cfg!(target_endian = "little") { byte } else { size_of::<W>() - 1 - byte };
    bytemuck::bytes_of(word)[at].into()
}

/// A full adder for each bit: adds `a` and `b` to `digit`, and returns the carry.
#[inline(always)]
fn add<S: Simd>(digit: &mut BitLine<S>, a: BitLine<S>, b: BitLine<S>) -> BitLine<S> {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *digit);
    *digit ^= odd;
    carry
}

/// In each word-wide lane, swaps bit `i` of line `j` with bit `j` of line `i`, by swapping ever
/// smaller squares across the diagonal.
#[inline(always)]
fn transpose<S: Simd>(lines: &mut [BitLine<S>]) {
    for step in (0..lines.len().ilog2()).rev() {
        let side = 1_u32 << step;
        let low_halves = u64::MAX / ((1 << side) + 1);
        for square in lines.chunks_exact_mut(2 * side as usize) {
            let (upper, lower) = square.split_at_mut(side as usize);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = ((*upper >> side) ^ *lower) & low_halves;
                *upper ^= differing << side;
                *lower ^= differing;
            }
        }
    }
}

/// The bits of the first `members` members. Transposing deals them out to the lanes in turn.
#[inline(always)]
fn present<W: SignatureWord, S: Simd>(simd: S, members: usize) -> BitLine<S> {
    let lanes = Lanes::<W, S>::LEN;
    let mut words = [W::default(); MOST_LANES];
    for (lane, word) in words[..lanes].iter_mut().enumerate() {
        *word = W::truncate((1 << members.saturating_sub(lane).div_ceil(lanes)) - 1);
    }
    W::load_line(simd, &words[..lanes])
}
