//! Matches queries against a block of members, as many as a vector has bits.
//!
//! The block is transposed into one *line* for each diagonal, with a bit for each member that
//! stands on it. The members that fit a query are in none of the lines of its diagonals. They are
//! tabulated for every value of each of its bytes, so a match is one load for each byte.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns;
use super::layout::{BYTES, QueryLayout};
use super::transpose::{self, BitLine, LINES};

/// A number of pairs for each number of tags that their member has: 0, 1 or 2.
pub(super) type Pairs = [u64; 3];

pub(super) struct Block<S: Simd> {
    tables: Box<[[BitLine<S>; 256]; BYTES]>,
    /// For each bit of a signature, the members that have it.
    occupied: [BitLine<S>; LINES],
    has_tags: bool,
    with_a_tag: BitLine<S>,
    with_both_tags: BitLine<S>,
}

impl<S: Simd> Block<S> {
    pub(super) const CAPACITY: usize = 64 * BitLine::<S>::LEN;

    pub(super) fn new(simd: S) -> Self {
        let empty = BitLine::<S>::splat(simd, 0);
        let tables = vec![[empty; 256]; BYTES].try_into().expect("there is a table for each byte");
        Self {
            tables,
            occupied: [empty; LINES],
            has_tags: false,
            with_a_tag: empty,
            with_both_tags: empty,
        }
    }

    /// Makes the tables for the first `members` of the `slots`, which must be a whole block.
    #[simd]
    pub(super) fn fill(
        &mut self,
        simd: S,
        slots: &[u32],
        members: usize,
        tags: u32,
        layout: &QueryLayout,
    ) {
        transpose::into_lines(simd, &slots[..Self::CAPACITY], &mut self.occupied);
        let nobody = BitLine::<S>::splat(simd, 0);
        self.has_tags = tags != 0;
        self.with_a_tag = nobody;
        self.with_both_tags = nobody;
        for tag in columns::members(tags) {
            self.with_both_tags = self.with_a_tag & self.occupied[tag];
            self.with_a_tag |= self.occupied[tag];
        }

        let present = transpose::first_places(simd, members);
        for (byte, table) in self.tables.iter_mut().enumerate() {
            let mut lines = [nobody; 8];
            let mut len = 0;
            for diagonal in layout.in_byte(byte) {
                lines[len] = self.occupied[diagonal];
                len += 1;
            }
            tabulate::<S>(present, &lines, len, table);
        }
    }

    /// Counts the disjoint pairs of a member and a query.
    #[simd]
    pub(super) fn count_fits(&self, simd: S, queries: &[u32]) -> Pairs {
        // Counting bits is slow, so lines are first summed bit by bit, as Harley and Seal do.
        let zero = BitLine::<S>::splat(simd, 0);
        let [mut ones, mut twos, mut fours, mut eights] = [zero; 4];
        let mut totals = [zero; 3];
        let (groups, rest) = queries.as_chunks::<16>();
        for group in groups {
            let a = self.add_four(&mut ones, &mut twos, &group[0..4]);
            let b = self.add_four(&mut ones, &mut twos, &group[4..8]);
            let low = add::<S>(&mut fours, a, b);
            let a = self.add_four(&mut ones, &mut twos, &group[8..12]);
            let b = self.add_four(&mut ones, &mut twos, &group[12..16]);
            let high = add::<S>(&mut fours, a, b);
            self.count_into(&mut totals, add::<S>(&mut eights, low, high));
        }
        for digit in [eights, fours, twos, ones] {
            for total in &mut totals {
                *total += *total;
            }
            self.count_into(&mut totals, digit);
        }
        for &query in rest {
            self.count_into(&mut totals, self.fits(query));
        }
        let [all, with_a_tag, with_both_tags] = totals;
        [
            (all - with_a_tag).reduce_sum(),
            (with_a_tag - with_both_tags).reduce_sum(),
            with_both_tags.reduce_sum(),
        ]
    }

    /// Adds up a line's members: all, those with a tag, and those with both.
    #[inline(always)]
    fn count_into(&self, totals: &mut [BitLine<S>; 3], line: BitLine<S>) {
        totals[0] += line.count_ones();
        if self.has_tags {
            totals[1] += (line & self.with_a_tag).count_ones();
            totals[2] += (line & self.with_both_tags).count_ones();
        }
    }

    /// Adds the fits of four queries to two binary digits, and returns the carry.
    #[inline(always)]
    fn add_four(&self, ones: &mut BitLine<S>, twos: &mut BitLine<S>, four: &[u32]) -> BitLine<S> {
        let low = add::<S>(ones, self.fits(four[0]), self.fits(four[1]));
        let high = add::<S>(ones, self.fits(four[2]), self.fits(four[3]));
        add::<S>(twos, low, high)
    }

    #[inline(always)]
    fn fits(&self, query: u32) -> BitLine<S> {
        let mut fits = self.tables[0][query as usize % 256];
        for byte in 1..BYTES {
            fits &= self.tables[byte][(query as usize >> (8 * byte)) % 256];
        }
        fits
    }
}

/// For each subset of the first `len` lines, the members that are in none of those.
#[inline(always)]
fn tabulate<S: Simd>(
    present: BitLine<S>,
    lines: &[BitLine<S>; 8],
    len: usize,
    table: &mut [BitLine<S>; 256],
) {
    // The first eight entries stay in registers, and each later eight are a part of them.
    let mut first_eight = [present; 8];
    for subset in 1..8_usize {
        let lowest = subset.trailing_zeros() as usize;
        first_eight[subset] = first_eight[subset & (subset - 1)] & !lines[lowest];
    }
    let (eights, _) = table.as_chunks_mut::<8>();
    eights[0] = first_eight;
    for subset in 1..1_usize << len.saturating_sub(3) {
        let lowest = 3 + subset.trailing_zeros() as usize;
        let fits = eights[subset & (subset - 1)][0] & !lines[lowest];
        for (entry, low_fits) in eights[subset].iter_mut().zip(&first_eight) {
            *entry = fits & *low_fits;
        }
    }
}

/// A full adder for each bit: adds `a` and `b` to `digit`, and returns the carry.
#[inline(always)]
fn add<S: Simd>(digit: &mut BitLine<S>, a: BitLine<S>, b: BitLine<S>) -> BitLine<S> {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *digit);
    *digit ^= odd;
    carry
}
